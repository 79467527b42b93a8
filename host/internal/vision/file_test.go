package vision_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

func frozen(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".looks.json"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFrozenLooksFilesStillRead(t *testing.T) {
	for name, board := range map[string]string{"tiles-v1": secondDeal, "stones-v1": midGame} {
		expect(t, readerOf(t, must(t)(vision.ParseModel(frozen(t, name)))), board, board)
	}
}

func TestFrozenLessonsStillRead(t *testing.T) {
	reading := readerOf(t, must(t)(vision.ParseModel(frozen(t, "taught-v2")))).Read(draw("prgb gbow brgr rgbg", 40))
	got := sdk.Board{Grid: reading.Grid, Layers: reading.Layers}.Position().String()
	if want := "special: x.../..../..../....\nAACD\nCD2*\nDACA\nACDC\n"; got != want {
		t.Errorf("read\n%swant\n%s", got, want)
	}
}

func TestParseModelRefuses(t *testing.T) {
	good := string(frozen(t, "tiles-v1"))
	for want, text := range map[string]string{
		"not a sound":    good[:len(good)/2],
		"version 3":      `{"version": 3, "kinds": "of another shape"}`,
		`no "version"`:   `{}`,
		"0 kinds":        `{"version": 1}`,
		"two kinds":      strings.Replace(good, `"blue"`, `"red"`, 1),
		"not a colour":   strings.Replace(good, `"color": "#`, `"color": "`, 1),
		"2 labels go":    strings.Replace(good, `"looks": `, `"labels": ":... :-..", "looks": `, 1),
		"not a label":    strings.Replace(good, `"looks": `, `"labels": "A...", "looks": `, 1),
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
	for _, name := range []string{"tiles-v1", "stones-v1", "taught-v2"} {
		f.Add(frozen(f, name))
	}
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
