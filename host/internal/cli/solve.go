package cli

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/settings"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/files"
)

const (
	// maxPosition bounds the text of one position, in bytes.
	maxPosition = 1 << 20
	// listedMoves is how many moves a person is shown. JSON has them all.
	listedMoves = 10
)

func (a *app) solveCommand() *cobra.Command {
	return a.withConfig(&cobra.Command{
		Use:   "solve CONFIG",
		Short: "Answer positions from standard input",
		Long: `Answers each position on standard input as soon as it is complete. A position is optional
"key: value" lines (time, side, rule), one line a row with one character a cell, and an empty line.`,
		Example: `  printf 'ABA\nCAB\nBCC\n\n' | gridpilot solve game.yaml`,
	}, a.solve)
}

func (a *app) solve(ctx context.Context, loader *plugin.Loader) error {
	game, err := loader.OpenGame(ctx)
	if err != nil {
		return err
	}
	defer game.Kill()
	seed := loader.Config.RunSeed()
	solver, err := loader.OpenSolver(ctx, game, settings.Choice{}, sdk.Forfeit, seed)
	if err != nil {
		return err
	}
	defer func() {
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		solver.Close(closing)
	}()

	var readouts []string
	if !loader.Game.Looks.Faces { // otherwise "read" prints the game's own position
		readouts = loader.Config.ReadoutRegions().Names()
	}
	for blocks := readBlocks(ctx, os.Stdin); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-a.console.Broken():
			return nil
		case b, ok := <-blocks:
			if !ok {
				return nil
			}
			pos, budget, err := b.parse(readouts)
			if err == nil {
				pos, err = a.prepare(ctx, game, pos, readouts)
			}
			if err != nil {
				return fmt.Errorf("the position at line %d: %w", b.line, err)
			}
			budget.Seed = plugin.Seed(seed, pos)
			answer, err := solver.Solve(ctx, pos, budget)
			if err != nil {
				return err
			}
			if err := a.printMoves(answer.Moves); err != nil {
				return err
			}
		}
	}
}

// A block is the text of one position, or why there is no more.
type block struct {
	text string
	line int
	err  error
}

// readBlocks sends each position as soon as the empty line after it has been read.
func readBlocks(ctx context.Context, input io.Reader) <-chan block {
	blocks := make(chan block)
	go func() {
		defer close(blocks)
		var text strings.Builder
		first, n := 0, 1
		send := func(err error) {
			if text.Len() > 0 || err != nil {
				select {
				case blocks <- block{text.String(), first, err}:
				case <-ctx.Done():
				}
			}
			text.Reset()
		}
		lines := bufio.NewScanner(files.Text(input))
		lines.Buffer(nil, maxPosition)
		lines.Split(splitLines())
		for ; text.Len() <= maxPosition && lines.Scan(); n++ {
			if text.Len() == 0 {
				first = n
			}
			if line := strings.TrimSpace(lines.Text()); line == "" {
				send(nil)
			} else {
				text.WriteString(line + "\n")
			}
		}
		var err error
		if lines.Err() != nil || text.Len() > maxPosition {
			first, err = n, fmt.Errorf("it cannot be read, or is over the limit of %d KiB", maxPosition>>10)
		}
		send(err)
	}()
	return blocks
}

// splitLines splits at LF, CR LF or CR, without waiting for what follows a CR.
func splitLines() bufio.SplitFunc {
	afterCR := false
	return func(data []byte, atEOF bool) (int, []byte, error) {
		start := 0
		if afterCR && bytes.HasPrefix(data, []byte("\n")) {
			start = 1
		}
		length := bytes.IndexAny(data[start:], "\r\n")
		if length < 0 && atEOF && len(data) > start {
			return len(data), data[start:], nil
		} else if length < 0 {
			return 0, nil, nil
		}
		afterCR = data[start+length] == '\r'
		return start + length + 1, data[start : start+length], nil
	}
}

// readoutValue matches what [sdk.Readout.String] gives.
var readoutValue = regexp.MustCompile(`^-?\d+(/-?\d+)?$`)

// readoutsIn returns those of the config's readouts that a position has a number for.
func readoutsIn(pos sdk.Position, readouts []string) []string {
	return slices.DeleteFunc(slices.Clone(readouts), func(name string) bool { return !readoutValue.MatchString(pos.Options[name]) })
}

// parse returns the position, and the budget that its key "time" gives. With no unit, that key may
// be one of the config's readouts instead.
func (b block) parse(readouts []string) (pos sdk.Position, budget sdk.Budget, err error) {
	if b.err != nil {
		return pos, budget, b.err
	}
	if pos, err = sdk.ParsePosition(b.text); err != nil {
		return pos, budget, err
	}
	if text, ok := pos.Options["time"]; ok {
		isReadout := slices.Contains(readoutsIn(pos, readouts), "time")
		delete(pos.Options, "time")
		if isReadout {
			return pos, budget, nil
		}
		if budget.Time, err = time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", ""))); err != nil || budget.Time <= 0 {
			return pos, budget, problem.New("write time: 500ms", "time: %.40q is not a duration with a unit, above zero", text)
		}
	}
	return pos, budget, nil
}

// prepare has the game check a position. "read" prints each of the config's readouts as a key, which
// the game may not take, or may use for something else. Such a readout is left out with a warning.
func (a *app) prepare(ctx context.Context, game *plugin.Game, pos sdk.Position, readouts []string) (sdk.Position, error) {
	prepared, refusal := game.Prepare(ctx, pos)
	if readouts = readoutsIn(pos, readouts); refusal == nil || len(readouts) == 0 {
		return prepared, refusal
	}
	given := pos.Options
	pos.Options = maps.Clone(given)
	for _, name := range readouts {
		delete(pos.Options, name)
	}
	prepared, err := game.Prepare(ctx, pos)
	if err != nil {
		return prepared, refusal
	}
	for _, name := range readouts {
		pos.Options[name] = given[name]
		if with, err := game.Prepare(ctx, pos); err == nil {
			prepared = with
		} else {
			delete(pos.Options, name)
			a.log.Warn("the readout " + name + " is left out of the position: " + err.Error())
		}
	}
	return prepared, nil
}

func (a *app) printMoves(moves []sdk.Move) error {
	if a.json {
		for i := range moves {
			if moves[i].Terms == nil {
				moves[i].Terms = map[string]float64{}
			}
		}
		return a.console.Object(map[string]any{"moves": append([]sdk.Move{}, moves...)})
	}
	var text strings.Builder
	cells := func(list []sdk.Cell) string { return strings.Trim(fmt.Sprint(list), "[]") }
	for _, move := range moves[:min(len(moves), listedMoves)] {
		fmt.Fprintf(&text, "%-11s score %-8.8g", cells(move.Cells), move.Score)
		for _, name := range slices.Sorted(maps.Keys(move.Terms)) {
			fmt.Fprintf(&text, " %s=%.8g", name, move.Terms[name])
		}
		if len(move.Line) > 0 {
			text.WriteString(" line: " + cells(move.Line))
		}
		text.WriteString("\n")
	}
	if len(moves) == 0 {
		text.WriteString("no move\n")
	} else if more := len(moves) - listedMoves; more > 0 {
		fmt.Fprintf(&text, "and %d more, which --json lists\n", more)
	}
	a.console.Printf("%s", text.String())
	return nil
}
