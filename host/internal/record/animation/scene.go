package animation

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"

	"github.com/gridpilot/gridpilot/host/internal/record"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

// The layout, in pixels.
const (
	margin     = 20
	minBoard   = 384
	maxBoard   = 480
	panelWidth = 220
)

// listedMoves is how many of the solver's moves there is room for.
const listedMoves = 5

// markLinger is how long a move stays marked once it has been made.
const markLinger = 150 * time.Millisecond

var (
	backdrop = color.RGBA{0x12, 0x16, 0x2a, 0xff}
	groove   = color.RGBA{0x27, 0x2e, 0x50, 0xff}
	faint    = color.RGBA{0x8f, 0x98, 0xc4, 0xff}
	ink      = color.RGBA{0xf0, 0xf3, 0xff, 0xff}
	floor    = color.RGBA{0x8a, 0x4a, 0x96, 0xff}
	accent   = color.RGBA{0x4f, 0xe0, 0xb5, 0xff}
)

// A scene is the run as it stands at one moment.
type scene struct {
	game       string
	typesetter typesetter

	board    *image.RGBA // nil until there is one
	layout   vision.Layout
	onScreen bool // the board is a picture, not drawn from the game's view

	mark       []sdk.Cell
	markEnds   time.Duration // zero until the move is made
	justChosen bool
	// solved is the latest answer, and chosen the one that the latest move came of.
	solved, chosen  record.Solved
	moves           int
	counted         record.Counted
	readouts        map[string]sdk.Readout
	status, waiting string
}

func newScene(game string) (*scene, error) {
	typesetter, err := newTypesetter()
	return &scene{game: game, typesetter: typesetter}, err
}

func (s *scene) apply(e record.Entry) {
	s.moves = e.Moves
	if s.markEnds > 0 && e.At() > s.markEnds {
		s.mark, s.markEnds = nil, 0
	}
	switch {
	case e.Frame != nil:
		s.onScreen = true
		s.place(e.Frame.Picture.Rect.Size(), e.Frame.Grid.Grid)
		if s.layout.Region.Size() == e.Frame.Picture.Rect.Size() {
			draw.Copy(s.board, s.layout.Region.Min, e.Frame.Picture, e.Frame.Picture.Rect, draw.Src, nil)
		} else {
			draw.BiLinear.Scale(s.board, s.layout.Region, e.Frame.Picture, e.Frame.Picture.Rect, draw.Src, nil)
		}
	case e.Solved != nil:
		s.solved = *e.Solved
	case e.Shown != nil:
		if grid := e.Shown.Grid; !s.onScreen && grid.Rows > 0 {
			s.place(image.Pt(grid.Cols, grid.Rows).Mul(maxBoard), grid.Grid)
			s.sketch(e.Shown.Board)
		}
		s.justChosen = len(e.Shown.Move) > 0 && !slices.Equal(e.Shown.Move, s.mark)
		s.mark, s.markEnds, s.status, s.chosen = e.Shown.Move, 0, e.Shown.Status, s.solved
	case e.Acted != nil:
		s.mark, s.markEnds = e.Acted.Cells, e.At()+markLinger
	case e.Counted != nil:
		s.counted = *e.Counted
	case e.Readouts != nil:
		s.readouts = *e.Readouts
	case e.Waiting != nil:
		s.waiting = *e.Waiting
	}
}

// place fits a board into the GIF, whose size the first one decides.
func (s *scene) place(size image.Point, grid sdk.Grid) {
	longer := max(size.X, size.Y)
	if s.board == nil {
		side := min(max(longer, minBoard), maxBoard)
		s.board = image.NewRGBA(image.Rect(margin, margin, margin+side, margin+side))
	}
	room := s.board.Rect
	size = size.Mul(room.Dx()).Div(longer)
	s.layout = vision.Layout{Region: image.Rectangle{Max: size}.Add(room.Min).Add(room.Size().Sub(size).Div(2)), Rows: grid.Rows, Cols: grid.Cols}
	draw.Draw(s.board, room, image.NewUniform(backdrop), image.Point{}, draw.Src)
}

// sketch draws a board of which there is no picture. One with a bare kind is ruled.
func (s *scene) sketch(board record.Board) {
	l, ground := s.layout, groove
	if bare := board.Kind(sdk.Empty); bare.Color != "" {
		ground = bare.RGBA()
	}
	fill(s.board, l.Region, 8, ground)
	if ground != groove {
		line := color.RGBA{ground.R / 2, ground.G / 2, ground.B / 2, 0xff}
		first, last := l.Centre(sdk.Cell{}), l.Centre(sdk.Cell{X: l.Cols - 1, Y: l.Rows - 1})
		for i := range max(l.Cols, l.Rows) {
			p := l.Centre(sdk.Cell{X: min(i, l.Cols-1), Y: min(i, l.Rows-1)})
			fill(s.board, image.Rect(p.X, first.Y, p.X+1, last.Y+1), 0, line)
			fill(s.board, image.Rect(first.X, p.Y, last.X+1, p.Y+1), 0, line)
		}
	}
	layers := board.Marks()
	for i, piece := range board.Grid.Pieces {
		at := sdk.Cell{X: i % l.Cols, Y: i / l.Cols}
		cell, kind := l.Cell(at), board.Kind(piece)
		if layers.At(sdk.Under, at) != sdk.Empty {
			fill(s.board, cell.Inset(1), 4, floor)
		}
		switch {
		case piece == sdk.Empty:
		case piece == sdk.Wall:
			fill(s.board, cell, 0, backdrop)
		case kind.Name == "" && piece != sdk.Unknown:
			fill(s.board, cell.Inset(cell.Dx()/16), float64(cell.Dx())/8, kind.RGBA())
			s.label(cell, piece)
		default:
			fill(s.board, cell.Inset(cell.Dx()/16), float64(cell.Dx()), kind.RGBA())
		}
		if mark := layers.At(sdk.Special, at); mark != sdk.Empty {
			s.label(cell, mark)
		}
		if layers.At(sdk.Cover, at) != sdk.Empty {
			stroke(s.board, cell.Inset(1), 4, max(2, float64(cell.Dx())/14), ink)
		}
	}
}

// label writes a character in the middle of a cell.
func (s *scene) label(cell image.Rectangle, char sdk.Piece) {
	face, text := s.typesetter.large, string(rune(char))
	if cell.Dy() < 32 {
		face = s.typesetter.small
	}
	middle := cell.Min.Add(cell.Max).Div(2)
	cell.Min.X, cell.Max.Y = middle.X-font.MeasureString(face, text).Round()/2, middle.Y+face.Metrics().Ascent.Round()*3/8
	(&typesetter{paper: s.board}).write(face, cell, text, backdrop)
}

// paint returns the scene as a picture that is valid until the next.
func (s *scene) paint() *image.RGBA {
	room := s.board.Rect
	if s.typesetter.paper == nil {
		s.typesetter.paper = image.NewRGBA(image.Rect(0, 0, room.Max.X+panelWidth+2*margin, room.Max.Y+margin))
	}
	paper := s.typesetter.paper
	draw.Draw(paper, paper.Rect, image.NewUniform(backdrop), image.Point{}, draw.Src)
	draw.Draw(paper, room, s.board, room.Min, draw.Src)
	var boxes []image.Rectangle
	for _, cell := range s.mark {
		box := s.layout.Cell(cell)
		if last := len(boxes) - 1; last >= 0 && boxes[last].Inset(-1).Overlaps(box) {
			boxes[last] = boxes[last].Union(box)
		} else {
			boxes = append(boxes, box)
		}
	}
	for _, box := range boxes {
		radius := float64(min(box.Dx(), box.Dy())) / 4
		stroke(paper, box.Inset(-3), radius+3, 6, backdrop)
		stroke(paper, box.Inset(-2), radius+2, 4, accent)
	}
	s.paintPanel(image.Rect(room.Max.X+margin, room.Min.Y, room.Max.X+margin+panelWidth, room.Max.Y))
	return paper
}

func (s *scene) paintPanel(r image.Rectangle) {
	p := &s.typesetter
	line := func(y int) image.Rectangle { return image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+y) }
	p.write(p.large, line(22), "gridpilot", ink)
	p.writeRight(p.small, line(22), s.game, faint)

	figures := [][2]string{{"moves", fmt.Sprint(s.moves)}, {"misses", fmt.Sprint(s.counted.Misses)}}
	if names := slices.Sorted(maps.Keys(s.counted.Score)); len(names) > 0 {
		name := names[max(0, slices.Index(names, "score"))]
		figures = append(figures, [2]string{name, fmt.Sprint(s.counted.Score[name])})
	} else if names := slices.Sorted(maps.Keys(s.readouts)); len(names) > 0 {
		name := names[max(0, slices.Index(names, "score"))]
		figures = append(figures, [2]string{name, s.readouts[name].String()})
	}
	for i, figure := range figures {
		column := image.Pt(i*panelWidth*3/10, 0)
		p.write(p.small, line(62).Add(column).Intersect(r), figure[0], faint)
		p.write(p.large, line(88).Add(column).Intersect(r), figure[1], ink)
	}

	moves := s.chosen.Moves[:min(len(s.chosen.Moves), listedMoves)]
	if len(moves) > 0 {
		p.write(p.small, line(134), "best moves", faint)
		p.writeRight(p.small, line(134), s.chosen.Solver, faint)
	}
	for i, move := range moves {
		y, text, bar := 162+38*i, faint, faint
		if i == 0 {
			text, bar = ink, accent
		}
		p.write(p.small, line(y), strings.ReplaceAll(strings.Trim(fmt.Sprint(move.Cells), "[]"), " ", " ↔ "), text)
		p.writeRight(p.small, line(y), fmt.Sprintf("%.6g", math.Round(10*move.Score)/10), text)
		track := image.Rect(r.Min.X, r.Min.Y+y+7, r.Max.X, r.Min.Y+y+13)
		fill(p.paper, track, 3, groove)
		track.Max.X = track.Min.X + max(6, int(panelWidth*share(move.Score, moves[0].Score, moves[len(moves)-1].Score)))
		fill(p.paper, track, 3, bar)
	}
	p.write(p.small, line(r.Dy()-4), cmp.Or(s.waiting, s.status), accent)
}

// share returns the length of a score's bar, from 0 to 1. A solver's scale may lie below zero.
func share(score, best, worst float64) float64 {
	floor := min(0, worst-(best-worst)/4)
	if best <= floor {
		return 1
	}
	return max(0, min(1, (score-floor)/(best-floor)))
}
