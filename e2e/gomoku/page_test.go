package gomoku_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/browser"
	"github.com/gridpilot/gridpilot/sdk"
)

func TestTwoPeopleByMouseAndKeys(t *testing.T) {
	t.Parallel()
	run := newUser(t).run("solver: classic\ngomoku: {opponent: human, games: 5}")
	b := openBoard(t, run, browser.Options{})
	frame := b.frame()

	b.play("e5 e6 f5 f6")
	saved := []string{b.save("sgf"), b.save("psq")}
	b.Click("#numbers")
	b.Do(chromedp.Reload())
	b.stones(4)
	b.Until(`document.querySelectorAll("#marks .number").length === 4`)

	b.Click("#undo")
	b.stones(3)
	b.Click("#redo")
	b.stones(4)
	b.Click("#first")
	b.stones(0)
	b.Click("#forward")
	b.Expect("#status", "Looking back at move 1")
	b.Click("#next")
	b.Expect("#ply", "1 / 1")

	b.paste("h8 i9 h8")
	b.Expect("#open-dialog .problem", "move 3 (h8): the point is taken")
	b.submit("#open-dialog .cancel")
	b.stones(1)
	for _, text := range saved {
		b.newGame(map[string]string{"size": "9"})
		b.stones(0)
		b.openFile(text)
		b.stones(4)
	}
	b.play("g5 g6 d5 d6 c5")
	b.Expect("#status", "Black wins")
	if b.Count(".five") != 5 || b.frame() != frame {
		t.Errorf("the board moved from %s to %s, or shows no winning line", frame, b.frame())
	}
	b.Screenshot("won")

	b.Do(chromedp.MouseEvent("mouseMoved", 1, 1))
	arrows, letters := []string{kb.ArrowUp, kb.ArrowLeft, kb.ArrowDown, kb.ArrowRight}, []string{"w", "a", "s", "d"}
	cursor := sdk.Cell{X: 7, Y: 7}
	for _, set := range []struct {
		moves []string
		place string
	}{{arrows, kb.Enter}, {arrows, kb.Control}, {letters, " "}} {
		b.Click("#next")
		b.stones(0)
		for i, c := range points(t, blackWins, 15) {
			for way, n := range []int{cursor.Y - c.Y, cursor.X - c.X, c.Y - cursor.Y, c.X - cursor.X} {
				b.Keys(strings.Repeat(set.moves[way], max(n, 0)))
			}
			cursor = c
			if b.Count("#cursor ."+[]string{"black", "white"}[i%2]) != 1 {
				t.Errorf("the crosshair has the wrong colour at move %d", i+1)
			}
			b.Keys(set.place)
			b.stones(i + 1)
		}
	}

	b.Click("#next")
	b.stones(0)
	b.Click("#keyboard")
	b.Keys(kb.ArrowUp + kb.Enter)
	b.play("a1")
	b.confirm("#resign")
	b.Expect("#remark", "gridpilot has ended")
	s := finish(t, run, 0, "finished")
	for i, g := range s.Games {
		want := points(t, blackWins, 15)
		if i == 4 {
			want = points(t, "a1", 15)
		}
		if g.Result != "black" || !slices.Equal(g.Moves, want) {
			t.Errorf("game %d is %+v", i+1, g)
		}
	}
}

func TestAgainstTheComputerOnAPhone(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	start := func() *testrig.Process {
		return u.runFile(shipped("gomoku.yaml"), "--set", "delays.think=0s", "--set", "solver.time=100ms")
	}
	run := start()
	b := openBoard(t, run, browser.Options{Width: 390, Height: 844, Phone: true, Language: "zh-TW"})
	frame := b.frame()
	b.Expect("#status", "輪到你了")
	b.newGame(map[string]string{"rule": "renju", "opponent": "search hard"})
	b.Expect("#seat-white", "困難")

	b.paste("f8 a1 g8 a3 h6 a5 h7 a7")
	b.stones(8)
	b.press("h8")
	b.Expect("#problem", "禁手")
	b.Click("#hint")
	b.Expect("#remark", "建議")
	b.Click("#heatmap")
	b.Until(`document.querySelectorAll("#heat rect").length > 20 && document.querySelectorAll(".forbidden").length === 1`)
	b.Screenshot("phone")
	b.Click("#heatmap")
	b.press("o15")
	b.stones(10)
	b.Click("#back")
	b.Click("#back")
	b.Until(`document.querySelector("#ply").textContent === "8 / 10" && document.querySelectorAll(".forbidden").length === 1`)
	b.Click("#undo")
	b.Until(`!document.querySelector("#redo").disabled`) // the board showed eight stones already
	b.stones(8)
	if b.frame() != frame {
		t.Errorf("the board moved from %s to %s", frame, b.frame())
	}

	run.Kill()
	b.Expect("#problem", "沒有回應")
	run = start()
	b.follow(run)
	b.Expect("#remark", "8 手")
	b.Click("#next")
	b.stones(8)

	b.paste("f8 a1 g8 a3 h8 a5")
	b.stones(6)
	b.Click("#hint")
	b.Expect("#remark", "2 手內必勝")
	b.paste("a1 f8 a3 g8 a5 h8 a7 i8")
	b.stones(8)
	b.press("a9")
	b.Expect("#status", "白方獲勝")
	b.Expect("#remark", "search: ")
	b.Screenshot("phone-lost")
	b.fitsItsWidth()
	b.confirm("#quit")
	if s := finish(t, run, 0, "stopped"); len(s.Games) != 1 || s.Games[0].Result != "white" || s.Games[0].Side != "black" {
		t.Errorf("the games are %+v", s.Games)
	}
}

func TestTwoPagesOverTCP(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := u.run("solver: classic")
	host := openBoard(t, server, browser.Options{Dark: true})
	host.newGame(map[string]string{"mode": "server", "port": "0", "size": "9", "secret": "開門 please"})
	host.Expect("#link", "They connect to")
	address := server.Expect(`connects to ([\d.:]+)`)[1]

	client := u.run("solver: classic")
	guest := openBoard(t, client, browser.Options{Language: "zh-HK"})
	guest.newGame(map[string]string{"mode": "client", "address": address, "secret": "wrong"})
	guest.Expect("#link", "the secret is missing or wrong")
	guest.newGame(map[string]string{"mode": "client", "address": address, "secret": "開門 please"})
	guest.Expect("#link", "已連線")

	for i, name := range strings.Fields(blackWins) {
		if i == 4 {
			client.Kill()
			host.Expect("#link", "Link lost")
			host.Screenshot("link-down")
			client = u.runFile(shipped("gomoku-client.yaml"), "--set", "gomoku.address="+address, "--set", "gomoku.secret=開門 please")
			guest.follow(client)
			guest.Expect("#link", "已連線")
		}
		mover := []board{host, guest}[i%2]
		mover.stones(i)
		mover.play(name)
	}
	host.Expect("#status", "You win")
	host.Click("#next")
	guest.Expect("#next", "接受")
	guest.Screenshot("rematch")
	guest.Click("#next")
	guest.Expect("#status", "輪到你了")
	guest.play("e5")
	guest.confirm("#resign")
	host.Expect("#status", "You win by resignation")
	host.Click("#quit")
	host.Expect("#ask-text", "also ends the match")
	host.Click("#ask-yes")
	guest.Expect("#link", "已結束")

	s, c := finish(t, server, 0, "stopped"), finish(t, client, 0, "finished")
	for _, games := range [][]played{s.Games, c.Games} {
		if len(games) != 2 || !slices.Equal(games[0].Moves, points(t, blackWins, 9)) || games[1].Result != "white" {
			t.Errorf("the games are %+v", games)
		}
	}
}

func TestThePageIsClosedToOthers(t *testing.T) {
	run := newUser(t).run("solver: classic")
	page := pageAddress(run)
	root := page[:strings.LastIndexByte(strings.TrimSuffix(page, "/"), '/')+1]
	for _, tt := range []struct {
		url, host, origin string
		want              int
	}{
		{root + "quit", "", "", http.StatusForbidden},
		{page + "quit", "games.example", "", http.StatusForbidden},
		{page + "quit", "", "http://games.example", http.StatusForbidden},
		{page + "redo", "", "", http.StatusBadRequest},
	} {
		req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, tt.url, strings.NewReader("{}"))
		req.Host = tt.host
		req.Header.Set("Origin", tt.origin)
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		resp.Body.Close()
		if resp.StatusCode != tt.want {
			t.Errorf("%+v: got %s", tt, resp.Status)
		}
	}
}
