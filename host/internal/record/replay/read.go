package replay

import (
	"cmp"
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/record"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

// A rereader reads recorded frames with today's calibration. What that lacks it learns from
// them, as a run would from the screen.
type rereader struct {
	looks      sdk.Looks
	ownPalette bool
	kindsThen  int            // in the recorded run's palette, or zero if that is not known
	rows, cols int            // the config's, where they have changed since the recording
	reader     *policy.Reader // nil until the pieces are known
	names      renaming

	// was is the last board as it was read then, and now as it is read today, in the same letters.
	was, now sdk.Grid
	// remarked holds the layers whose marks read differently today.
	remarked sdk.Layers
	refused  bool // the recorded run would not play on it
}

func newRereader(known board.Calibration, looks sdk.Looks, header record.Header) (r *rereader, err error) {
	r = &rereader{looks: looks, ownPalette: len(known.Palette) > 0, kindsThen: header.Kinds, names: renaming{vision.EmptyName: vision.EmptyName}}
	if known.Layout.Rows != header.Rows {
		r.rows = known.Layout.Rows
	}
	if known.Layout.Cols != header.Cols {
		r.cols = known.Layout.Cols
	}
	if r.ownPalette {
		r.reader, err = policy.NewReader(known.Palette, known.Model, looks)
	}
	return r, err
}

// compare returns how a still frame reads differently, or nil.
func (r *rereader) compare(frame *record.Frame) *Reading {
	layout := frame.Layout()
	layout.Rows, layout.Cols = cmp.Or(r.rows, layout.Rows), cmp.Or(r.cols, layout.Cols)
	// A run takes odd cells for part of the level once they have stood still for long enough.
	tolerated := r.refused && frame.Reason == "" && frame.Grid.Equal(r.was)
	r.was, r.now, r.remarked, r.refused = frame.Grid.Grid, frame.Grid.Grid, nil, frame.Reason != ""
	if layout != frame.Layout() {
		return &Reading{Size: &Change[[2]int]{[2]int{r.was.Cols, r.was.Rows}, [2]int{layout.Cols, layout.Rows}}}
	}

	var d Reading
	today, refusal := r.read(frame, tolerated)
	if (refusal == "") != (frame.Reason == "") {
		d.Refusal = &Change[string]{frame.Reason, refusal}
	}
	if refusal == "" && frame.Reason == "" { // on a board that is not played, no name matters
		d.Cells = append(r.compareCells(frame.Board, today), r.compareMarks(frame.Marks(), today.Marks())...)
	}
	if d.Refusal == nil && d.Cells == nil {
		return nil
	}
	return &d
}

func (r *rereader) read(frame *record.Frame, tolerated bool) (_ record.Board, refusal string) {
	layout := frame.Layout()
	if r.reader == nil {
		if frame.Reason != "" {
			return record.Board{}, frame.Reason // a run learns only from a board at rest
		}
		var err error
		if r.reader, err = policy.Learn([]*image.RGBA{frame.Picture}, layout, r.looks, nil); err != nil {
			return record.Board{}, err.Error()
		}
	}
	reading := r.reader.Read(frame.Picture, layout)
	if tolerated {
		r.reader.Tolerate()
		reading = r.reader.Read(frame.Picture, layout)
	}
	for range r.looks.MaxKinds {
		if !r.learn(reading, len(frame.Kinds)) {
			break
		}
		reading = r.reader.Read(frame.Picture, layout)
	}
	return record.NewBoard(reading.Grid, reading.Layers, r.reader.Kinds()), reading.Refusal
}

// learn takes on a new kind, and reports whether there was one. The frame was read with so many kinds.
// Beyond what the game needs, a palette gains only as many as the recorded run had learnt in play,
// so that a kind which it has lost shows as a difference.
func (r *rereader) learn(reading policy.Reading, kinds int) bool {
	learntThen := r.kindsThen > 0 && kinds > max(r.kindsThen, len(r.reader.Kinds()))
	if reading.Hidden && !learntThen {
		return false
	}
	novelty, found := r.reader.Novel()
	if !found || r.ownPalette && !novelty.Needed && !learntThen {
		return false
	}
	r.reader.Adopt(novelty)
	return true
}

func (r *rereader) compareCells(then, today record.Board) (cells []Cell) {
	pairs := make([]Change[string], len(then.Grid.Pieces))
	for i, p := range then.Grid.Pieces {
		pairs[i] = Change[string]{then.Kind(p).Name, today.Kind(today.Grid.Pieces[i]).Name}
	}
	r.names.extend(pairs)
	letters := r.letters(then, today)
	r.now = r.was.Clone()
	for i, pair := range pairs {
		was, now := then.Grid.Pieces[i], today.Grid.Pieces[i]
		if r.names.same(pair) && (pair.Now != "" || was == now) {
			continue
		}
		r.now.Pieces[i] = now
		if pair.Now != "" {
			r.now.Pieces[i] = letters[pair.Now]
		}
		cells = append(cells, Cell{Cell: r.cell(i), Change: Change[string]{cmp.Or(pair.Was, text(was, sdk.Unknown)), cmp.Or(pair.Now, text(now, sdk.Unknown))}})
	}
	return cells
}

func (r *rereader) compareMarks(then, today sdk.Layers) (cells []Cell) {
	r.remarked = sdk.Layers{}
	for _, layer := range [...]sdk.Layer{sdk.Special, sdk.Cover, sdk.Under} {
		for i := range r.was.Pieces {
			if was, now := then.At(layer, r.cell(i)), today.At(layer, r.cell(i)); was != now {
				r.remarked[layer] = today[layer]
				cells = append(cells, Cell{r.cell(i), layer, Change[string]{text(was, sdk.Empty), text(now, sdk.Empty)}})
			}
		}
	}
	return cells
}

func (r *rereader) cell(i int) sdk.Cell { return sdk.Cell{X: i % r.was.Cols, Y: i / r.was.Cols} }

// text returns the character of a piece or a mark, unless it is the one that stands for none.
func text(p, none sdk.Piece) string {
	if p == none {
		return ""
	}
	return string(rune(p))
}

// letters gives each of today's kinds the letter that it had in the recording, or else a free one.
func (r *rereader) letters(then, today record.Board) map[string]sdk.Piece {
	letters := map[string]sdk.Piece{vision.EmptyName: sdk.Empty}
	free := sdk.Piece('Z')
	for _, kind := range today.Kinds {
		i := slices.IndexFunc(then.Kinds, func(k record.Kind) bool { return r.names[k.Name] == kind.Name && k.Piece != "" })
		if i >= 0 {
			letters[kind.Name] = sdk.Piece(then.Kinds[i].Piece[0])
		} else if kind.Name != vision.EmptyName {
			letters[kind.Name], free = free, free-1
		}
	}
	return letters
}

// reread returns a position as it reads today, if its grid is the last board as that was read. A
// game that builds its positions in another way gets the recorded one.
func (r *rereader) reread(pos sdk.Position) sdk.Position {
	if pos.Grid.Equal(r.was) {
		pos.Grid = r.now
		for layer, marks := range r.remarked {
			pos.SetLayer(layer, marks)
		}
	}
	return pos
}
