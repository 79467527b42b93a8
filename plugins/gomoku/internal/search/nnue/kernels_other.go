//go:build !amd64 && !arm64

package nnue

// vectorKernels returns the quickest set for this processor.
func vectorKernels() kernelSet { return plainKernels }
