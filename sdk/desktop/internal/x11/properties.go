//go:build linux

package x11

import (
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/text/encoding/charmap"
)

// An atomName is a name from the ICCCM or the EWMH that has no fixed atom.
type atomName string

const (
	wmState           atomName = "WM_STATE"
	netName           atomName = "_NET_WM_NAME"
	netState          atomName = "_NET_WM_STATE"
	netStateHidden    atomName = "_NET_WM_STATE_HIDDEN"
	netDesktop        atomName = "_NET_WM_DESKTOP"
	netCurrentDesktop atomName = "_NET_CURRENT_DESKTOP"
	netClientList     atomName = "_NET_CLIENT_LIST"
	netActiveWindow   atomName = "_NET_ACTIVE_WINDOW"
	netSupportingWM   atomName = "_NET_SUPPORTING_WM_CHECK"
)

// atoms is filled once, while the connection's reader is already running.
type atoms struct {
	byName atomic.Pointer[map[atomName]xproto.Atom]
}

func (a *atoms) intern(conn *xgb.Conn) error {
	byName := map[atomName]xproto.Atom{}
	for _, name := range []atomName{
		wmState, netName, netState, netStateHidden, netDesktop, netCurrentDesktop, netClientList, netActiveWindow, netSupportingWM,
	} {
		reply, err := xproto.InternAtom(conn, false, uint16(len(name)), string(name)).Reply()
		if err != nil {
			return err
		}
		byName[name] = reply.Atom
	}
	a.byName.Store(&byName)
	return nil
}

func (a *atoms) get(name atomName) xproto.Atom { return (*a.byName.Load())[name] }

// describesWindow tells the properties that we read from those that change at every click.
func (a *atoms) describesWindow(atom xproto.Atom) bool {
	for _, ours := range *a.byName.Load() {
		if atom == ours {
			return true
		}
	}
	return atom == xproto.AtomWmName || atom == xproto.AtomWmTransientFor
}

// A property is a request under way. A property that is missing, or whose window has gone,
// reads as empty.
type property struct{ cookie xproto.GetPropertyCookie }

func (s *server) property(w xproto.Window, atom xproto.Atom) property {
	const mostWords = 4096
	return property{xproto.GetProperty(s.conn, false, w, atom, xproto.GetPropertyTypeAny, 0, mostWords)}
}

func (p property) bytes(format byte) []byte {
	reply, err := p.cookie.Reply()
	if err != nil || reply.Format != format {
		return nil
	}
	return reply.Value
}

func (p property) words() (words []uint32) {
	for word := range slices.Chunk(p.bytes(32), 4) {
		words = append(words, xgb.Get32(word))
	}
	return words
}

func (p property) word() (uint32, bool) {
	if words := p.words(); len(words) > 0 {
		return words[0], true
	}
	return 0, false
}

// text goes by the bytes and not by the type, since programs put UTF-8 in Latin-1 properties.
func (p property) text() string {
	value := p.bytes(8)
	if !utf8.Valid(value) {
		value, _ = charmap.ISO8859_1.NewDecoder().Bytes(value) // every byte is valid Latin-1
	}
	return strings.TrimRight(string(value), "\x00")
}
