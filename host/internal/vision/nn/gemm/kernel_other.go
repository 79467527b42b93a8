//go:build !amd64 && !arm64

package gemm

const accelerated = false

func kernel(*tile) {}
