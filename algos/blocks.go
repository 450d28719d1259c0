package algos

// ForEach calls f, concurrently, on blocks that together make up s. Handing over
// a block, not an element, lets the compiler put the work inside the loop.
func ForEach[T any](t Threads, s []T, f func(block []T)) {
	runJob[T, noResult](t, len(s), forEachJob[T]{s: s, f: f})
}

type forEachJob[T any] struct {
	noResult
	s []T
	f func(block []T)
}

func (j forEachJob[T]) Run(lo, hi int) noResult {
	j.f(j.s[lo:hi:hi])
	return noResult{}
}

// Generate has f fill dst, block by block and concurrently. at is the index in
// dst of the block's first element.
func Generate[T any](t Threads, dst []T, f func(block []T, at int)) {
	runJob[T, noResult](t, len(dst), generateJob[T]{dst: dst, f: f})
}

type generateJob[T any] struct {
	noResult
	dst []T
	f   func(block []T, at int)
}

func (j generateJob[T]) Run(lo, hi int) noResult {
	j.f(j.dst[lo:hi:hi], lo)
	return noResult{}
}

// Transform has f fill each block of dst from the same block of src,
// concurrently. dst may be src.
func Transform[U, T any](t Threads, dst []U, src []T, f func(dst []U, src []T)) {
	checkLength("dst", len(dst), len(src))
	runJob[T, noResult](t, len(src), transformJob[U, T]{dst: dst, src: src, f: f})
}

type transformJob[U, T any] struct {
	noResult
	dst []U
	src []T
	f   func(dst []U, src []T)
}

func (j transformJob[U, T]) Run(lo, hi int) noResult {
	j.f(j.dst[lo:hi:hi], j.src[lo:hi:hi])
	return noResult{}
}
