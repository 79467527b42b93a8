//go:build linux

package x11

import (
	"cmp"
	"errors"
	"image"
	"slices"

	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sync/errgroup"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

const (
	// frameDepth is how far below its frame a window manager may keep a program's window.
	frameDepth  = 3
	allDesktops = 0xffffffff
	iconic      = 3
)

// A scan is one pass over the root's children, whose order is the true stacking order: the
// window manager's own list leaves out menus and tooltips.
type scan struct {
	*server
	clients    []uint32
	desktop    uint32
	hasDesktop bool
}

func (s *server) scan() ([]entry, error) {
	sc := scan{server: s, clients: s.property(s.root, s.atoms.get(netClientList)).words()}
	sc.desktop, sc.hasDesktop = s.property(s.root, s.atoms.get(netCurrentDesktop)).word()
	tree, err := xproto.QueryTree(s.conn, s.root).Reply()
	if err != nil {
		return nil, err
	}
	entries := make([]entry, len(tree.Children))
	var group errgroup.Group // so that the round trips overlap
	group.SetLimit(32)
	for i, top := range tree.Children {
		group.Go(func() (err error) {
			entries[i], err = sc.examine(top)
			return unlessRefused(err)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	overlay, err := sc.findOverlay(tree.Children, entries)
	entries = append(entries, overlay)
	slices.Reverse(entries)
	return slices.DeleteFunc(entries, func(e entry) bool { return e.ID == 0 }), unlessRefused(err)
}

// findOverlay returns a compositor's overlay, which lies above all others but is not in
// QueryTree, if it takes input at the last hit test or in the middle of a window. The Composite
// extension would name it, but creates and shows one if there is none.
func (sc scan) findOverlay(listed []xproto.Window, entries []entry) (entry, error) {
	probes := []image.Point{sc.listing.lastHitTest}
	for _, e := range entries {
		if e.ID != 0 && !e.Hidden {
			probes = append(probes, e.Content.Min.Add(e.Content.Size().Div(2)))
		}
	}
	for _, p := range probes {
		top, err := sc.topAt(p)
		if err != nil {
			return entry{}, err
		}
		if top != xproto.WindowNone && !slices.Contains(listed, top) {
			return sc.examine(top)
		}
	}
	return entry{}, nil
}

// examine returns the zero entry for a window that is neither managed nor able to take a click.
func (sc scan) examine(top xproto.Window) (entry, error) {
	attributes, err := xproto.GetWindowAttributes(sc.conn, top).Reply()
	if err != nil {
		return entry{}, err
	}
	client := sc.findClient([]xproto.Window{top}, frameDepth)
	if client == xproto.WindowNone && attributes.MapState != xproto.MapStateViewable {
		return entry{}, nil
	}
	managed := client != xproto.WindowNone
	client = cmp.Or(client, top)
	sc.watch(top, client)
	w := sc.describe(client)
	if err := sc.measure(&w, top, client); err != nil {
		return entry{}, err
	}
	if attributes.OverrideRedirect {
		w.Owner = 0 // a menu or a tooltip names one too, but is no dialog
	}
	offScreen := w.Frame.Max.X <= 0 || w.Frame.Max.Y <= 0 // where toolkits keep their helpers
	if w.Frame.Empty() || !managed && offScreen {
		return entry{}, nil
	}
	return entry{Window: w, top: top}, nil
}

// findClient searches level by level for the window that a window manager looks after.
func (sc scan) findClient(level []xproto.Window, depth int) xproto.Window {
	if i := slices.IndexFunc(level, func(w xproto.Window) bool { return slices.Contains(sc.clients, uint32(w)) }); i >= 0 {
		return level[i]
	}
	var below []xproto.Window
	for _, w := range level {
		state, treeCookie := sc.property(w, sc.atoms.get(wmState)), xproto.QueryTree(sc.conn, w)
		if state, _ := state.word(); state != 0 { // 0 is withdrawn
			return w
		}
		if tree, err := treeCookie.Reply(); err == nil {
			below = append(below, tree.Children...)
		}
	}
	if depth == 0 || len(below) == 0 {
		return xproto.WindowNone
	}
	return sc.findClient(below, depth-1)
}

// watch asks for a window's events before it is read, so that no change falls between the two.
// The answers do not matter: they fail only for a window that has closed.
func (sc scan) watch(top, client xproto.Window) {
	sc.selectEvents(client, xproto.EventMaskStructureNotify|xproto.EventMaskPropertyChange)
	if sc.has("SHAPE") {
		shape.SelectInputChecked(sc.conn, top, true)
	}
}

func (sc scan) describe(client xproto.Window) sdk.Window {
	var (
		attributesCookie = xproto.GetWindowAttributes(sc.conn, client)
		name             = sc.property(client, sc.atoms.get(netName))
		oldName          = sc.property(client, xproto.AtomWmName)
		transientFor     = sc.property(client, xproto.AtomWmTransientFor)
		states           = sc.property(client, sc.atoms.get(netState))
		oldState         = sc.property(client, sc.atoms.get(wmState))
		desktop          = sc.property(client, sc.atoms.get(netDesktop))
	)
	w := sdk.Window{ID: uint64(client), Title: cmp.Or(name.text(), oldName.text())}
	if owner, _ := transientFor.word(); xproto.Window(owner) != sc.root {
		w.Owner = uint64(owner)
	}
	// A compositing window manager may keep a window mapped that it does not show.
	attributes, err := attributesCookie.Reply()
	state, _ := oldState.word()
	on, hasDesktop := desktop.word()
	w.Hidden = err != nil || attributes.MapState != xproto.MapStateViewable || state == iconic ||
		slices.Contains(states.words(), uint32(sc.atoms.get(netStateHidden))) ||
		hasDesktop && sc.hasDesktop && on != allDesktops && on != sc.desktop
	return w
}

// measure sets w's Content, and its Frame and Shape to where it both shows and takes clicks.
// That leaves out a drawn shadow, and all of an overlay that lets clicks through.
func (sc scan) measure(w *sdk.Window, top, client xproto.Window) error {
	outerCookie := xproto.GetGeometry(sc.conn, xproto.Drawable(top))
	innerCookie := xproto.GetGeometry(sc.conn, xproto.Drawable(client))
	corner, errCorner := xproto.TranslateCoordinates(sc.conn, client, sc.root, 0, 0).Reply()
	outer, errOuter := outerCookie.Reply()
	inner, errInner := innerCookie.Reply()
	if err := errors.Join(errCorner, errOuter, errInner); err != nil {
		return err
	}
	w.Content = rect(corner.DstX, corner.DstY, inner.Width, inner.Height)
	border := outer.BorderWidth
	w.Frame = rect(outer.X, outer.Y, outer.Width+2*border, outer.Height+2*border)
	if !sc.has("SHAPE") {
		return nil
	}
	origin := w.Frame.Min.Add(image.Pt(int(border), int(border)))
	for _, kind := range []shape.Kind{shape.SkBounding, shape.SkInput} {
		reply, err := shape.GetRectangles(sc.conn, top, kind).Reply()
		if err != nil {
			return err
		}
		var region []image.Rectangle
		for _, r := range reply.Rectangles {
			// The server leaves the far border out of an unshaped window's rectangle.
			region = append(region, rect(r.X, r.Y, r.Width+border, r.Height+border))
		}
		driver.Clip(w, region, origin)
	}
	return nil
}
