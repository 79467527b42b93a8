package board

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"log/slog"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// A live screen is searched up to steadyTries times for a board at rest.
	steadyTries = 8
	// A board with unknown cells must be steady unknownChecks times over: they may be special
	// pieces, or holes in a game that has stalled.
	unknownChecks = 4
)

// A Person answers the questions of a calibration.
type Person interface {
	Confirm(question string) (bool, error)
	// Choose returns the index of one of several boards.
	Choose(boards []Match) (int, error)
}

// A Calibrator fills in what a config lacks. Its errors may have a key of the config.
type Calibrator struct {
	Known Calibration
	Looks sdk.Looks
	// Person may be nil: the likeliest board is then taken, and nothing typed is replaced.
	Person Person
	Log    *slog.Logger
}

// FromPictures calibrates from pictures of one screen, each with the board at rest. It returns
// the board, and what of that belongs in the config.
func (c Calibrator) FromPictures(pictures []*image.RGBA) (Match, Findings, error) {
	for _, picture := range pictures {
		if a, b := pictures[0].Rect.Size(), picture.Rect.Size(); a != b {
			return Match{}, Findings{}, problem.New("take them all of one screen, with the board in one place", "the pictures differ in size: %d×%d and %d×%d", a.X, a.Y, b.X, b.Y)
		}
	}
	inWindow := c.Known.Window != nil
	c.Known = c.Known.inPicture()
	matches, err := c.search(Survey{Scenes: []Scene{{Pictures: pictures}}})
	if err != nil {
		return Match{}, Findings{}, err
	}
	match, found, err := c.conclude(matches)
	if err == nil && inWindow {
		found.Layout.Region = image.Rectangle{}
		c.Log.Info("board.region is left as it is: it counts from display.window, and a picture does not show where that was")
	}
	return match, found, err
}

// FromScreen is [Calibrator.FromPictures] for what a screen shows.
func (c Calibrator) FromScreen(ctx context.Context, screen sdk.Screen) (Match, Findings, error) {
	if display.IsStill(screen) {
		scenes, err := Scenes(ctx, screen)
		if err != nil {
			return Match{}, Findings{}, err
		}
		return c.FromPictures(scenes[0].Pictures)
	}
	matches, err := c.searchAtRest(ctx, screen)
	if err != nil {
		return Match{}, Findings{}, err
	}
	match, found, err := c.conclude(matches)
	if err != nil || c.Person == nil || match.Reader.Complete() {
		return match, found, err
	}
	again, err := c.Person.Confirm("Not every kind of piece is on show. Make a move for each side, and then answer y; or leave them to be learnt in play.")
	if err != nil || !again {
		return match, found, err
	}
	picture, err := screen.Capture(ctx, match.Picture().Rect)
	if err != nil {
		return match, found, err
	}
	match.Pictures = append(match.Pictures, picture)
	if match, err = c.extend(c.matcher().at(match.Spot)); err == nil {
		found.Model = match.Reader.Model()
	}
	return match, found, err
}

func (c Calibrator) matcher() matcher {
	return matcher{looks: c.Looks, typed: c.Known.Layout, palette: c.Known.Palette, model: c.Known.Model, learns: c.Known.Model == nil}
}

// searchAtRest searches until the likeliest board is steady, since one in mid-fall gives a wrong
// grid or wrong kinds.
func (c Calibrator) searchAtRest(ctx context.Context, screen sdk.Screen) (matches []Match, err error) {
	for range steadyTries {
		var survey Survey
		if survey, err = TakeSurvey(ctx, screen, c.Known.Window); err != nil {
			return nil, err
		}
		if matches, err = c.search(survey); err != nil {
			if problem.From(err).Key != "" { // waiting does not mend a config
				break
			}
			time.Sleep(stallTime)
			continue
		}
		checks, atRest := 1, true
		if matches[0].Reading.Odd() > 0 {
			checks = unknownChecks
		}
		for ; checks > 0 && atRest; checks-- {
			atRest, err = steady(ctx, screen, matches[0], stallTime)
		}
		if atRest || err != nil {
			return matches, err
		}
	}
	return nil, cmp.Or[error](err, problem.New("let it come to rest, and try again", "the board keeps changing"))
}

// search returns the board at the config's region, or with none, every board that can be read.
func (c Calibrator) search(survey Survey) (matches []Match, err error) {
	if c.Known.Layout.Region.Empty() {
		spots, err := survey.find(c.matcher().want(), c.Looks)
		for _, spot := range spots {
			if match := c.matcher().at(spot); match.err == nil {
				matches = append(matches, match)
			} else {
				err = cmp.Or(err, match.err)
			}
		}
		if len(matches) == 0 {
			return nil, err
		}
		return matches, nil
	}
	i := slices.IndexFunc(survey.Scenes, func(s Scene) bool { return c.typed(s).Region.Overlaps(s.Picture().Rect) })
	if i < 0 {
		return nil, problem.Under("board.region", problem.New("correct it, or remove it to have it found", "lies outside the picture, window or screen"))
	}
	match := c.matcher().near(survey, Spot{Scene: survey.Scenes[i], Layout: c.typed(survey.Scenes[i])})
	if match.Layout.Complete() {
		if over := survey.Windows.Over(survey.Windows.Holding(match.Layout.Core()).ID, match.Layout.Region); over.ID != 0 {
			return nil, coveredBy(over)
		}
	}
	return []Match{match}, match.err
}

// typed returns the config's layout on the screen. It may lack rows and columns.
func (c Calibrator) typed(scene Scene) vision.Layout {
	layout := c.Known.Layout
	layout.Region = layout.Region.Add(scene.Window.Content.Min)
	return layout
}

// conclude has one of the matches chosen, and says what to save of it.
func (c Calibrator) conclude(matches []Match) (match Match, found Findings, err error) {
	choice := 0
	if len(matches) > 1 && c.Person != nil {
		if choice, err = c.Person.Choose(matches); err != nil {
			return match, found, err
		}
	}
	if match, err = c.extend(matches[choice]); err != nil {
		return match, found, err
	}
	if err := c.confirmDoubts(match); err != nil {
		return match, found, err
	}
	found = Findings{Layout: match.Layout, Model: match.Reader.Model()}
	if typed := c.Known.Layout; typed.Complete() && (typed.Rows != match.Layout.Rows || typed.Cols != match.Layout.Cols) {
		return match, Findings{Model: found.Model}, nil // another level, which a run finds for itself
	}
	if c.Known.Window == nil && match.Window.Title != "" {
		found.Window = display.PatternFor(match.Window.Title)
	}
	if c.Known.Window != nil || found.Window != "" {
		found.Layout.Region, found.Origin = found.Layout.Region.Sub(match.Window.Content.Min), match.Window.Content.Min
	}
	if !c.Known.Layout.Region.Empty() {
		found.Layout.Region, err = c.reviseRegion(found.Layout)
	}
	return match, found, err
}

// reviseRegion returns the true grid's region if the typed one is rough and the person agrees to
// replace it, and else none.
func (c Calibrator) reviseRegion(truth vision.Layout) (image.Rectangle, error) {
	r := truth.Region
	if truth.Near(vision.Layout{Region: c.Known.Layout.Region, Rows: truth.Rows, Cols: truth.Cols}) {
		return image.Rectangle{}, nil
	}
	where := fmt.Sprintf("the true grid is at {x: %d, y: %d, width: %d, height: %d}", r.Min.X, r.Min.Y, r.Dx(), r.Dy())
	if c.Person != nil {
		if replace, err := c.Person.Confirm("board.region is rough: " + where + ". Replace it?"); replace || err != nil {
			return r, err
		}
	}
	c.Log.Info("board.region stays as typed, and is snapped at each start: " + where)
	return image.Rectangle{}, nil
}

// extend adds the kinds that a match shows to those of the config's looks file, which keep their
// names, colours and looks.
func (c Calibrator) extend(m Match) (Match, error) {
	if m.err != nil || c.Known.Model == nil {
		return m, m.err
	}
	for _, picture := range m.Pictures {
		m.Reading = m.Reader.Read(picture, m.Layout)
		for range c.Looks.MaxKinds {
			novelty, found := m.Reader.Novel()
			if !found {
				break
			}
			m.Reader.Adopt(novelty)
			m.Reading = m.Reader.Read(picture, m.Layout)
		}
		if m.Reading.Hidden {
			return m, problem.New(`show the board at rest; if the game's looks have changed, add --replace`,
				"the board does not look as it did when it was calibrated: %s", m.Reading.Refusal)
		}
	}
	return m, nil
}
