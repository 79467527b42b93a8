package board

import (
	"context"
	"errors"
	"hash/maphash"
	"image"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/button"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// A button that is in sight is looked at each followPause. It is still if it has kept its place
	// for stillTime.
	followPause, stillTime = 80 * time.Millisecond, 200 * time.Millisecond
	// Buttons are searched for each idlePause once a wait has lasted idleTime, or with the board in
	// motion busyIdleTime. Otherwise it is each playPause. A slow search stretches the pauses.
	idleTime, busyIdleTime = 300 * time.Millisecond, 1500 * time.Millisecond
	idlePause, playPause   = 200 * time.Millisecond, 2 * time.Second
	// A button that stays is clicked again after clickPause, and each time after half as long again. A
	// click that comes while a slow game is still answering the first would land on its next screen.
	clickPause = 2500 * time.Millisecond
	// It is given up after idleClicks in a row that changed nothing, or after mostClicks in all.
	idleClicks, mostClicks = 3, 10
	// abandonTime is how long it is then left alone, unless it goes away.
	abandonTime = 5 * time.Minute
)

// A Sighting is a button that is to be clicked now.
type Sighting struct {
	Button
	// Box is where it shows on the screen, in Window.
	Box    image.Rectangle
	Window sdk.Window
	// Clicks counts those that it has had since it appeared.
	Clicks int
}

// A presence says what has become of a button.
type presence int

const (
	// unseen is the first state, and follows any other when the button is not found.
	unseen presence = iota
	// showing is a button that is to be clicked whenever it is still and its pause is over. No board
	// is given out meanwhile.
	showing
	// abandoned is one that clicks have not removed. It is ignored for abandonTime.
	abandoned
)

// A prompt follows one button.
type prompt struct {
	Button
	state presence
	box   image.Rectangle
	// placed is since when it has been at box, and due when it may be clicked next.
	placed, due time.Time
	// clicks counts those since it appeared, and idle the latest that changed nothing.
	clicks, idle int
	// before is the window as it was at the last click, until that has been judged.
	before *vision.Thumbnail
}

// see notes where the button is now.
func (p *prompt) see(now time.Time, box image.Rectangle, found bool) {
	slack := 1 + min(box.Dx(), box.Dy())/16
	switch {
	case !found:
		*p = prompt{Button: p.Button}
	case p.state == unseen, p.state == abandoned && now.After(p.due):
		*p = prompt{Button: p.Button, state: showing, box: box, placed: now}
	case !box.In(p.box.Inset(-slack)) || !p.box.In(box.Inset(-slack)):
		p.box, p.placed = box, now
	}
}

// ready reports whether to click the button now, in a window that looks so. It may abandon it instead.
func (p *prompt) ready(now time.Time, window *image.RGBA) bool {
	if now.Sub(p.placed) < stillTime || now.Before(p.due) {
		return false
	}
	if p.before != nil {
		p.idle++
		if p.before.Changed(vision.ThumbnailOf(window)) > 0 {
			p.idle = 0
		}
		p.before = nil
	}
	if p.idle == idleClicks || p.clicks == mostClicks {
		p.state, p.due = abandoned, now.Add(abandonTime)
	}
	return p.state == showing
}

func (p *prompt) clicked(now time.Time, window *image.RGBA) {
	pause := clickPause
	for range p.clicks {
		pause += pause / 2
	}
	p.clicks, p.due, p.before = p.clicks+1, now.Add(pause), new(vision.ThumbnailOf(window))
}

// A prompter looks out for the config's buttons.
type prompter struct {
	prompts []*prompt
	scene   button.Scene
	// picture is the window at the last look, and searched the fingerprint of the last that was searched.
	picture  *image.RGBA
	searched uint64
	// looked is when the last look ended, and took how long the last search was.
	looked time.Time
	took   time.Duration
}

// current returns the first button that shows, or nil.
func (p *prompter) current() *prompt {
	for _, one := range p.prompts {
		if one.state == showing {
			return one
		}
	}
	return nil
}

// due reports whether to look now. idle says that play is held up.
func (p *prompter) due(now time.Time, idle bool) bool {
	pause := max(playPause, 30*p.took)
	if p.current() != nil {
		pause = followPause
	} else if idle {
		pause = max(idlePause, 3*p.took)
	}
	return len(p.prompts) > 0 && now.Sub(p.looked) >= pause
}

// look follows the button that shows, or else searches a picture of the window for any.
func (p *prompter) look(picture *image.RGBA) {
	began := time.Now()
	defer func() { p.picture, p.looked = picture, time.Now() }()
	fingerprint := maphash.Bytes(fingerprintSeed, picture.Pix)
	if fingerprint == p.searched && p.picture != nil && p.picture.Rect == picture.Rect {
		for _, one := range p.prompts {
			one.see(began, one.box, one.state != unseen)
		}
		return
	}
	p.scene.Show(picture)
	if one := p.current(); one != nil {
		if box, found := one.template.FindAt(&p.scene, one.box); found {
			p.searched = 0
			one.see(began, box, true)
			return
		}
	}
	for _, one := range p.prompts {
		box, found := one.template.Find(&p.scene)
		one.see(began, box, found)
	}
	p.searched, p.took = fingerprint, time.Since(began)
}

// SetButtons replaces the buttons that Await looks out for. One that has not changed keeps its clicks
// and its pause.
func (t *Tracker) SetButtons(buttons []Button) {
	t.mu.Lock()
	defer t.mu.Unlock()
	old := t.prompter.prompts
	t.prompter = prompter{picture: t.prompter.picture}
	for _, b := range buttons {
		one := &prompt{Button: b}
		if i := slices.IndexFunc(old, func(p *prompt) bool { return p.equal(b) }); i >= 0 {
			one = old[i]
			old = slices.Delete(old, i, i+1)
		}
		t.prompter.prompts = append(t.prompter.prompts, one)
	}
}

// observeAll looks for buttons if that is due, and at the board unless one shows: nothing is to be
// learnt from a board behind a pop-up. waited is how long the present Await has lasted.
func (t *Tracker) observeAll(ctx context.Context, wait sdk.Wait, waited time.Duration) (observation, error) {
	p := &t.prompter
	waited = max(waited, t.outage.length(time.Now()))
	t.seeking = len(p.prompts) > 0 && (waited > busyIdleTime || waited > idleTime && !t.outage.restless)
	var view View
	looks := p.due(time.Now(), t.seeking)
	if looks {
		var picture *image.RGBA
		var err error
		if view, picture, err = t.snapshot(ctx); err != nil && !errors.Is(err, sdk.ErrAway) {
			return observation{}, err
		}
		if picture == nil || view.Visibility == Blocked {
			picture = &image.RGBA{}
		}
		p.look(picture)
	}
	one := p.current()
	if one == nil {
		if len(p.prompts) > 0 {
			wait.Expect = sdk.Grid{} // the very board that is expected may be about to get a pop-up
		}
		return t.observe(ctx, wait)
	}
	t.rest.disturb(time.Now())
	seen := observation{obstacle: problem.New("", "the button %s shows", one.Name), outside: true, prompt: one}
	if looks && one.ready(time.Now(), p.picture) {
		seen.click = &Sighting{Button: one.Button, Box: one.box, Window: view.Window, Clicks: one.clicks}
	} else if one.state == abandoned {
		t.options.Log.Warn("the button " + one.Name + " is still there after several clicks, so it is left alone for now")
	}
	return seen, nil
}

// click has the button of an observation clicked, and notes that.
func (t *Tracker) click(ctx context.Context, seen observation) error {
	if err := t.options.Click(ctx, *seen.click); errors.Is(err, sdk.ErrInterrupted) {
		return nil
	} else if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	seen.prompt.clicked(time.Now(), t.prompter.picture)
	t.unknown.rearm(time.Now())
	if t.locator.state != redrawing { // what comes next may have another shape
		t.locator.enter(unverified, time.Now(), 0)
	}
	return nil
}
