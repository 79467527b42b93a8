package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// A calibrator is one run of "calibrate", and its user's side of it.
type calibrator struct {
	*app
	pictures          []string
	yes, replace      bool
	annotated, labels string
	byHand            bool
	address           pageAddress

	ctx   context.Context
	input *bufio.Reader
}

func (a *app) calibrateCommand() *cobra.Command {
	c := &calibrator{app: a, input: bufio.NewReader(os.Stdin)}
	cmd := a.withConfig(&cobra.Command{
		Use:   "calibrate CONFIG",
		Short: "Find the board, learn its pieces, and write them into the config",
		Long: `Fills in what the config lacks of the window, the board and the palette, and writes the
learnt detail to a file beside it. Comments are kept, and so is every value that you typed.
Run it again to add a kind of piece that was not on show, or with --labels to teach special
pieces, blockers, covers, floors and numbers.`,
	}, c.calibrate)
	cmd.Flags().StringArrayVar(&c.pictures, "image", nil, "learn from this `PNG` of the whole screen instead of the display; may be repeated")
	cmd.Flags().StringVar(&c.labels, "labels", "", "learn from this `FILE`: the position that the one --image truly shows")
	cmd.Flags().BoolVarP(&c.yes, "yes", "y", false, "ask nothing: take the likeliest board, keep typed values, and refuse a doubtful result")
	cmd.Flags().BoolVar(&c.replace, "replace", false, "start afresh, and overwrite the config's board and palette")
	cmd.Flags().StringVar(&c.annotated, "annotate", "", "write the picture, with the grid and names drawn on it, to this `PNG`")
	cmd.Flags().BoolVar(&c.byHand, "by-hand", false, "mark the board and correct its pieces yourself, on a page in the browser")
	cmd.Flags().Var(&c.address, "monitor", "serve the page of --by-hand on this loopback `ADDRESS` or port")
	return cmd
}

func (c *calibrator) calibrate(ctx context.Context, loader *plugin.Loader) error {
	c.ctx = ctx
	cfg := loader.Config
	if err := checkOutputFlag("--annotate", c.annotated, "image/png", cfg, c.pictures...); err != nil {
		return err
	}
	if c.labels != "" && (len(c.pictures) != 1 || c.byHand) {
		return usageError{problem.New("give one --image, and no --by-hand", "--labels is the truth of one picture")}
	}
	if _, err := loader.Check(ctx); err != nil {
		return err
	}
	known, err := board.Load(cfg)
	if c.replace {
		known = board.Calibration{Window: known.Window, Readouts: known.Readouts}
	} else if err != nil && !errors.Is(err, board.ErrNoLooks) {
		return err
	}
	if c.byHand {
		return c.serveByHand(ctx, loader, known)
	}
	job := board.Calibrator{Known: known, Looks: loader.Game.Looks, Log: c.log}
	if !c.yes {
		job.Person = c
	}
	match, found, err := c.examine(ctx, loader, job)
	if match.Reader != nil { // a doubtful result too is worth looking at
		if err := annotate(c.annotated, match.Picture(), match.Layout, match.Reading.Reading, match.Reader.Kinds(), match.Doubtful...); err != nil {
			return err
		}
	}
	if err != nil {
		if problem.From(err).Key != "" {
			err = cfg.Fault(err)
		}
		return err
	}
	looks, err := board.Save(cfg, found)
	if err != nil {
		return err
	}
	return c.report(cfg, match, looks)
}

// examine calibrates from the display, the pictures or the labels, whichever the flags give.
func (c *calibrator) examine(ctx context.Context, loader *plugin.Loader, job board.Calibrator) (board.Match, board.Findings, error) {
	if len(c.pictures) == 0 {
		screen, err := loader.OpenDisplay(ctx, loader.Config.RunSeed())
		if err != nil {
			return board.Match{}, board.Findings{}, err
		}
		defer screen.Close()
		return job.FromScreen(ctx, screen)
	}
	pictures, err := c.openPictures()
	if err != nil {
		return board.Match{}, board.Findings{}, err
	}
	if c.labels == "" {
		return job.FromPictures(pictures)
	}
	truth, err := readLabels(c.labels)
	if err != nil {
		return board.Match{}, board.Findings{}, err
	}
	return job.FromLabels(pictures[0], truth)
}

// readLabels reads a file of one position.
func readLabels(path string) (sdk.Position, error) {
	const maxSize = 1 << 20
	text, err := files.ReadText(path, maxSize)
	if err != nil {
		return sdk.Position{}, err
	}
	truth, err := sdk.ParsePosition(string(text))
	if err != nil {
		return truth, problem.New(`it holds a position, as "gridpilot read --json" gives one`, "%s: %v", path, err)
	}
	return truth, nil
}

func (c *calibrator) openPictures() (pictures []*image.RGBA, err error) {
	for _, path := range c.pictures {
		picture, err := display.OpenPicture(path)
		if err != nil {
			return nil, err
		}
		pictures = append(pictures, picture.Image)
	}
	return pictures, nil
}

func (c *calibrator) report(cfg *config.Config, match board.Match, looks string) error {
	layout, kinds, apart := match.Layout, match.Reader.Kinds(), match.Reader.Model().Separation()
	if c.json {
		palette := map[string]string{}
		for _, kind := range kinds {
			palette[kind.Name] = config.Hex(kind.Color)
		}
		return c.console.Object(map[string]any{
			"region": config.RegionOf(layout.Region), "rows": layout.Rows, "cols": layout.Cols, "palette": palette, "looks": looks,
			"doubts": append([]string{}, match.Doubts()...), "unknown": match.Reading.Grid.Count(sdk.Unknown),
			"separation": map[string]any{"grade": apart.Grade, "margin": apart.Margin, "closest": []string{apart.A, apart.B}},
		})
	}
	if match.Reader.Model() == nil { // the game names its cells itself
		c.console.Printf("Found a board of %v.", match.Spot)
		c.console.Printf("Wrote %s. Next: gridpilot run %[1]s", cfg.Name())
		return nil
	}
	c.console.Printf("Found %d kinds on a board of %v.", len(kinds), match.Spot)
	c.console.Board(match.Reading.Grid, match.Reading.Layers, kinds)
	if apart.A != "" {
		c.console.Printf("The separation of the kinds is %s: the closest, %s and %s, differ by %.1f times what one kind may vary.", apart.Grade, apart.A, apart.B, apart.Margin)
	}
	if n := match.Reading.Grid.Count(sdk.Unknown); n > 0 {
		c.console.Printf("Unknown cells: %d. They are played around until you teach them, with --by-hand or --labels.", n)
	}
	c.console.Printf("Wrote %s and %s. Next: gridpilot run %[1]s", cfg.Name(), looks)
	return nil
}

// answer prints a question, and waits for a line. ok is false at the end of the input.
func (c *calibrator) answer(question string) (line string, ok bool) {
	c.console.Errorf("%s ", question)
	read := make(chan error, 1)
	var text string
	go func() {
		var err error
		text, err = c.input.ReadString('\n')
		read <- err
	}()
	select {
	case err := <-read:
		if err != nil {
			c.console.Errorf("\n")
		}
		return strings.ToLower(strings.TrimSpace(text)), err == nil || text != ""
	case <-c.ctx.Done():
		return "", false
	}
}

// Confirm implements [board.Person].
func (c *calibrator) Confirm(question string) (bool, error) {
	line, _ := c.answer(question + " [y/N]")
	return line == "y" || line == "yes", c.ctx.Err()
}

// Choose implements [board.Person].
func (c *calibrator) Choose(spots []board.Match) (int, error) {
	for i, spot := range spots {
		c.console.Errorf("  %d: %v\n", i+1, spot)
	}
	for {
		line, ok := c.answer(fmt.Sprintf("Which of these is the board? [1-%d]", len(spots)))
		if n, err := strconv.Atoi(line); err == nil && n >= 1 && n <= len(spots) {
			return n - 1, nil
		}
		if !ok {
			return 0, errors.Join(c.ctx.Err(), problem.New("--yes takes the first; display.window or board.region narrows the search", "%d boards are in sight, and none was chosen", len(spots)))
		}
	}
}
