package session

import (
	"encoding/json"
	"errors"
	"maps"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// The ends that the host adds to the SDK's.
const (
	Limit  sdk.End = "limit"
	Failed sdk.End = "error"
)

// Counts are the running totals of a run.
type Counts struct {
	Moves  int `json:"moves"`
	Misses int `json:"misses"`
	// StandIns counts the answers that the standby gave for a failed solver.
	StandIns int `json:"stand_ins"`
	// Restarts counts the times that the game's plugin was started anew.
	Restarts int `json:"restarts"`
}

// A Summary says how a run went.
type Summary struct {
	Game   string  `json:"game"`
	End    sdk.End `json:"end"`
	Reason string  `json:"reason"`
	Counts
	Seed   uint64 `json:"seed"`
	DryRun bool   `json:"dry_run,omitempty"`
	// Score is the display's own, if it keeps one.
	Score map[string]int `json:"display,omitempty"`

	// Report is the path of the run's report, for whoever wrote that to fill in.
	Report string `json:"report,omitempty"`

	// Games are the newest of those played on a screen, oldest first, and nil without a screen.
	// Results counts them all.
	Games   []Game  `json:"-"`
	Results Results `json:"-"`

	Took time.Duration `json:"-"`
	// Details are the game's own keys.
	Details map[string]json.RawMessage `json:"-"`
	// Err is set if the run failed.
	Err error `json:"-"`
}

// MarshalJSON returns one object with the host's keys, and those of the game's that differ from them.
// Only "games" is the game's where both have it.
func (s Summary) MarshalJSON() ([]byte, error) {
	type plain Summary
	if s.Details["games"] != nil {
		s.Games = nil
	}
	own, err := json.Marshal(struct {
		plain
		Seconds float64 `json:"seconds"`
		Games   []Game  `json:"games,omitzero"`
	}{plain(s), seconds(s.Took), s.Games})
	if err != nil {
		return nil, err
	}
	var taken map[string]json.RawMessage
	if err := json.Unmarshal(own, &taken); err != nil {
		return nil, err
	}
	details := maps.Clone(s.Details)
	maps.DeleteFunc(details, func(key string, _ json.RawMessage) bool { return taken[key] != nil })
	if len(details) == 0 {
		return own, nil
	}
	more, err := json.Marshal(details)
	return append(append(own[:len(own)-1], ','), more[1:]...), err
}

func seconds(d time.Duration) float64 {
	return float64(d.Round(time.Millisecond).Milliseconds()) / 1000
}

// An ending is why a run's context was cancelled.
type ending struct {
	end    sdk.End
	reason string
	err    error
	// urgent leaves the plugins next to no time to clean up.
	urgent bool
}

func (e *ending) Error() string { return e.reason }

func failure(err error) *ending {
	if errors.Is(err, board.ErrLost) {
		return &ending{end: sdk.LostBoard, reason: err.Error(), err: err}
	}
	return &ending{end: Failed, reason: err.Error(), err: err}
}

func outcome(o sdk.Outcome) *ending {
	switch o.End {
	case "", sdk.Finished:
		return &ending{end: sdk.Finished, reason: o.Reason}
	case sdk.Stopped:
		return &ending{end: o.End, reason: o.Reason}
	case sdk.LostBoard, sdk.LostPeer:
		if o.Reason == "" {
			o.Reason = "the game ended with " + string(o.End)
		}
		return &ending{end: o.End, reason: o.Reason, err: errors.New(o.Reason)}
	}
	return failure(problem.New("this is a fault of the plugin", "the game ended with %q, which is no sdk.End", o.End))
}
