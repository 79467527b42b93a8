//go:build linux

package displays

import (
	"image"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig/kdiamond"
	"github.com/gridpilot/gridpilot/internal/testrig/xvfb"
)

func TestADBPlaysKDiamondOnTheStandIn(t *testing.T) {
	t.Parallel()
	upright, sideways := image.Rect(40, 40, 440, 680), image.Rect(40, 40, 680, 440)
	x := xvfb.Start(t, xvfb.Options{Size: image.Pt(720, 720)})
	game := kdiamond.Start(t, x, kdiamond.Options{Level: "Easy", Untimed: true, Content: upright})
	dir, env := installPhone(t)
	p := phone{States: map[string]string{"R58M1234": "device", "emulator-5554": "device"}, Display: x.Display, Screen: upright}
	p.save(t, dir)
	r := play(t, "display: {use: adb, device: R58M1234}", env...)
	r.advance("at first", r.moves, 2)

	delete(p.States, "R58M1234")
	p.save(t, dir)
	r.Expect("the device R58M1234 is not connected")
	game.Place(sideways)
	p.States["R58M1234"], p.Screen = "device", sideways
	p.save(t, dir)
	r.advance("sideways, with the cable back in", r.moves, 2)

	r.killPart("screencap", func(line string) bool { return strings.HasPrefix(line, "screencap") })
	r.advance("after a frame was cut short", r.moves, 1)

	r.post("steer", map[string]any{"text": "open sesame"})
	r.post("steer", map[string]any{"chord": "alt+left"})
	calls, err := os.ReadFile(filepath.Join(dir, "calls"))
	must(t, err)
	if got := regexp.MustCompile(`(?m)^.*sesame.*|^input key.*`).FindAllString(string(calls), -1); !slices.Equal(got, []string{"input text open%ssesame", "input keyevent KEYCODE_BACK"}) {
		t.Errorf("typing made the calls %q", got)
	}
	if s := r.stop(); game.Points() < s.Moves {
		t.Errorf("the game has %d points after %+v", game.Points(), s)
	}
}

func TestADBSaysWhatIsWrongWithTheDevice(t *testing.T) {
	t.Parallel()
	dir, env := installPhone(t)
	for message, states := range map[string]map[string]string{
		"no Android device is connected":                       {},
		`A1 has not authorised this computer\nhint: unlock it`: {"A1": "unauthorized"},
		"A1 is offline": {"A1": "offline"},
		`display.device: is needed, since several are connected\nhint: choose from (A1, B2|B2, A1)`: {"A1": "device", "B2": "device"},
	} {
		phone{States: states}.save(t, dir)
		refused(t, command(t, "run", "display: adb", env...), message)
	}
}
