package tune

import (
	"golang.org/x/sys/cpu"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
)

func init() {
	if cpu.X86.HasAVX2 {
		activate, scatter, addScaled, dot = activateAVX2, scatterAVX2, addScaledAVX2, dotAVX2
	}
}

//go:noescape
func activateAVX2(to *vector, rows *[256]vector, s board.Shapes)

//go:noescape
func scatterAVX2(rows *[256]vector, s board.Shapes, active, v *vector, scale float32)

//go:noescape
func addScaledAVX2(to, v *vector, scale float32)

//go:noescape
func dotAVX2(a, b *vector) (sum float32)
