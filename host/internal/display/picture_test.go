package display

import (
	"encoding/base64"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

func TestALossyWebPKeepsItsColours(t *testing.T) {
	// 16×16 pixels of #f0e010, as libwebp saves them.
	data, _ := base64.StdEncoding.DecodeString("UklGRjoAAABXRUJQVlA4IC4AAACQAQCdASoQABAAAgA0JaACdLoAA5gA/vVxH/774f94E/974f5xftSiCkrYAAAA")
	picture, err := OpenPicture(testrig.WriteFile(t, "yellow.webp", string(data)))
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range [...]int{0xf0, 0xe0, 0x10} {
		if got := int(picture.Image.Pix[i]); max(got-want, want-got) > 3 {
			t.Errorf("the colour is %v", picture.Image.At(0, 0))
		}
	}
}
