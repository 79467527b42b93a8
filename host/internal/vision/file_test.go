package vision_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/vision"
)

func frozen(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+"-v1.looks.json"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFrozenLooksFilesStillRead(t *testing.T) {
	for name, board := range map[string]string{"tiles": secondDeal, "stones": midGame} {
		expect(t, readerOf(t, must(t)(vision.ParseModel(frozen(t, name)))), board, board)
	}
}

func TestParseModelRefuses(t *testing.T) {
	good := string(frozen(t, "tiles"))
	for want, text := range map[string]string{
		"not a sound":    good[:len(good)/2],
		"version 2":      `{"version": 2, "kinds": "of another shape"}`,
		`no "version"`:   `{}`,
		"0 kinds":        `{"version": 1}`,
		"two kinds":      strings.Replace(good, `"blue"`, `"red"`, 1),
		"not a colour":   strings.Replace(good, `"color": "#`, `"color": "`, 1),
		"out of range":   strings.Replace(good, `"grain": `, `"grain": 999`+`, "x": `, 1),
		`looks of "red"`: strings.Replace(good, `"looks": "iVBO`, `"looks": "AAAA`, 1),
		"at most":        good + strings.Repeat(" ", vision.MaxFileSize),
	} {
		if _, err := vision.ParseModel([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}

// Whatever parses can be read with, and is written back to a file that parses to the same.
func FuzzParseModel(f *testing.F) {
	f.Add(frozen(f, "tiles"))
	f.Add(frozen(f, "stones"))
	picture, layout := draw("rgb gby byr", 16)
	f.Fuzz(func(t *testing.T, data []byte) {
		model, err := vision.ParseModel(data)
		if err != nil {
			return
		}
		readerOf(t, model).Read(picture, layout)
		model.Separation()
		first, err := model.Encode()
		if err != nil {
			t.Fatal(err)
		}
		if second, err := must(t)(vision.ParseModel(first)).Encode(); err != nil || !bytes.Equal(first, second) {
			t.Errorf("the file changed on its way through (%v):\n%s\n%s", err, first, second)
		}
	})
}
