package xvfb

import (
	"github.com/godbus/dbus/v5"
	"github.com/jezek/xgb/xproto"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

// Labels reads what programs write in their windows, through the accessibility bus. It is a
// witness that owes nothing to gridpilot's reading of pixels.
type Labels struct{ bus *dbus.Conn }

// A Label is one piece of text in a window.
type Label struct{ object dbus.BusObject }

const accessible = "org.a11y.atspi.Accessible"

// accessibleRef names an object on the accessibility bus.
type accessibleRef struct {
	Name string
	Path dbus.ObjectPath
}

var registry = accessibleRef{"org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"}

// StartLabels starts the session bus and the accessibility services. It has to come before the
// programs that are to be read.
func (s *Server) StartLabels() Labels {
	s.t.Helper()
	testrig.Need(s.t, "/usr/libexec/at-spi-bus-launcher")
	s.StartBus()
	session, err := dbus.Connect(s.bus)
	s.must(err)
	s.t.Cleanup(func() { _ = session.Close() })
	var address string
	s.must(session.Object("org.a11y.Bus", "/org/a11y/bus").Call("org.a11y.Bus.GetAddress", 0).Store(&address))
	// Qt 5 often misses the bus when it has to ask for it, and never when the root window names it.
	s.must(xproto.ChangePropertyChecked(s.Conn, xproto.PropModeReplace, s.Root, s.atom("AT_SPI_BUS"), xproto.AtomString, 8, uint32(len(address)), []byte(address)).Check())
	bus, err := dbus.Connect(address)
	s.must(err)
	s.t.Cleanup(func() { _ = bus.Close() })
	s.must(bus.Object(registry.Name, registry.Path).Call(accessible+".GetChildren", 0).Err) // which starts it
	return Labels{bus}
}

// Find returns the first label whose text matches.
func (l Labels) Find(matches func(text string) bool) (Label, bool) {
	return l.search(registry, matches)
}

func (l Labels) search(ref accessibleRef, matches func(string) bool) (Label, bool) {
	label := Label{l.bus.Object(ref.Name, ref.Path)}
	if matches(label.Text()) {
		return label, true
	}
	var children []accessibleRef
	_ = label.object.Call(accessible+".GetChildren", 0).Store(&children) // what has gone has none
	for i := range children {
		// From the last, since status bars come after the long lists of menus.
		if found, ok := l.search(children[len(children)-1-i], matches); ok {
			return found, true
		}
	}
	return Label{}, false
}

// Text returns the label's text now, or nothing if it has gone.
func (l Label) Text() (text string) {
	_ = l.object.StoreProperty(accessible+".Name", &text)
	return text
}
