package gemm

// Every arm64 processor has NEON.
const accelerated = true

//go:noescape
func kernel(t *tile)
