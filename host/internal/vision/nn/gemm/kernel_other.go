//go:build !amd64

package gemm

const accelerated = false

func kernel(*tile) {}
