package pbrain

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/pbrain/wire"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/swap2"
	"github.com/gridpilot/gridpilot/sdk"
)

// TestMain lets the test binary stand in for an engine: "engine LOG ANSWER...".
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "engine" {
		fakeEngine(os.Args[2], os.Args[3:])
		return
	}
	os.Exit(m.Run())
}

// fakeEngine logs what it is sent, and gives its answers in turn when asked for a move.
func fakeEngine(log string, answers []string) {
	fmt.Print("a banner\r\n")
	var heard []byte
	deaf := false // like some real engines, it drops the line after its move
	lines := bufio.NewScanner(os.Stdin)
	lines.Split(func(data []byte, _ bool) (int, []byte, error) { // like some real engines, it needs CRLF
		if line, _, ok := bytes.Cut(data, []byte("\r\n")); ok {
			return len(line) + 2, line, nil
		}
		return 0, nil, nil
	})
	for lines.Scan() {
		if deaf {
			deaf = false
			continue
		}
		if lines.Text() != "ABOUT" {
			heard = append(heard, lines.Text()+"|"...)
		}
		if os.WriteFile(log, heard, 0o600) != nil {
			return
		}
		switch word, _, _ := strings.Cut(lines.Text(), " "); word {
		case "ABOUT":
			fmt.Print("name=\"fake\"\r\n")
		case "START":
			fmt.Print("OK\r\n")
		case "RECTSTART":
			fmt.Print("ERROR only squares\r\n")
		case "BEGIN", "TURN", "DONE", "PLAY":
			if answers[0] == "crash" {
				fmt.Fprintln(os.Stderr, "out of \x1b[31mluck")
				os.Exit(3)
			}
			fmt.Print("MESSAGE \xff\x00\n\x03 4,4 \nDEBUG ", strings.Repeat(" ", wire.MaxLine-6), "3,3\n", answers[0], "\r")
			answers, deaf = answers[1:], !strings.HasPrefix(answers[0], "SUGGEST")
		}
	}
}

func fake(t *testing.T, answers ...string) (s *Solver, heard func() string) {
	t.Helper()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	log := filepath.Join(t.TempDir(), "log")
	s = &Solver{Engine: sdk.Path(program), Args: append([]string{"engine", log}, answers...), Patience: testrig.Patience}
	t.Cleanup(func() { s.Close() })
	return s, func() string {
		text, _ := os.ReadFile(log)
		return string(text)
	}
}

const emptyRows = "\n.....\n.....\n.....\n....."

func ask(ctx context.Context, s *Solver, position string) (string, error) {
	pos, err := sdk.ParsePosition(position + emptyRows)
	if err != nil {
		return "", err
	}
	moves, err := s.Solve(ctx, pos, sdk.Budget{Time: 50 * time.Millisecond})
	if err != nil {
		return "", err
	}
	return moves[0].Cells[0].String(), nil
}

func TestConversation(t *testing.T) {
	s, heard := fake(t, "0,0", "2,0", "1, 0")
	s.Reserve, s.Info = 20*time.Millisecond, map[string]int64{"thread_num": 2}
	for _, step := range [][2]string{{".....", "0,0"}, {"XO...", "2,0"}, {"rule: renju\nhistory: 4,0 2,0 0,0\nX.O.X", "1,0"}} {
		if got, err := ask(t.Context(), s, step[0]); err != nil || got != step[1] {
			t.Fatalf("got %s and %v, want %s", got, err, step[1])
		}
	}
	const game, clock = "INFO timeout_match 0|INFO thread_num 2|", "INFO timeout_turn 70|INFO time_left 2147483647|"
	want := "START 5|INFO rule 0|" + game + clock + "BEGIN|" + clock + "TURN 1,0|" +
		"START 5|INFO rule 4|" + game + clock + "BOARD|4,0,2|2,0,1|0,0,2|DONE|"
	if got := heard(); got != want {
		t.Errorf("the engine heard\n%s, want\n%s", got, want)
	}
}

func TestASuggestedMoveIsPlayed(t *testing.T) {
	s, heard := fake(t, "SUGGEST 2,2", "2,2")
	if got, err := ask(t.Context(), s, "....."); err != nil || got != "2,2" || !strings.HasSuffix(heard(), "BEGIN|PLAY 2,2|") {
		t.Errorf("got %s and %v after %s", got, err, heard())
	}
}

func TestSwap2(t *testing.T) {
	const three = "history: 2,0 1,0 0,0\nXOX.."
	for _, c := range []struct{ board, answer, request, want string }{
		{".....", "1,1 2,2 3, 3", "SWAP2BOARD|DONE|", "[1,1 2,2 3,3]"},
		{three, "SWAP", "SWAP2BOARD|2,0|1,0|0,0|DONE|", "[]"},
		{three, "4,4 3,3", "DONE|", "[4,4 3,3]"},
		{three, "UNKNOWN command", "BOARD|2,0,2|1,0,1|0,0,2|DONE|", "[4,0]"},
		{".....", "SWAP", "DONE|", "0 stones cannot follow 0"},
		{three, "4,4 4,4", "DONE|", "taken"},
	} {
		s, heard := fake(t, c.answer, "4,0")
		pos, _ := sdk.ParsePosition("opening: swap2\n" + c.board + emptyRows)
		moves, err := s.Solve(t.Context(), pos, sdk.Budget{})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(swap2.Stones(moves[0]))
		}
		if !strings.Contains(got, c.want) || !strings.HasSuffix(heard(), c.request) {
			t.Errorf("%s: got %s after %s", c.answer, got, heard())
		}
	}
}

func TestFaults(t *testing.T) {
	for answer, want := range map[string]string{
		"crash":          `ended (exit status 3) before it answered BOARD; its last line was "out of \x1b[31mluck"`,
		"thinking":       "did not answer BOARD within 60ms",
		"0,0":            "illegal move 0,0: the point is taken",
		"-1,7":           "illegal move -1,7: the point is off the board",
		"ERROR no renju": `refused BOARD: "ERROR no renju"`,
	} {
		s, _ := fake(t, answer)
		if answer == "thinking" {
			s.Patience = 10 * time.Millisecond
		}
		if _, err := ask(t.Context(), s, "X...."); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "engine pbrain.test") {
			t.Errorf("%s: got %v, want %s", answer, err, want)
		}
		s.Args[2], s.Patience = "1,1", testrig.Patience
		if got, err := ask(t.Context(), s, "X...."); err != nil || got != "1,1" {
			t.Errorf("after %s, a new engine gives %s and %v", answer, got, err)
		}
	}
}

func TestRefusedBoard(t *testing.T) {
	s, _ := fake(t)
	if _, err := ask(t.Context(), s, ".....\n....."); err == nil || !strings.Contains(err.Error(), "RECTSTART 5,6") {
		t.Errorf("got %v", err)
	}
}

func TestStopsWaitingWhenTold(t *testing.T) {
	s, _ := fake(t, "thinking")
	ctx, stop := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer stop()
	if _, err := ask(ctx, s, "....."); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestBadSettings(t *testing.T) {
	program, _ := fake(t)
	for section, want := range map[string]string{
		"{}":              "no engine",
		"engine: nothing": "cannot run",
		"engine: .":       "cannot run",
		fmt.Sprintf("{engine: '%s', info: {a b: 1}}", program.Engine): `"a b"`,
	} {
		if err := sdk.DecodeSettings(New(), section, t.TempDir()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", section, err, want)
		}
	}
}
