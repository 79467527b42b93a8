package virtual

import (
	"image"
	"net"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/sdk"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRightClick(t *testing.T) {
	testrig.Need(t, "Xvfb")
	x, err := openServer(t.Context(), settings{Width: 200, Height: 200}, t.TempDir())
	must(t, err)
	defer x.close()
	socket, err := net.Dial("unix", "@/tmp/.X11-unix/X"+x.number)
	must(t, err)
	game, err := xgb.NewConnNet(socket)
	must(t, err)
	must(t, xproto.ChangeWindowAttributesChecked(game, x.manager.root, xproto.CwEventMask, []uint32{xproto.EventMaskButtonPress}).Check())

	var s interface {
		sdk.Screen
		sdk.RightClicker
	} = &screen{server: x}
	must(t, s.MoveTo(t.Context(), image.Pt(30, 40)))
	must(t, s.RightClick(t.Context()))
	testrig.Eventually(t, "a right click at 30,40", func() bool {
		event, _ := game.PollForEvent()
		press, ok := event.(xproto.ButtonPressEvent)
		return ok && press.Detail == xproto.ButtonIndex3 && press.RootX == 30 && press.RootY == 40
	})
}
