package monitor

import (
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/monitor/draft"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

// shownMoves is how many of a solver's moves the page lists.
const shownMoves = 6

// The types below are what the page is sent. web/api.js is the other side.

type boardView struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
	// Pieces has one character a cell, in reading order, and Doubtful counts in the same way.
	Pieces   string `json:"pieces"`
	Doubtful []int  `json:"doubtful"`
	Kinds    []kind `json:"kinds"`
	// Layers holds the marks of each layer that has any, written as Pieces is.
	Layers map[sdk.Layer]string `json:"layers"`
}

type kind struct {
	Piece string `json:"piece"`
	Name  string `json:"name"`
	Color string `json:"color"`
}

// newBoard returns nil for a reading without cells.
func newBoard(r policy.Reading, kinds []sdk.Kind) *boardView {
	if r.Grid.Rows == 0 {
		return nil
	}
	b := &boardView{Cols: r.Grid.Cols, Rows: r.Grid.Rows, Pieces: string(r.Grid.Pieces), Doubtful: []int{}, Kinds: []kind{}, Layers: map[sdk.Layer]string{}}
	for layer, marks := range r.Layers.Clone() {
		b.Layers[layer] = string(marks.Pieces)
	}
	for i, confidence := range r.Confidence {
		if confidence < vision.Doubtful && r.Grid.Pieces[i] != sdk.Unknown {
			b.Doubtful = append(b.Doubtful, i)
		}
	}
	for _, k := range kinds {
		b.Kinds = append(b.Kinds, kind{string(rune(k.Piece)), k.Name, config.Hex(k.Color)})
	}
	return b
}

type state struct {
	Board *boardView `json:"board"`
	// OnScreen says that the board is read from pictures. Picture is one, if it is new.
	OnScreen bool   `json:"onScreen"`
	Picture  []byte `json:"picture,omitempty"`
	Moving   bool   `json:"moving"`
	// Steerable says that the page may show the whole screen, and steer it.
	Steerable bool `json:"steerable"`

	Move    []sdk.Cell `json:"move"`
	Choices []sdk.Move `json:"choices"`
	// Chances holds a cell's x and y, and its chance.
	Chances  [][3]float32 `json:"chances"`
	Solver   string       `json:"solver"`
	Thought  float64      `json:"thought"`
	Status   string       `json:"status"`
	Progress [2]int       `json:"progress"`

	Moves    int                    `json:"moves"`
	Misses   int                    `json:"misses"`
	Score    map[string]int         `json:"score"`
	Readouts map[string]sdk.Readout `json:"readouts"`

	Waiting string `json:"waiting"`
	// Unknown says that the game shows a screen with neither a board nor a known button.
	Unknown bool     `json:"unknown"`
	Paused  bool     `json:"paused"`
	Held    bool     `json:"held"` // by a calibration
	Notes   []string `json:"notes"`
	Offers  []kind   `json:"offers"`
	End     *ending  `json:"end"`
}

type ending struct {
	End    sdk.End `json:"end"`
	Reason string  `json:"reason"`
	Failed bool    `json:"failed"`
}

func (m snapshot) state() state {
	s := state{
		Board: newBoard(m.frame.Reading, m.frame.Kinds), Moving: m.frame.State == sdk.Moving,
		Move: []sdk.Cell{}, Choices: m.solved.Moves, Solver: m.solved.Solver, Thought: m.solved.Took.Seconds(),
		Status: m.view.Status, Progress: [2]int{m.view.Done, m.view.Total},
		Moves: m.counted.Total.Moves, Misses: m.counted.Total.Misses, Score: m.counted.Score, Readouts: m.readouts,
		Waiting: m.waiting, Unknown: m.unknown, Notes: append([]string{}, m.notes...), Offers: []kind{},
	}
	s.OnScreen = s.Board != nil
	if !s.OnScreen {
		s.Board = newBoard(policy.Reading{Reading: vision.Reading{Grid: m.view.Grid, Layers: m.view.Layers}}, m.view.Kinds)
	}
	if shown := m.view.Moves; len(shown) > 0 {
		s.Move = append(s.Move, shown[0].Cells...)
		// A game that shows more than a bare move knows best which of the answers it has used.
		if len(shown) > 1 || len(shown[0].Terms) > 0 {
			s.Choices = shown
		}
	}
	s.Choices = append([]sdk.Move{}, s.Choices[:min(len(s.Choices), shownMoves)]...)
	s.Chances = make([][3]float32, 0, len(m.view.Chances))
	for cell, chance := range m.view.Chances {
		s.Chances = append(s.Chances, [3]float32{float32(cell.X), float32(cell.Y), float32(chance)})
	}
	slices.SortFunc(s.Chances, func(a, b [3]float32) int { return slices.Compare(a[:], b[:]) })
	for _, n := range m.offers {
		s.Offers = append(s.Offers, kind{string(rune(sdk.Unknown)), n.Name, config.Hex(n.Color)})
	}
	if end := m.summary; end != nil {
		s.End = &ending{end.End, end.Reason, end.Err != nil}
	}
	return s
}

type draftView struct {
	picture *image.RGBA

	Revision int `json:"revision"`
	// Shot changes with the picture, whose place on the screen is Area.
	Shot    int            `json:"shot"`
	Area    *config.Region `json:"area"`
	Source  string         `json:"source"`
	Sources []draft.Source `json:"sources"`

	Region      *config.Region `json:"region"`
	Rows        int            `json:"rows"`
	Cols        int            `json:"cols"`
	SavesRegion bool           `json:"savesRegion"`

	Readouts      []readoutView `json:"readouts"`
	MarksReadouts bool          `json:"marksReadouts"`
	TaughtDigits  bool          `json:"taughtDigits"`

	Buttons []buttonView `json:"buttons"`

	Board *boardView `json:"board"`
	// Unknown holds the groups of unknown cells that look alike. They count as in the board's pieces.
	Unknown    [][]int           `json:"unknown"`
	Separation vision.Separation `json:"separation"`
	Refusal    string            `json:"refusal"`
	Doubt      string            `json:"doubt"`
	CanUndo    bool              `json:"canUndo"`
	Unsaved    bool              `json:"unsaved"`
	Saved      *saveResult       `json:"saved"`
}

type readoutView struct {
	Name   string         `json:"name"`
	Region *config.Region `json:"region"`
	// Value is empty if the number cannot be read.
	Value string `json:"value"`
}

// A saveResult says how far a save took effect.
type saveResult struct {
	// Overrides are the flags and variables that hide keys which the page saves.
	Overrides []string `json:"overrides"`
	Reloaded  bool     `json:"reloaded"`
	// Late says that the run had ended.
	Late bool `json:"late"`
}

func (e *editor) view() *draftView {
	d := e.current()
	v := &draftView{
		picture: d.Shot.Picture(), Revision: e.revision, Shot: e.shots, Area: config.RegionOf(d.Shot.Picture().Rect),
		Source: d.Shot.Source, Sources: append([]draft.Source{}, d.Shot.Sources...),
		Rows: d.Layout.Rows, Cols: d.Layout.Cols, SavesRegion: d.SavesRegion(),
		Board: newBoard(d.Read()), Refusal: explain(d.Check()), Doubt: d.Doubt(),
		CanUndo: len(e.steps) > 1, Unsaved: e.unsaved(), Saved: e.saved, Buttons: e.monitor.buttons(),
		Unknown: [][]int{}, Readouts: []readoutView{}, MarksReadouts: d.MarksReadouts(), TaughtDigits: d.Font != nil,
	}
	for _, name := range d.Readouts.Names() {
		r := readoutView{Name: name, Region: config.RegionOf(d.Readouts[name])}
		if number, ok := d.Numbers[name]; ok {
			r.Value = number.String()
		}
		v.Readouts = append(v.Readouts, r)
	}
	for _, group := range d.Unknowns() {
		places := make([]int, len(group.Cells))
		for n, cell := range group.Cells {
			places[n] = cell.Y*d.Layout.Cols + cell.X
		}
		v.Unknown = append(v.Unknown, places)
	}
	if !d.Layout.Region.Empty() {
		v.Region = config.RegionOf(d.Layout.Region)
	}
	if v.Board != nil {
		v.Separation = d.Model.Separation()
		v.Separation.Margin = 0 // it may be infinite, which JSON cannot carry
	}
	return v
}
