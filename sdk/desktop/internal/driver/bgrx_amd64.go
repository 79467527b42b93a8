package driver

import "golang.org/x/sys/cpu"

// convertSteps converts whole steps of BGRX pixels, and returns how many bytes that was.
func convertSteps(dst, src []byte) int {
	if !cpu.X86.HasAVX2 {
		return convertStepsGo(dst, src)
	}
	size := len(src) / step * step
	convertStepsAVX2(dst[:size], src[:size])
	return size
}

//go:noescape
func convertStepsAVX2(dst, src []byte)
