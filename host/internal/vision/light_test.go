package vision_test

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/host/internal/vision/visiontest"
)

// The board darkens by 10% to 25% from left to right. Red has the numbers of two kinds as well.
func TestUnevenLightSplitsNoKind(t *testing.T) {
	for seed := range uint64(16) {
		r := rand.New(rand.NewPCG(seed, 0))
		var deal []byte
		for len(deal) < 8*9-1 {
			piece, n := "rrrgbyo"[r.IntN(7)], len(deal)
			if n%9 == 8 {
				piece = ' '
			} else if n >= 2 && deal[n-1] == piece && deal[n-2] == piece || n >= 18 && deal[n-9] == piece && deal[n-18] == piece {
				continue
			}
			deal = append(deal, piece)
		}
		picture, layout := draw(string(deal), 40)
		depth, width := 0.1+0.01*float64(seed), picture.Rect.Dx()
		for i, v := range picture.Pix {
			if i%4 < 3 {
				picture.Pix[i] = uint8(float64(v) * (1 - depth*float64(i/4%width)/float64(width)))
			}
		}
		if model := must(t)(vision.Learn([]*image.RGBA{picture}, layout, visiontest.Tiles, nil)); len(model.Palette()) > 5 {
			t.Errorf("seed %d: the kinds are %s", seed, names(model))
		}
	}
}

func TestTheLightComesBackAfterAFlash(t *testing.T) {
	reader := readerOf(t, gemModel(t))
	plain, layout := draw(secondDeal, 40)
	reader.Read(plain, layout)
	reader.RefuseNeutralLight()
	if reader.Read(sketch.Lit(plain, 1.05, 0.92, 0.88), layout); reader.Gain()[2] < 1.1 {
		t.Fatalf("the flash has the gain %v", reader.Gain())
	}
	if reader.Read(plain, layout); reader.Gain()[2] > 1.02 {
		t.Errorf("after the flash, the gain is %v", reader.Gain())
	}
}
