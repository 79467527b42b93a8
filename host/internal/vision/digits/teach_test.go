package digits_test

import (
	"encoding/json"
	"image"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits"
)

// odd writes digits as signs that nobody could read untaught.
var odd = strings.NewReplacer("0", "Ω", "1", "Γ", "2", "Σ", "3", "Ξ", "4", "Δ", "5", "Я", "6", "Ψ", "7", "π", "8", "Ж", "9", "Ю").Replace

func teach(t *testing.T, font *digits.Font, picture *image.RGBA, text string) *digits.Font {
	t.Helper()
	taught, err := font.Teach(picture, region, text)
	if err != nil {
		t.Fatal(err)
	}
	return taught
}

func TestAnOddFontIsTaught(t *testing.T) {
	p := newPanel(t)
	first := teach(t, nil, p.show(odd("1204")), "1204")
	second := teach(t, first, p.show(odd("3:56")), "236") // a clock, by its seconds
	data, err := json.Marshal(second)
	if err != nil {
		t.Fatal(err)
	}
	var stored *digits.Font
	if err := json.Unmarshal(data, &stored); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		font        *digits.Font
		shown, want string
	}{
		{nil, odd("420"), ""}, {first, odd("420"), "420"}, {first, odd("1"), "1"}, {first, odd("65"), ""},
		{first, odd("461"), ""}, {first, odd("416"), ""}, {first, odd("641"), ""}, // one digit is yet to be taught
		{stored, odd("65"), "65"}, {stored, odd("31,562"), "31562"}, {stored, "987", "987"},
	} {
		if got := say(c.font.Read(p.show(c.shown), region)); got != c.want {
			t.Errorf("%q reads as %q, want %q", c.shown, got, c.want)
		}
	}
}

func TestTeachingSomeDigitsSpoilsNoOthers(t *testing.T) {
	p := newPanel(t)
	font := teach(t, nil, p.show("Moves 81"), "81")
	for _, text := range []string{"30", "69", "57", "24", "18"} {
		if got := say(font.Read(p.show("Moves "+text), region)); got != text {
			t.Errorf("%s reads as %q", text, got)
		}
	}
}

func TestASlipIsMendedByTeachingAgain(t *testing.T) {
	p := newPanel(t)
	font := teach(t, teach(t, nil, p.show("26"), "25"), p.show("26"), "26")
	if got := say(font.Read(p.show("62"), region)); got != "62" {
		t.Errorf("62 reads as %q", got)
	}
}

func TestTeachingRefuses(t *testing.T) {
	p := newPanel(t)
	for _, c := range []struct{ shown, text, want string }{
		{"26", "many", "is not a number"}, {"26", "", "is not a number"}, {"26", "2.6", "is not a number"},
		{"26", "2", "cannot be made out"}, {"26", "2626", "cannot be made out"}, {"", "26", "cannot be made out"},
	} {
		if _, err := untaught.Teach(p.show(c.shown), region, c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q as %q: %v", c.shown, c.text, err)
		}
	}
	if _, err := untaught.Teach(p.show("26"), region.Inset(-40), "26"); err == nil {
		t.Error("a region that leaves the picture is taught")
	}
}

func TestADamagedFontIsRefused(t *testing.T) {
	pixels := strings.Repeat("AAAA", 36)
	if err := json.Unmarshal([]byte(`{"glyphs": [{"char": "7", "pixels": "`+pixels+`"}]}`), new(digits.Font)); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		`[]`, `{"glyphs": [{"char": "x", "pixels": "` + pixels + `"}]}`, `{"glyphs": [{"char": "7", "pixels": "AAAA"}]}`,
		`{"places": [{"size": [100, 40], "line": {"y": 20, "height": 0.001}}]}`, `{"places": [{"size": [100, 40], "line": {"y": 1e9, "height": 20}}]}`,
	} {
		if json.Unmarshal([]byte(text), new(digits.Font)) == nil {
			t.Errorf("%.60s is taken", text)
		}
	}
}
