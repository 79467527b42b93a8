package loop

import "time"

// Settings are the keys of the "match3" section that concern play on a screen.
type Settings struct {
	Swap    string        `yaml:"swap" enum:"drag,click" doc:"How to swap at first. After a miss the other way is tried too."`
	Stuck   string        `yaml:"stuck" enum:"wait,stop,restart" doc:"What to do with no move left: wait for a reshuffle, stop, or take the restart steps."`
	Wait    time.Duration `yaml:"wait" min:"10ms" max:"1h" doc:"The longest wait for a reshuffle, or for a new game after the restart steps."`
	Confirm time.Duration `yaml:"confirm" min:"10ms" max:"1m" doc:"How long the board may stay as it was before a swap counts as a miss."`
	Prefer  []string      `yaml:"prefer" doc:"Kinds to clear before others, by their names in the palette."`
	Overlay string        `yaml:"overlay" enum:"pause,end" doc:"What a board that stays unreadable means: a pause to wait out, or the end of the game."`
}

// The values of the settings that name a choice.
const (
	swapDrag     = "drag"
	stuckWait    = "wait"
	stuckStop    = "stop"
	stuckRestart = "restart"
	overlayPause = "pause"
)

// Defaults returns the settings of a config that gives none.
func Defaults() Settings {
	return Settings{Swap: swapDrag, Stuck: stuckWait, Wait: 10 * time.Second, Confirm: time.Second, Overlay: overlayPause}
}

// NeedsRestart reports whether the config must have "restart" steps.
func (s Settings) NeedsRestart() bool { return s.Stuck == stuckRestart }
