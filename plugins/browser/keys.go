package browser

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp/kb"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/chord"
)

// keyHold is how long a chord stays down, so that a game that polls once a frame sees it.
const keyHold = 40 * time.Millisecond

var modifierBits = map[chord.Modifiers]int64{chord.Alt: 1, chord.Ctrl: 2, chord.Super: 4, chord.Shift: 8}

// press types a chord. The protocol gives keys only to the page, so those that a browser or a
// dialog would take for itself are carried out here.
func (t *tab) press(ctx context.Context, c chord.Chord) error {
	switch name, inDialog := c.String(), t.page().dialog != nil; {
	case inDialog && (name == "enter" || name == "escape"):
		return t.answer(ctx, name == "enter")
	case inDialog:
		return nil
	case name == "f5" || name == "ctrl+r":
		return do(ctx, t, page.Reload, page.ReloadParams{})
	case name == "alt+left":
		return t.back(ctx)
	}
	char, isChar := c.Key.Char()
	if isChar && c.Modifiers&chord.Shift != 0 {
		char = byte(unicode.ToUpper(rune(char)))
	}
	key := kb.Keys[rune(char)]
	if !isChar {
		key = namedKey(c.Key)
	}
	if key == nil {
		return &sdk.Error{Message: fmt.Sprintf("a browser has no key %q", c.Key), Hint: "choose another"}
	}
	return t.keystroke(ctx, key, c.Modifiers, keyHold)
}

func namedKey(name chord.Key) *kb.Key {
	for _, key := range kb.Keys {
		if strings.EqualFold(strings.TrimPrefix(key.Code, "Arrow"), string(name)) {
			return key
		}
	}
	return nil
}

func (t *tab) keystroke(ctx context.Context, key *kb.Key, held chord.Modifiers, hold time.Duration) error {
	if key.Shift {
		held |= chord.Shift
	}
	e := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows}
	for _, m := range held.Each() {
		e.Modifiers |= modifierBits[m]
	}
	if key.Print && held&^chord.Shift == 0 {
		e.Text, e.UnmodifiedText = key.Text, key.Unmodified
	}
	if err := do(ctx, t, input.DispatchKeyEvent, e); err != nil {
		return err
	}
	time.Sleep(hold)
	e.Type, e.Text, e.UnmodifiedText = input.DispatchKeyEventTypeKeyUp, "", ""
	return do(ctx, t, input.DispatchKeyEvent, e)
}

// typeText types text. What an American keyboard lacks arrives as if from an input method.
func (t *tab) typeText(ctx context.Context, text string) (err error) {
	for _, r := range text {
		if r >= ' ' && r <= '~' {
			err = t.keystroke(ctx, kb.Keys[r], 0, 0)
		} else {
			err = do(ctx, t, input.InsertText, input.InsertTextParams{Text: string(r)})
		}
		if err != nil {
			break
		}
	}
	return err
}

// back goes to the page before. With none, it closes a tab that the game's has opened.
func (t *tab) back(ctx context.Context) error {
	history, err := cdp.Call(ctx, t, page.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return err
	}
	if i := history.CurrentIndex - 1; i >= 0 && history.Entries[i].URL != "about:blank" {
		return do(ctx, t, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[i].ID})
	}
	if _, isGame := t.session.front(); !isGame {
		_, err = cdp.Call(ctx, t.session.browser, target.CloseTarget, target.CloseTargetParams{TargetID: t.TargetID})
	}
	return err
}
