package brain

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/pbrain/wire"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search"
)

// replies runs a script, and returns what the engine says apart from messages.
func replies(t *testing.T, script string) string {
	t.Helper()
	var out strings.Builder
	if err := Serve(search.New(), strings.NewReader(script), &out); err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(`(?m)^MESSAGE .*\n`).ReplaceAllString(out.String(), "")
}

const (
	quick = "INFO max_memory 1|INFO max_depth 2|"
	// In renju, black may not play 7,7 among these stones.
	twoThrees = "5,7,%[1]d|0,0,%[2]d|6,7,%[1]d|0,2,%[2]d|7,5,%[1]d|0,9,%[2]d|7,6,%[1]d|"
)

func TestScripts(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"no banner":           {"END|START 15", ""},
		"about":               {"ABOUT", `name="gridpilot", version=".+"|`},
		"begin":               {"START 20|BEGIN", "OK|10,10|"},
		"empty board":         {"START 15|BOARD|DONE", "OK|7,7|"},
		"turn":                {"START 15|TURN 7,7", `OK|\d+,\d+|`},
		"rectangle":           {"RECTSTART 26,5|BEGIN", "OK|13,2|"},
		"restart":             {"RESTART|START 9|BEGIN|RESTART|BEGIN", "ERROR .*START.*|OK|4,4|OK|4,4|"},
		"take back":           {"START 9|BEGIN|TAKEBACK 4,4|TAKEBACK 4,4|BEGIN", "OK|4,4|OK|ERROR .*4,4|4,4|"},
		"case, spaces, CRLF":  {"start 9\r|\r|  board\r|0, 0, 1\r|1,0,1|2,0,1|3,0,1|done\r", "OK|4,0|"},
		"bad sizes":           {"START 27|START 4|START x|START|BEGIN", "(ERROR unsupported size.*|){4}ERROR .*START.*|"},
		"bad turns":           {"START 9|BEGIN|TURN 4,4|TURN 9,0|TURN -1,0|TURN 3", "OK|4,4|ERROR .*taken|(ERROR .*off the board|){2}ERROR want x,y.*|"},
		"bad board":           {"START 9|BOARD|1,1,3|2,2,1|DONE|BEGIN", "OK|ERROR want .*|4,4|"},
		"unfinished board":    {"START 9|BOARD|1,1,1", "OK|"},
		"finished game":       {"START 9|BOARD|0,0,2|1,0,2|2,0,2|3,0,2|4,0,2|DONE", "OK|ERROR the game is over|"},
		"unknown":             {"HELLO \x1b|INFO folder /tmp|INFO|YXSTOP", `UNKNOWN command "HELLO"|`},
		"long line":           {strings.Repeat("x", 3*wire.MaxLine) + "|START 5", "UNKNOWN .{10,60}|OK|"},
		"unsupported rule":    {"START 9|INFO rule 8|BEGIN|INFO rule 1|BEGIN", "OK|ERROR rule 8 is not supported.*|4,4|"},
		"continuous game":     {"START 9|INFO rule 2|BEGIN", "OK|ERROR rule 2, the continuous game.*|"},
		"Yixin's rectangle":   {"START 26 5|BEGIN", "OK|2,13|"},
		"swap2 opens":         {"START 15|SWAP2BOARD|DONE", `OK|\d+,\d+ \d+,\d+ \d+,\d+|`},
		"swap2 takes black":   {"START 15|SWAP2BOARD|7,7|0,0|7,8|DONE|TURN 14,14", `OK|SWAP|\d+,\d+|`},
		"swap2 takes white":   {"START 15|SWAP2BOARD|0,0|7,7|14,0|7,8|0,14|DONE", `OK|\d+,\d+|`},
		"swap2 with 2 stones": {"START 15|SWAP2BOARD|0,0|7,7|DONE", `OK|ERROR .* not 2|`},
		"no time":             {"START 9|INFO timeout_turn 0|TURN 1,1|INFO timeout_turn 99999|INFO time_left -5|TURN 8,0", `OK|(\d,\d|){2}`},
		"freestyle overline":  {"START 9|BOARD|0,0,1|1,0,1|2,0,1|4,0,1|5,0,1|DONE", "OK|3,0|"},
		"rule outlasts START": {"START 9|INFO rule 1|START 9|BOARD|0,0,1|1,0,1|2,0,1|4,0,1|5,0,1|0,5,2|1,5,2|2,5,2|3,5,2|DONE", "OK|OK|4,5|"},
		"forbidden":           {"START 15|INFO rule 4|YXBOARD|" + fmt.Sprintf(twoThrees, 2, 1) + "DONE|YXSHOWFORBID", `OK|FORBID 0707\.|`},
		"none forbidden":      {"START 15|YXBOARD|" + fmt.Sprintf(twoThrees, 1, 2) + "DONE|YXSHOWFORBID", `OK|FORBID \.|`},
		// The counts make the engine white, which may win with six, although its stones come first.
		"out of move order": {"START 15|INFO rule 4|BOARD|0,0,1|1,0,1|2,0,1|4,0,1|5,0,1|0,5,2|1,5,2|2,5,2|3,5,2|9,9,2|12,3,2|DONE", "OK|3,0|"},
	} {
		t.Run(name, func(t *testing.T) {
			got := replies(t, strings.ReplaceAll(quick+c.script, "|", "\n"))
			if !regexp.MustCompile("^" + strings.ReplaceAll(c.want, "|", "\n") + "$").MatchString(got) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// The lines are those of Yixin-Board's init_engine, set_rule, show_database and show_forbid, and of a
// click on its board, in the order of its main.c.
func TestYixinBoardStartsUpAndGetsAMove(t *testing.T) {
	const startUp = "info show_detail 1|yxshowinfo|START 15 15|INFO max_node 10000|INFO timeout_match 100000000|" +
		"INFO time_left 100000000|INFO timeout_turn 2000000|INFO max_depth 225|INFO time_increment 0|INFO caution_factor 1|" +
		"INFO thread_num 1|INFO hash_size 524288|INFO pondering 0|INFO vcthread 0|INFO rule 2|yxquerydatabaseall|done|"
	script := startUp + "start 15 15|yxboard|" + fmt.Sprintf(twoThrees, 2, 1) + "done|yxshowforbid|" +
		"yxquerydatabaseall|7,7|done|INFO time_left 2000000|yxhashclear|start 15 15|board|7,7,2|done|yxblockreset|"
	if got := replies(t, strings.ReplaceAll(script, "|", "\n")); !regexp.MustCompile(`^OK\nOK\nFORBID 0707\.\nOK\n\d+,\d+\n$`).MatchString(got) {
		t.Errorf("got %q", got)
	}
	l := limits{turn: time.Hour, yixin: true}
	l.set("timeout_match 160000")
	l.set("time_left 16000")
	if l.newGame(); l.moveTime() != time.Second {
		t.Errorf("START gave the clock back: a move takes %v", l.moveTime())
	}
}

func TestStopEndsALongSearch(t *testing.T) {
	commands, toEngine := io.Pipe()
	fromEngine, out := io.Pipe()
	go func() { out.CloseWithError(Serve(search.New(), commands, out)) }()
	lines := bufio.NewScanner(fromEngine)
	await := func(pattern string) {
		for re := regexp.MustCompile(pattern); !re.MatchString(lines.Text()); {
			if !lines.Scan() {
				t.Fatalf("no line matches %s", pattern)
			}
		}
	}
	fmt.Fprint(toEngine, "START 15\nINFO timeout_turn 86400000\nINFO max_memory 30000000\nINFO thread_num 2\nTURN 1,1\n")
	await("^MESSAGE depth")
	fmt.Fprint(toEngine, "YXSTOP\n")
	await(`^\d+,\d+$`)
	fmt.Fprint(toEngine, "TURN 14,14\n")
	await("^MESSAGE depth")
	fmt.Fprint(toEngine, "END\n")
	if _, err := io.Copy(io.Discard, fromEngine); err != nil {
		t.Fatal(err)
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		info            string
		time            time.Duration
		memory, threads int
	}{
		{"", 5 * time.Second, 128, 1},
		{"timeout_turn 200,max_memory 0", 200 * time.Millisecond, 32, 1},
		{"timeout_turn 30000,timeout_match 160000,max_memory 83886080", 10 * time.Second, 57, 1},
		{"timeout_match 0,time_left 0,thread_num 4", 5 * time.Second, 512, 4},
		{"timeout_match 1000,time_left -20,thread_num 999,max_memory 33554432", 0, 6, 2},
	} {
		i, engine := limits{turn: defaultTurn}, search.New()
		for text := range strings.SplitSeq(c.info, ",") {
			i.set(text)
		}
		i.apply(engine)
		if i.moveTime() != c.time || engine.Memory != c.memory || engine.Threads != c.threads {
			t.Errorf("%s: %v, %d MiB and %d threads", c.info, i.moveTime(), engine.Memory, engine.Threads)
		}
	}
}

func FuzzServe(f *testing.F) {
	f.Add("START 5\nINFO rule 4\nBOARD\n1,1,1\n2,2,2\nDONE\nTAKEBACK 1,1\nTURN 0,0\nYXSHOWFORBID")
	f.Add("RECTSTART 5,6\nBEGIN\nBEGIN\nRESTART\nINFO max_node 1\nTURN 4,5")
	f.Fuzz(func(t *testing.T, script string) {
		if regexp.MustCompile("(?i)memory|depth").MatchString(script) {
			t.Skip("it could lift the limits that keep this quick")
		}
		reply := regexp.MustCompile(`^(OK|SWAP|(\d+,\d+ ?)+|(ERROR|UNKNOWN|FORBID) [ -~]+|name=.*)\n$`)
		for line := range strings.Lines(replies(t, strings.ReplaceAll(quick, "|", "\n")+script)) {
			if !reply.MatchString(line) {
				t.Errorf("%q is no reply of the protocol", line)
			}
		}
	})
}
