//go:build linux

package displays

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

// post makes a call as the monitor page would.
func (r *run) post(call string, args map[string]any) {
	r.t.Helper()
	body, err := json.Marshal(args)
	must(r.t, err)
	response, err := http.Post(r.monitor()+call, "application/json", strings.NewReader(string(body)))
	must(r.t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		r.t.Fatalf("%s %v: %s", call, args, response.Status)
	}
}

// admitsStrangers reports whether an X server takes a client that has no cookie.
func admitsStrangers(t *testing.T, number string) bool {
	conn, err := net.Dial("unix", "@/tmp/.X11-unix/X"+number)
	must(t, err)
	defer conn.Close()
	_, err = conn.Write([]byte{'l', 0, 11, 0, 0, 0, 0, 0, 0, 0, 0, 0})
	must(t, err)
	answer := make([]byte, 1)
	_, err = conn.Read(answer)
	must(t, err)
	return answer[0] == 1
}

// untimedKDiamond returns the variable that gives KDiamond these settings.
func untimedKDiamond(t *testing.T, level string) string {
	return "XDG_CONFIG_HOME=" + filepath.Dir(testrig.WriteFile(t, "kdiamondrc", "[Preferences]\nUntimed=true\n[KgDifficulty]\nLevel="+level+"\n"))
}

func TestVirtualPlaysKDiamondWhateverHappens(t *testing.T) {
	t.Parallel()
	testrig.Need(t, "Xvfb")
	game, notes := testrig.Need(t, "/usr/games/kdiamond"), filepath.Join(t.TempDir(), "env")
	r := play(t, fmt.Sprintf("display: {use: virtual, width: 640, height: 600, launch: [sh, -c, 'env > %s; exec %s']}", notes, game),
		untimedKDiamond(t, "Easy"), "WAYLAND_DISPLAY=wayland-9", "XDG_SESSION_TYPE=wayland", "QT_QPA_PLATFORM=wayland")
	variable := func(name string) string {
		text, err := os.ReadFile(notes)
		must(t, err)
		return append(regexp.MustCompile(`(?m)^`+name+`=:?(.*)$`).FindStringSubmatch(string(text)), "", "")[1]
	}
	r.advance("at first", r.moves, 2)
	if wayland := variable("WAYLAND_DISPLAY"); wayland != "" {
		t.Errorf("the game was left WAYLAND_DISPLAY=%s", wayland)
	}
	if admitsStrangers(t, variable("DISPLAY")) || len(r.ports()) > 0 {
		t.Errorf("the X server is open to others, on its socket or on %v", r.ports())
	}

	r.post("steer", map[string]any{"chord": "Ctrl+Q"})
	r.Expect(`sh has quit \(exit status 0\)`)
	r.post("resume", nil)
	r.advance("after the game was quit", r.moves, 2)
	left := []string{"/tmp/.X11-unix/X" + variable("DISPLAY"), "/tmp/.X" + variable("DISPLAY") + "-lock", filepath.Dir(variable("XAUTHORITY"))}
	r.killPart("X server", func(line string) bool { return strings.Contains(line, "Xvfb :") })
	r.advance("after a crash of the X server", r.moves, 3)
	r.killPart("plugin", func(line string) bool { return strings.Contains(line, "/gridpilot-virtual") })
	r.advance("after a crash of the plugin", r.moves, 2)
	left = append(left, filepath.Dir(variable("XAUTHORITY")))

	r.kill()
	for _, path := range left {
		if _, err := os.Lstat(path); err == nil {
			t.Errorf("%s is left behind", path)
		}
	}
}

func TestVirtualSaysWhyAGameDoesNotStart(t *testing.T) {
	t.Parallel()
	testrig.Need(t, "Xvfb")
	refused(t, command(t, "run", "display: {use: virtual, launch: [sh, -c, 'echo no licence; exit 3']}"), `sh has quit \(exit status 3\), saying: no licence`)
	refused(t, command(t, "doctor", "display: {use: virtual, launch: [kdiamond --fast]}"), `FAIL virtual .*game.yaml:3.* is no program.*\n.*\[kdiamond, --fast\]`)
}
