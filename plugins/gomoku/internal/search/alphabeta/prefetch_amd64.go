package alphabeta

// prefetch starts to load a bucket, which then arrives while a stone is being placed.
//
//go:noescape
func prefetch(b *bucket)
