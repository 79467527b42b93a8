// Package record keeps what a run saw and did in a folder, and reads it back.
//
// A recording is a series of parts, each a gzip stream of JSON lines: a [Header], and then one
// [Entry] a line. Each part stands alone and is flushed after every line, so the oldest can be
// dropped, and one that was cut off reads up to the cut. docs/recording.md describes the format.
package record

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/settings"
	"github.com/gridpilot/gridpilot/sdk"
)

// Version is the newest version of the format.
const Version = 1

// A Header is the first line of each part.
type Header struct {
	Version int       `json:"gridpilot_recording"`
	Game    string    `json:"game"`
	Seed    uint64    `json:"seed"`
	Began   time.Time `json:"began"`
	// Rows and Cols are as the config had them, which may be not at all.
	Rows int `json:"rows,omitempty"`
	Cols int `json:"cols,omitempty"`
	// Kinds is how many the config's palette had. A frame with more shows that the run has learnt some.
	Kinds int `json:"kinds,omitempty"`
	// Folder is the name that gridpilot chose for the folder, if it did. While the folder has that
	// name, it may be pruned.
	Folder string `json:"folder,omitempty"`
}

// An Entry is one thing that happened. One of its pointers is set.
type Entry struct {
	// Millis counts from the start of the run, and Moves is how many had been made by then.
	Millis int64 `json:"ms"`
	Moves  int   `json:"moves"`

	Frame   *Frame   `json:"frame,omitempty"`
	Solved  *Solved  `json:"solved,omitempty"`
	Shown   *Shown   `json:"shown,omitempty"`
	Acted   *Acted   `json:"acted,omitempty"`
	Counted *Counted `json:"counted,omitempty"`
	// Readouts are the numbers that the game was given with a board, each time that they change.
	Readouts *map[string]sdk.Readout `json:"readouts,omitempty"`
	// Waiting is why play has paused, and empty when it resumes.
	Waiting *string  `json:"waiting,omitempty"`
	Clicked *Clicked `json:"clicked,omitempty"`
	// Unknown is why a screen was taken for an unknown one.
	Unknown  *string   `json:"unknown_screen,omitempty"`
	GameOver *GameOver `json:"game_over,omitempty"`
	Ended    *Ended    `json:"ended,omitempty"`
}

// At returns the time since the start of the run.
func (e Entry) At() time.Duration { return time.Duration(e.Millis) * time.Millisecond }

// A Frame is one look at the screen, and what was made of it.
type Frame struct {
	Board
	Region config.Region `json:"region"`
	State  State         `json:"state"`
	// Reason is why the reader would not have it played on.
	Reason string `json:"reason,omitempty"`
	// PNG is as large as the region. Its clear pixels are as in the part's previous frame.
	PNG []byte `json:"png"`

	// Picture is the whole frame. A reader reuses its pixels for the next.
	Picture *image.RGBA `json:"-"`
}

// Layout returns where the frame's cells are.
func (f *Frame) Layout() vision.Layout {
	return vision.Layout{Region: f.Region.Rect(), Rows: f.Grid.Rows, Cols: f.Grid.Cols}
}

// A State says whether a frame could be played on.
type State string

// The states of a frame.
const (
	AtRest     State = "at-rest"
	Moving     State = "moving"
	Unreadable State = "unreadable"
)

// Solved is a position, who was asked about it, and the best of the answers.
type Solved struct {
	// Position is in the text form of "gridpilot solve".
	Position string          `json:"position"`
	Section  settings.Choice `json:"section,omitzero"`
	// Seed and Time are zero where the host chose them.
	Seed   uint64        `json:"seed,string,omitempty"`
	Time   time.Duration `json:"time_ns,omitempty"`
	Solver string        `json:"solver"`
	Moves  []sdk.Move    `json:"moves"`
}

// Shown is the game's own view.
type Shown struct {
	Board
	// Move is the chosen one.
	Move   []sdk.Cell `json:"move,omitempty"`
	Status string     `json:"status,omitempty"`
}

// Acted is a gesture that was made.
type Acted struct {
	Cells []sdk.Cell `json:"cells"`
	Drag  bool       `json:"drag,omitempty"`
	Right bool       `json:"right,omitempty"`
}

// Counted follows each move and each miss.
type Counted struct {
	// Misses is the total so far.
	Misses int `json:"misses"`
	// Score is the display's own, if it keeps one.
	Score map[string]int `json:"score,omitempty"`
}

// Clicked is one of the config's buttons that was clicked.
type Clicked struct {
	Button string     `json:"button"`
	Means  sdk.Result `json:"means,omitempty"`
}

// GameOver is the end of one game of the run.
type GameOver struct {
	Number int        `json:"number"`
	Result sdk.Result `json:"result"`
}

// Ended is the last entry of a run that was not killed.
type Ended struct {
	End    sdk.End `json:"end"`
	Reason string  `json:"reason,omitempty"`
}

// A Board is a grid, its layers, and what its pieces stand for.
type Board struct {
	Grid   Grid               `json:"grid,omitzero"`
	Layers map[sdk.Layer]Grid `json:"layers,omitempty"`
	Kinds  []Kind             `json:"kinds,omitempty"`
}

// NewBoard converts a grid, its layers and its kinds.
func NewBoard(grid sdk.Grid, layers sdk.Layers, kinds []sdk.Kind) Board {
	board := Board{Grid: Grid{grid}}
	for layer, marks := range layers.Clone() {
		if board.Layers == nil {
			board.Layers = map[sdk.Layer]Grid{}
		}
		board.Layers[layer] = Grid{marks}
	}
	for _, k := range kinds {
		board.Kinds = append(board.Kinds, Kind{string(rune(k.Piece)), k.Name, config.Hex(k.Color)})
	}
	return board
}

// Marks returns the board's layers.
func (b Board) Marks() sdk.Layers {
	layers := sdk.Layers{}
	for layer, marks := range b.Layers {
		layers[layer] = marks.Grid
	}
	return layers
}

// Kind returns what a piece stands for. It has no name if the piece is unknown, or of no kind.
func (b Board) Kind(p sdk.Piece) Kind {
	if i := slices.IndexFunc(b.Kinds, func(k Kind) bool { return k.Piece == string(rune(p)) }); i >= 0 {
		return b.Kinds[i]
	}
	if p == sdk.Empty {
		return Kind{Name: vision.EmptyName}
	}
	return Kind{}
}

// A Kind is an [sdk.Kind] as text.
type Kind struct {
	Piece string `json:"piece"`
	Name  string `json:"name"`
	Color string `json:"color"`
}

// RGBA returns the kind's colour, or grey if it has none.
func (k Kind) RGBA() color.RGBA {
	c, err := colorful.Hex(k.Color)
	if err != nil {
		return color.RGBA{R: 0x70, G: 0x70, B: 0x70, A: 0xff}
	}
	r, g, b := c.RGB255()
	return color.RGBA{R: r, G: g, B: b, A: 0xff}
}

// A Grid is written as one string a row.
type Grid struct{ sdk.Grid }

// MarshalJSON implements [json.Marshaler].
func (g Grid) MarshalJSON() ([]byte, error) { return json.Marshal(strings.Fields(g.String())) }

// UnmarshalJSON implements [json.Unmarshaler].
func (g *Grid) UnmarshalJSON(data []byte) (err error) {
	var rows []string
	if err = json.Unmarshal(data, &rows); err == nil && len(rows) > 0 {
		g.Grid, err = sdk.ParseGrid(strings.Join(rows, "\n"))
	}
	return err
}

const partSuffix = ".jsonl.gz"

var partPattern = regexp.MustCompile(`^part-\d{6,}\.jsonl\.gz$`)

func partName(n int) string { return fmt.Sprintf("part-%06d%s", n, partSuffix) }
