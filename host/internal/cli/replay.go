package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/host/internal/record"
	"github.com/gridpilot/gridpilot/host/internal/record/animation"
	"github.com/gridpilot/gridpilot/host/internal/record/replay"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// listedCells is how many cells of one board a person is shown. JSON has them all.
const listedCells = 4

// A replayer is one run of "replay".
type replayer struct {
	*app
	path, gif string
	from, to  int
}

func (a *app) replayCommand() *cobra.Command {
	r := &replayer{app: a}
	cmd := a.withConfig(&cobra.Command{
		Use:   "replay CONFIG RECORDING",
		Short: "Run a config over a recording, and show what it does differently",
		Long: `Reads each still board of a recording with the config's palette, puts each position to its
solver, and lists where the results differ from the recorded ones. It needs no desktop.`,
		Example: `  gridpilot run game.yaml --record=before
  gridpilot replay game.yaml before --set solver=greedy --gif before.gif`,
	}, r.replay)
	cmd.ValidArgsFunction = nil
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 2 {
			return errors.New("replay needs the path of a config and that of a recording")
		}
		r.path = args[1]
		if r.from < 1 || r.to != 0 && r.to < r.from {
			return fmt.Errorf("there are no moves from %d to %d", r.from, r.to)
		}
		return nil
	}
	cmd.Flags().StringVar(&r.gif, "gif", "", "also write the recording to this `FILE` as an animated GIF")
	cmd.Flags().IntVar(&r.from, "from", 1, "start at this `MOVE`")
	cmd.Flags().IntVar(&r.to, "to", 0, "end with this `MOVE`")
	return cmd
}

func (r *replayer) replay(ctx context.Context, loader *plugin.Loader) error {
	if err := checkOutputFlag("--gif", r.gif, "image/gif", loader.Config); err != nil {
		return err
	}
	recording, err := record.Open(r.path)
	if err != nil {
		return err
	}
	entries := recording.Moves(ctx, r.from, r.to)
	summary, err := replay.Run(ctx, loader, recording.Header, entries, r.printDifference)
	if err != nil {
		return err
	}
	if r.gif != "" {
		if err := r.writeGIF(recording.Game, entries); err != nil {
			return err
		}
	}
	if r.json {
		return r.console.Object(summary)
	}
	for _, was := range slices.Sorted(maps.Keys(summary.Renamed)) {
		r.console.Printf("%s is now called %s", was, summary.Renamed[was])
	}
	if end := summary.Ended; end != nil {
		r.console.Printf("The recorded run ended: %s", strings.TrimSuffix(fmt.Sprintf("%s (%s)", end.End, end.Reason), " ()"))
	}
	r.console.Printf("%s: %d of %d boards read differently, and %d of %d positions are played differently",
		summary.Game, summary.ReadDifferences, summary.Boards, summary.PlayDifferences, summary.Positions)
	return nil
}

func (r *replayer) writeGIF(game string, entries iter.Seq2[record.Entry, error]) error {
	var data bytes.Buffer
	result, err := animation.Write(&data, game, entries)
	if errors.Is(err, animation.ErrNoBoard) && r.from > 1 {
		return problem.New("lower --from", "%v from move %d on", err, r.from)
	} else if err != nil {
		return err
	}
	if err := files.Write(r.gif, data.Bytes()); err != nil {
		return err
	}
	r.console.Printf("Wrote %s: %d frames, %d KB.", r.gif, result.Frames, (data.Len()+999)/1000)
	if result.Cut > 0 {
		r.console.Printf("It ends %v into the run, at the limit of %d frames. Choose other moves with --from and --to.", result.Cut.Round(time.Second), animation.MaxFrames)
	}
	return nil
}

func (r *replayer) printDifference(d replay.Difference) error {
	select {
	case <-r.console.Broken():
		return errors.New("standard output is closed")
	default:
	}
	if r.json {
		return r.console.Object(d)
	}
	var text string
	if d.Play != nil {
		text = fmt.Sprintf("played %s, now %s", describeChoice(d.Play.Was), describeChoice(d.Play.Now))
	} else {
		text = describeReading(d.Read)
	}
	r.console.Printf("move %d, at %.1f s: %s", d.Move, d.Seconds, text)
	return nil
}

func describeChoice(c replay.Choice) string {
	if len(c.Cells) == 0 {
		return "nothing (" + c.Solver + ")"
	}
	return fmt.Sprintf("%s (%s, score %.6g)", strings.Trim(fmt.Sprint(c.Cells), "[]"), c.Solver, c.Score)
}

func describeReading(d *replay.Reading) string {
	switch {
	case d.Size != nil:
		return fmt.Sprintf("the board had %d×%d cells, now %d×%d", d.Size.Was[0], d.Size.Was[1], d.Size.Now[0], d.Size.Now[1])
	case d.Refusal != nil && d.Refusal.Now != "":
		return "the board was playable, and now is not: " + d.Refusal.Now
	case d.Refusal != nil:
		return "the board is now playable, and was not: " + d.Refusal.Was
	}
	var cells []string
	for _, c := range d.Cells[:min(len(d.Cells), listedCells)] {
		subject, none := c.Cell.String(), "unknown"
		if c.Layer != "" {
			subject, none = fmt.Sprintf("%s of %v", c.Layer, c.Cell), "none"
		}
		cells = append(cells, fmt.Sprintf("%s was %s, now %s", subject, cmp.Or(c.Was, none), cmp.Or(c.Now, none)))
	}
	if more := len(d.Cells) - listedCells; more > 0 {
		cells = append(cells, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(cells, "; ")
}
