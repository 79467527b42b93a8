package gomoku_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/browser"
)

// blunder is a game in which white stands well, until move 8 leaves a four unanswered.
const blunder = "a1 h8 a2 h9 a3 j11 a4 o1 a5"

var phone = browser.Options{Width: 390, Height: 844, Phone: true}

// A pair is the shipped server and client, each with a user and a page. The client's is a phone's.
type pair struct {
	runs        [2]*testrig.Process
	start       func(end int) *testrig.Process
	host, guest board
}

const serverEnd, clientEnd = 0, 1

func newPair(t *testing.T, language string, serverArgs ...string) *pair {
	users, address := [2]user{newUser(t), newUser(t)}, []string{"--set", "gomoku.address=" + freeAddress(t)}
	p := &pair{start: func(end int) *testrig.Process {
		if end == clientEnd {
			return users[end].runFile(shipped("gomoku-client.yaml"), address...)
		}
		return users[end].runFile(shipped("gomoku-server.yaml"), slices.Concat(address, serverArgs)...)
	}}
	p.runs = [2]*testrig.Process{p.start(serverEnd), p.start(clientEnd)}
	p.host = openBoard(t, p.runs[serverEnd], browser.Options{Language: language})
	p.guest = board{p.host.Tab(t, pageAddress(p.runs[clientEnd]), phone), t, true}
	p.linked()
	return p
}

func (p *pair) linked() {
	for _, b := range []board{p.host, p.guest} {
		b.Until(`document.querySelector("#link").dataset.phase === "up"`)
	}
}

// revive starts an end that has been killed, and opens its new page.
func (p *pair) revive(end int) {
	p.runs[end] = p.start(end)
	[]board{p.host, p.guest}[end].follow(p.runs[end])
	p.linked()
}

func (p *pair) restart(end int) {
	p.runs[end].Kill()
	p.revive(end)
}

// play lets a person place stones, and waits until the other sees them.
func (p *pair) play(by board, names string) {
	by.t.Helper()
	by.play(names)
	n := by.Count("#stones > g")
	p.host.stones(n)
	p.guest.stones(n)
}

func (p *pair) rematch(game string) {
	p.guest.Expect("#next", "Rematch")
	p.guest.Click("#next")
	p.host.Expect("#next", "Accept the rematch")
	p.host.Click("#next")
	p.host.Expect("#terms", game)
	p.guest.Expect("#terms", game)
}

// part lets the host quit, and returns how each game ended, which must be the same at both ends.
func (p *pair) part(t *testing.T) string {
	p.host.confirm("#quit")
	var lists [2][]string
	for end, how := range []string{"stopped", "finished"} {
		for _, g := range finish(t, p.runs[end], 0, how).Games {
			lists[end] = append(lists[end], g.Result+" by "+g.By)
		}
	}
	if !slices.Equal(lists[serverEnd], lists[clientEnd]) {
		t.Errorf("the server and the client have %q", lists)
	}
	return strings.Join(lists[serverEnd], ", ")
}

func TestRestartResignAndRematch(t *testing.T) {
	t.Parallel()
	p := newPair(t, "en")
	p.play(p.host, "h8")
	p.play(p.guest, "i9")
	p.play(p.host, "h9")
	p.restart(serverEnd)
	p.host.stones(3)
	p.guest.confirm("#resign")
	p.host.Expect("#status", "You win by resignation")
	p.rematch("game 2")

	p.host.confirm("#resign") // before anybody has moved
	p.guest.Expect("#status", "You win by resignation")
	p.restart(clientEnd)
	p.rematch("game 3")

	p.play(p.host, "h8")
	p.runs[serverEnd].Kill()
	p.guest.Expect("#link", "Link lost")
	p.guest.confirm("#resign")
	p.guest.Expect("#status", "You have resigned")
	p.guest.Screenshot("resigned-offline")
	p.runs[clientEnd].Kill()
	p.runs[clientEnd] = p.start(clientEnd)
	p.guest.follow(p.runs[clientEnd])
	p.guest.Expect("#status", "You have resigned")
	p.revive(serverEnd)
	p.host.Expect("#seat-black", "2 won")
	p.guest.Expect("#seat-white", "1 won")
	if got := p.part(t); got != "black by resignation, black by resignation, black by resignation" {
		t.Errorf("the games are %s", got)
	}
}

func TestSwap2AndOffersOverTCP(t *testing.T) {
	t.Parallel()
	p := newPair(t, "zh-TW", "--set", "gomoku.opening=swap2", "--set", "gomoku.clock=1h+5s")
	p.host.Expect("#status", "還有 3 子")
	p.host.Until(`document.querySelector("#hint").disabled`)
	p.play(p.host, "c3 d4 e3")
	p.guest.Expect("#answers", "再擺兩子")
	p.guest.Click("#hint")
	p.guest.Expect("#remark", "建議：執")
	p.guest.Screenshot("swap2-phone")
	p.guest.fitsItsWidth()
	p.guest.answer(3, "再擺兩子")
	p.guest.Expect("#status", "還有 2 子")
	p.play(p.guest, "f5 g3")
	p.host.answer(2, "執白")
	p.host.Expect("#seat-white", "你")
	p.play(p.host, "h8")
	p.play(p.guest, "a1")
	p.guest.Click("#takeback")
	p.host.Expect("#link", "悔棋")
	p.host.Screenshot("offer")
	p.host.answer(1, "接受")
	p.guest.stones(6)
	p.restart(serverEnd)
	p.host.Expect("#seat-white", "你")
	p.host.Click("#draw")
	p.guest.answer(1, "接受")
	p.host.Expect("#status", "和局")

	p.host.confirm("#leave")
	for _, run := range p.runs {
		if games := finish(t, run, 0, "finished").Games; len(games) != 1 || games[0].Result != "draw" || len(games[0].Moves) != 6 {
			t.Errorf("the games are %+v", games)
		}
	}
}

func TestASwap2GameIsLostOnTime(t *testing.T) {
	t.Parallel()
	// The computer's first turn is not timed, and the person has no need to be quick.
	run := newUser(t).runFile(shipped("gomoku.yaml"), "--set", "gomoku.opening=swap2", "--set", "gomoku.clock=2s", "--set", "gomoku.side=white")
	b := openBoard(t, run, browser.Options{})
	b.stones(3)
	b.Expect("#status", "Black wins on time")
	b.Expect("#seat-white time", "0.0")
	b.Screenshot("time")
	b.confirm("#quit")
	if games := finish(t, run, 0, "stopped").Games; len(games) != 1 || games[0].By != "time" || games[0].Side == games[0].Result {
		t.Errorf("the games are %+v", games)
	}
}

func TestASavedGameOpensWithItsSeats(t *testing.T) {
	t.Parallel()
	run := newUser(t).runFile(shipped("gomoku.yaml"), "--set", "delays.think=1h")
	b := openBoard(t, run, browser.Options{})
	seats := func() string { return b.Text("#terms") + "|" + b.Text(".seats") + "|" + b.Text("#status") }
	type file struct{ sgf, seats string }
	var files []file
	keep := func(status string) {
		b.Expect("#status", status)
		files = append(files, file{b.save("sgf"), seats()})
	}

	b.newGame(map[string]string{"opponent": "search easy"})
	b.paste("h8 a1 i8 a3 j8 a5 k8 a7")
	b.stones(8)
	b.play("l8")
	keep("You win")
	b.Click("#back")
	b.Click("#back")
	keep("Looking back at move 7")
	b.Click("#last")
	b.Click("#next")
	keep("Black is thinking")
	b.newGame(map[string]string{"opponent": "human", "size": "9"})
	b.Expect("#terms", "9×9")
	b.play("e5")
	keep("White to move")

	for _, f := range files {
		b.newGame(map[string]string{"opponent": "classic", "side": "black", "size": "11"})
		b.Expect("#terms", "11×11")
		b.openFile(f.sgf)
		b.Until(`!document.querySelector("dialog[open]") && !document.querySelector("#terms").textContent.includes("11×11")`)
		if got, again := seats(), b.save("sgf"); got != f.seats || players(again) != players(f.sgf) {
			t.Errorf("the page showed %q, and shows %q for\n%s", f.seats, got, again)
		}
	}
	b.openFile(strings.Repeat(" ", 30<<20))
	b.Expect("#open-dialog .problem", "larger than the limit of 2 MiB")
}

func TestOpenListsAMatchWhoseRunHasSinceEnded(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	first := u.runFile(shipped("gomoku.yaml"), "--set", "gomoku.opponent=human")
	b := openBoard(t, first, browser.Options{})
	b.play("h8 i9")
	other := board{b.Tab(t, pageAddress(u.runFile(shipped("gomoku.yaml"))), browser.Options{}), t, false}
	other.Expect("#status", "Your move")
	b.confirm("#quit")
	finish(t, first, 0, "stopped")

	other.Click("#open")
	other.Expect("#open-saved", "2 moves")
	other.Set("#open-saved", browser.Eval[string](other.Page, `document.querySelector("#open-saved").options[1].value`))
	other.Click("#open-load")
	other.stones(2)
}

func players(sgf string) string { return sgf[strings.Index(sgf, "PB["):strings.Index(sgf, "GPMATCH")] }

func TestAReview(t *testing.T) {
	t.Parallel()
	run := newUser(t).runFile(shipped("gomoku.yaml"))
	b := openBoard(t, run, browser.Options{})
	b.paste("https://www.gomocalc.com/#/" + strings.ReplaceAll(blunder, " ", ""))
	b.stones(9)
	b.Click("#review")
	b.Expect("#verdict", "Move 8, White's o1, lost the game")
	b.Screenshot("review")
	b.Click("#better")
	b.Expect("#moves .current", "a5")
	b.Expect("#comment", "Better than o1")
	b.Click("#forward")
	b.Expect("#status", "A variation, at move 9")
	b.Click("#analysis")
	b.Expect("#remark", "best is")
	b.Screenshot("variation")
	b.Click("#analysis")
	b.Until(`!document.querySelector(".advice")`)

	saved := b.save("sgf")
	b.Do(chromedp.Navigate("about:blank"))
	loaded := newUser(t).runFile(shipped("gomoku.yaml"), "--set", "gomoku.load="+testrig.WriteFile(t, "game.sgf", saved))
	b = board{b.Tab(t, pageAddress(loaded), phone), t, true}
	b.Expect("#verdict", "Move 8")
	b.Expect("#status", "A variation, at move 9")
	b.Screenshot("review-phone")
	b.fitsItsWidth()
	b.Do(chromedp.EmulateViewport(int64(phone.Width/2), int64(phone.Height/2), chromedp.EmulateMobile)) // as with text at twice the size
	b.Screenshot("large-text")
	b.fitsItsWidth()
}
