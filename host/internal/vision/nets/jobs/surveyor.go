package jobs

import (
	"image"
	"math"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn/train"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/host/internal/vision/synth"
	"github.com/gridpilot/gridpilot/sdk"
)

// unsure is the role of a cell that teaches nothing, being between two others.
const unsure = nets.Roles

// A surveyExample is a picture, and the role of each cell of its level.
type surveyExample struct {
	picture      *image.RGBA
	cols, rows   int
	roles        []nets.Role
	start, pitch [2]float64
}

func newSurveyExample(d sketch.Dice) surveyExample {
	if d.Chance(0.025) {
		picture, pitch := synth.Decoy(d)
		return surveyExample{picture: picture, pitch: pitch}
	}
	if d.Chance(0.025) {
		pitch := d.Between(12, 36)
		return surveyExample{picture: d.Desktop(360, 360).RGBA, pitch: [2]float64{pitch, pitch}}
	}
	g := synth.NewGame(d, 14*math.Exp(d.Between(0, 0.85)), 3.3)
	cols, rows := float64(g.Level.Cols), float64(g.Level.Rows)
	// A line through the board, near one of its sides more often than not.
	line := func(cells float64) float64 { return cells * math.Pow(d.Float64(), 2) * 0.6 }
	cover, sight := image.Rectangle{}, g.Picture.Rect
	switch part := [4]image.Rectangle{
		g.Box(line(cols), -9, 99, 99), g.Box(-9, line(rows), 99, 99), g.Box(-9, -9, cols-line(cols), 99), g.Box(-9, -9, 99, rows-line(rows)),
	}; d.IntN(20) {
	case 0, 1:
		sight = sight.Intersect(part[d.IntN(4)])
	case 2, 3, 9: // cropped to the board
		off := func() float64 { return d.Between(-0.18, 0.18) }
		sight = sight.Intersect(g.Box(off(), off(), cols+off(), rows+off()))
	case 4, 5, 10:
		x, y := d.Between(-2, cols-1), d.Between(-2, rows-1)
		cover = g.Box(x, y, x+d.Between(2, cols+3), y+d.Between(1.5, rows+3))
		if d.Chance(0.5) { // a pop-up
			x, y = d.Between(0.3, cols/3), d.Between(-1, rows/2.5)
			cover = g.Box(x, y, cols-x, y+d.Between(1.5, rows*0.7))
		}
	case 6, 7, 8:
		cover = [4]image.Rectangle{
			g.Box(-9, -9, line(cols), 99), g.Box(-9, -9, 99, line(rows)), g.Box(cols-line(cols), -9, 99, 99), g.Box(-9, rows-line(rows), 99, 99),
		}[d.IntN(4)]
	}
	cover = cover.Intersect(g.Picture.Rect)
	if min(cover.Dx(), cover.Dy()) > 4 {
		g.DrawCover(g.Picture, cover)
	}
	e := surveyExample{cols: g.Level.Cols, rows: g.Level.Rows, start: [2]float64{g.Left, g.Top}, pitch: [2]float64{g.Width, g.Height}}
	e.picture, _ = synth.Spoil(d, g.Picture.RGBA).SubImage(sight).(*image.RGBA)
	for i, cell := range g.Level.Cells {
		x, y := float64(i%e.cols), float64(i/e.cols)
		e.roles = append(e.roles, roleOf(cell, g.Box(x, y, x+1, y+1), sight, cover))
	}
	// A cover within the board's rectangle must not pass for a hole in it.
	var seen image.Rectangle
	for i, role := range e.roles {
		if role != nets.Outside && role != unsure && role != nets.Cut {
			seen = seen.Union(image.Rect(i%e.cols, i/e.cols, i%e.cols+1, i/e.cols+1))
		}
	}
	for i, role := range e.roles {
		x, y := float64(i%e.cols), float64(i/e.cols)
		if role != nets.Gap && g.Box(x+0.3, y+0.3, x+0.7, y+0.7).In(cover) && image.Pt(i%e.cols, i/e.cols).In(seen) {
			e.roles[i] = nets.Cut
		}
	}
	return e
}

func roleOf(cell synth.Cell, box, sight, cover image.Rectangle) nets.Role {
	share := func(part image.Rectangle) (x, y float64) {
		part = part.Intersect(box)
		return float64(part.Dx()) / float64(box.Dx()), float64(part.Dy()) / float64(box.Dy())
	}
	hiddenX, hiddenY := share(cover)
	seen := min(min(share(sight)), 1-hiddenX*hiddenY)
	switch {
	case cell.Piece == sdk.Wall || seen < 0.08:
		return nets.Outside
	case seen > 0.18 && seen < 0.72 && cell.Piece != sdk.Empty:
		return nets.Cut
	case seen < 0.8:
		return unsure
	case cell.Piece == sdk.Empty:
		return nets.Gap
	case cell.Cover != sdk.Empty || strings.ContainsRune(synth.Blockers, rune(cell.Piece)):
		return nets.Obstacle
	}
	return nets.Piece
}

// windowSide is the number of cells each way that are surveyed at once.
const windowSide = 10

// A window is a lattice laid over an example.
type window struct {
	surveyExample
	region image.Rectangle
	// first is the cell of the level in its corner, unless it is astray: not on the level's lattice.
	first    [2]int
	astray   bool
	mirrored bool
}

func newWindow(d sketch.Dice, e surveyExample) window {
	w := window{surveyExample: e, astray: d.Chance(0.06), mirrored: d.Chance(0.5)}
	stretch, shift := [2]float64{1, 1}, [2]float64{}
	if by := []float64{0.5, 0.5, 2, 0.5, 1, 1, d.Between(0.6, 0.82), d.Between(1.22, 1.7)}[d.IntN(8)]; w.astray && by == 1 {
		shift[d.IntN(2)] = d.Between(0.33, 0.67)
	} else if w.astray {
		stretch = [2]float64{by, by}
		if d.Chance(0.25) {
			stretch[d.IntN(2)] = 1
		}
	}
	var from, to [2]int
	sloppy := d.Between(0, 0.16)
	for dir, cells := range [2]int{e.cols, e.rows} {
		spare := cells - windowSide
		w.first[dir] = d.From(min(spare, -4), max(spare+4, 0))
		start := e.start[dir] + e.pitch[dir]*(float64(w.first[dir])*stretch[dir]+shift[dir]+d.Between(-sloppy, sloppy))
		from[dir], to[dir] = int(math.Round(start)), int(math.Round(start+e.pitch[dir]*(windowSide*stretch[dir]+d.Between(-sloppy, sloppy))))
	}
	w.region = image.Rect(from[0], from[1], to[0], to[1])
	return w
}

func (w window) put(input *nn.Tensor, n int, board *patch.Board, f *filter) {
	board.Sample(w.picture, w.region, windowSide, windowSide)
	for i := range board.Cells {
		for bin := range patch.Bins {
			x, y := i%windowSide*patch.Side+bin%patch.Side, i/windowSide*patch.Side+bin/patch.Side
			if w.mirrored {
				x = input.Width - 1 - x
			}
			f.put(input.At(n, x, y), board.Cells[i][bin][:])
		}
	}
}

// score adds the losses of one cell: for its role and its shift, and 1 if it is put on the wrong
// side of the board's edge.
func (w window) score(at [2]int, out, slopes []float32, losses []float64) {
	const shiftWeight = 0.3
	if w.mirrored {
		at[0] = windowSide - 1 - at[0]
	}
	role, cell := nets.Outside, image.Pt(w.first[0]+at[0], w.first[1]+at[1])
	if !w.astray && cell.In(image.Rect(0, 0, w.cols, w.rows)) {
		role = w.roles[cell.Y*w.cols+cell.X]
	}
	if role == unsure {
		return
	}
	losses[0] += train.Choice(out[:nets.Roles], slopes, int(role), 0.5)
	// Whether a cell is on the board matters most, and counts again.
	chances := [nets.Roles]float32(out)
	nn.Softmax(chances[:])
	loss, slope := train.Logistic(float32(math.Log(float64(1-chances[nets.Outside]+1e-7)/float64(chances[nets.Outside]+1e-7))), role != nets.Outside)
	losses[0], slopes[nets.Outside] = losses[0]+loss, slopes[nets.Outside]-slope
	for r := nets.Piece; r < nets.Roles; r++ {
		slopes[r] += slope * chances[r] / (1 - chances[nets.Outside] + 1e-6)
	}
	if math.Abs(float64(slope)) > 0.5 {
		losses[2]++
	}
	for dir := 0; role != nets.Outside && dir < 2; dir++ {
		from, size := [2]int{w.region.Min.X, w.region.Min.Y}[dir], [2]int{w.region.Dx(), w.region.Dy()}[dir]
		middle := float64(from) + (float64(at[dir])+0.5)*float64(size)/windowSide
		shift := (w.start[dir]-middle)/w.pitch[dir] + float64(w.first[dir]+at[dir]) + 0.5
		if dir == 0 && w.mirrored {
			shift = -shift
		}
		losses[1] += squared(out[nets.SurveyShift+dir], &slopes[nets.SurveyShift+dir], shift/nets.ShiftScale, shiftWeight)
	}
}

func surveyorJob(d sketch.Dice) train.Job {
	const side = windowSide * patch.Side
	examples := pool[surveyExample]{dice: d, draw: newSurveyExample, uses: 6}
	var board patch.Board
	return train.Job{
		Net: nets.SurveyorShape(), Batch: 2, Width: side, Height: side, Passes: 8, Steps: 50000, Rate: 0.004,
		Draw: func(input *nn.Tensor) train.Loss {
			windows := make([]window, input.Batch)
			for n := range windows {
				windows[n] = newWindow(d, examples.next())
				windows[n].put(input, n, &board, newFilter(d))
			}
			return func(output, slopes *nn.Tensor) []float64 {
				losses := make([]float64, 3)
				for n, w := range windows {
					for i := range windowSide * windowSide {
						x, y := i%windowSide, i/windowSide
						w.score([2]int{x, y}, output.At(n, x, y), slopes.At(n, x, y), losses)
					}
				}
				return mean(losses, len(windows)*windowSide*windowSide)
			}
		},
	}
}
