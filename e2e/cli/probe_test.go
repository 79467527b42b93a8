package cli_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"os"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// probeMain is a plugin whose game and solver do whatever their settings say.
func probeMain() {
	fmt.Print("printed before Serve")
	sdk.Serve(
		sdk.Game{Name: "probe", Looks: sdk.Looks{MinSide: 3, MaxSide: 20, MinKinds: 3, MaxKinds: 16}, New: func() sdk.Player { return &probeGame{} }},
		sdk.Solver{Game: "match3", Name: "probe", Time: time.Millisecond, New: func() sdk.Engine { return &probeSolver{} }},
	)
}

type probeSolver struct {
	Fault string `yaml:"fault" enum:"panic,exit,hang,illegal,error,nan"`
	Score int    `yaml:"score" max:"100"`
}

func (s *probeSolver) Solve(_ context.Context, pos sdk.Position, budget sdk.Budget) ([]sdk.Move, error) {
	slog.Info("solving", "pid", os.Getpid())
	swap := rules.Swaps(pos.Grid)[0]
	move := sdk.Move{Cells: []sdk.Cell{swap.A, swap.B}, Score: float64(s.Score), Terms: map[string]float64{"ms": float64(budget.Time.Milliseconds())}}
	switch s.Fault {
	case "panic":
		panic("the solver's own words")
	case "exit":
		fmt.Fprintln(os.Stderr, "last words")
		os.Exit(3)
	case "hang":
		fmt.Println("going to sleep")
		time.Sleep(time.Hour)
	case "illegal":
		move.Cells = []sdk.Cell{{X: 0, Y: 0}, {X: 2, Y: 2}}
	case "error":
		return nil, &sdk.Error{Message: "out of ideas", Hint: "try another"}
	case "nan":
		move.Score = math.NaN()
	}
	return []sdk.Move{move}, nil
}

type probeGame struct {
	Do string `yaml:"do" enum:"echo,idle,panic,shout,outside,capture"`
}

func (g *probeGame) Plan() sdk.Plan { return sdk.Plan{Screen: g.Do == "outside" || g.Do == "capture"} }

func (g *probeGame) Run(ctx context.Context, host sdk.Host) (sdk.Outcome, error) {
	switch g.Do {
	case "echo":
		return sdk.Outcome{}, echoOnce(ctx, host)
	case "idle":
		setup, err := host.Setup(ctx)
		err = errors.Join(err, host.Count(ctx, sdk.Tally{Moves: 1, Details: map[string]any{"lives": setup.Restarts + 1, "moves": "mine"}}))
		err = errors.Join(err, host.Say(ctx, fmt.Sprintf("life %d is process %d, after %s", setup.Restarts+1, os.Getpid(), setup.Details)))
		<-ctx.Done()
		return sdk.Outcome{}, errors.Join(err, host.Say(ctx, "goodbye"))
	case "panic":
		panic("the game's own words")
	case "shout":
		slog.Warn("a warning", "colour", "\x1b[31m")
		slog.Debug("a detail")
		return sdk.Outcome{Reason: "said \x1b[2J"}, host.Say(ctx, "\x1b]0;title\a")
	case "outside":
		if _, err := host.Await(ctx, sdk.Wait{}); err != nil {
			return sdk.Outcome{}, err
		}
		return sdk.Outcome{}, host.Act(ctx, sdk.Gesture{Cells: []sdk.Cell{{X: 8, Y: 0}}})
	}
	picture, err := host.Capture(ctx)
	if err != nil {
		return sdk.Outcome{}, err
	}
	return sdk.Outcome{Reason: fmt.Sprint("captured ", picture.Rect.Size())}, nil
}

// echoOnce returns the instant that it has closed the connection, so its last bytes must be flushed.
func echoOnce(ctx context.Context, host sdk.Host) error {
	ln, err := host.Listen(ctx, ":0")
	if err != nil {
		return err
	}
	if err := host.Say(ctx, "listening on "+ln.Addr().String()); err != nil {
		return err
	}
	conn, err := ln.Accept()
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = io.Copy(conn, conn)
	return err
}

// brokenMain is a binary that is no usable plugin.
func brokenMain() {
	fmt.Fprintln(os.Stderr, "about to misbehave")
	switch os.Args[1] {
	case "version":
		fmt.Println("1|99|unix|/nowhere|grpc|")
		time.Sleep(time.Hour)
	case "hang":
		time.Sleep(time.Hour)
	}
	os.Exit(7)
}

// lineSolverMain answers each position with its argument, and copies the position to stderr.
func lineSolverMain() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if lines.Text() != "" {
			fmt.Fprintln(os.Stderr, "heard", lines.Text())
		} else if answer := strings.Join(os.Args[1:], " "); answer == "exit" {
			os.Exit(4)
		} else {
			fmt.Println(answer)
		}
	}
}
