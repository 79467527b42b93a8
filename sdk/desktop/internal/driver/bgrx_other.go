//go:build !amd64

package driver

// convertSteps converts whole steps of BGRX pixels, and returns how many bytes that was.
func convertSteps(dst, src []byte) int { return convertStepsGo(dst, src) }
