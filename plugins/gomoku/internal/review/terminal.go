package review

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/autosave"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/report"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// OpenEngine opens the search solver at its top level, as only its scores are chances. It has the
// settings of the config's own solver, if that is the same.
func OpenEngine(ctx context.Context, host sdk.Host, ownSolver string) (sdk.SolverClient, error) {
	section, levels := sdk.UseSolver(search.Part.Name), search.Levels()
	if ownSolver == search.Part.Name {
		section = sdk.SolverSection{}
	}
	return host.OpenSolver(ctx, section.With("level", levels[len(levels)-1]), sdk.Forfeit)
}

// details is the share of mode review in the run's summary.
type details struct {
	report.Details
	Review *Review `json:"review,omitempty"`
}

// InTerminal reviews a game with the time of the config's solver for each position. It prints the
// result, and saves the game with it as a new autosave.
func InTerminal(ctx context.Context, host sdk.Host, m match.Match, store autosave.Store) (sdk.Outcome, error) {
	if err := host.Count(ctx, sdk.Tally{Details: report.NewDetails(nil, "")}); err != nil {
		return sdk.Outcome{}, err
	}
	own, err := host.OpenSolver(ctx, sdk.SolverSection{}, sdk.Forfeit)
	if err != nil {
		return sdk.Outcome{}, err
	}
	info := own.Info()
	_ = own.Close() // the host ends what does not close
	engine, err := OpenEngine(ctx, host, info.Name)
	if err != nil {
		return sdk.Outcome{}, err
	}
	r, err := Run(ctx, engine, m, info.Time, func(done, total int) {
		_ = host.Show(ctx, sdk.View{Status: "reviewing", Done: done, Total: total}) // if the run has ended, so will the search
	})
	if err != nil {
		return sdk.Outcome{}, err
	}
	m.Notes, m.Opened, m.Attended, m.Spec.Mode = r.Annotate(m.Notes, m.Game), true, false, match.Review
	save := store.New(m.Spec)
	defer save.Release()
	save.Write(m)
	text := r.table(m.Game)
	if save.Saved() {
		text += "the game with the better lines is in " + save.File()
	}
	if err := host.Say(ctx, strings.TrimRight(text, "\n")); err != nil {
		return sdk.Outcome{}, err
	}
	return sdk.Outcome{Reason: r.verdict(m.Game)}, host.Count(ctx, sdk.Tally{Details: details{report.NewDetails(nil, save.Folder()), &r}})
}

// barWidth is the width of the graph, in characters.
const barWidth = 20

// table lists each move with black's chance after it, and the better line where there is one.
func (r Review) table(game *rules.Game) string {
	var text strings.Builder
	table, moves := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0), game.Moves()
	fmt.Fprintln(table, "move\t\t\tblack's chance\tbetter")
	for ply := r.From; ply < len(moves); ply++ {
		var better []string
		for _, c := range r.Positions[ply-r.From].Better {
			better = append(better, rules.PointName(c, game.Size()))
		}
		if ply+1 == r.Decisive {
			better = append(better, " <- decisive")
		}
		chance := r.Chance(rules.Black, ply+1)
		bar := int(chance*barWidth + 0.5)
		fmt.Fprintf(table, "%4d\t%v\t%s\t%3.0f%% %s%s\t%s\n", ply+1, rules.SideAt(ply), record.MoveName(moves[ply], game.Size()),
			100*chance, strings.Repeat("#", bar), strings.Repeat(".", barWidth-bar), strings.Join(better, " "))
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return text.String()
}

// verdict names the decisive move in one line.
func (r Review) verdict(game *rules.Game) string {
	if r.Decisive == 0 {
		return "no one move decided the game"
	}
	ply, what := r.Decisive-1, "lost the game"
	if game.Result().Winner == rules.None {
		what = "was the worst mistake"
	}
	return fmt.Sprintf("move %d, %v's %s, %s; %s was better", r.Decisive, rules.SideAt(ply), record.MoveName(game.Moves()[ply], game.Size()),
		what, rules.PointName(r.Positions[ply-r.From].Better[0], game.Size()))
}
