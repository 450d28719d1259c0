package algos

import "github.com/hpcbench/hpcbench/algos/internal/kernel"

// An engine folds and scans on one thread, by the fastest means that its operator
// has: vector kernels, loops with Combine inlined, or loops that call Combine.
type engine[T any] struct {
	Operator[T]
	identity T
	loops    builtIn[T]       // nil if the operator's type is the caller's
	kernels  *kernel.Operator // nil then too, and for NewOperator, and on the portable path
}

func newEngine[T any](op Operator[T]) (e engine[T]) {
	e.init(op)
	return e
}

// init is newEngine without the copy of the result, which would slow a short scan.
func (e *engine[T]) init(op Operator[T]) {
	e.Operator = op
	e.identity = op.Identity()
	loops, ok := op.(builtIn[T])
	if !ok {
		return
	}
	// A caller's type that embeds one of ours has its methods, but may combine otherwise.
	self, kernels := loops.describe()
	if self == op {
		e.loops = loops
		e.kernels = kernels
	}
}

// fold returns carry ⊕ src[0] ⊕ … ⊕ src[n−1].
func (e *engine[T]) fold(carry T, src []T) T {
	if e.loops == nil {
		return foreign[T]{e.Operator}.fold(carry, src)
	}
	if e.kernels != nil {
		b := bodyOf(src, e.kernels.Width, false)
		if b.bytes > 0 {
			total := e.kernels.Fold(kernel.Address(src), b.bytes, kernel.Wrap(carry), kernel.Wrap(e.identity))
			carry = kernel.Unwrap[T](total)
			src = src[b.hi:]
		}
	}
	return e.loops.fold(carry, src)
}

// scanOperands are what a scan reads and writes.
type scanOperands[T any] struct {
	kind     kernel.ScanKind
	dst, src []T
	heads    []uint8 // nil unless the scan is segmented
}

// headsOf returns the head flags of a range, or nil if the scan is not segmented.
func (s *scanOperands[T]) headsOf(lo, hi int) []uint8 {
	if s.heads == nil {
		return nil
	}
	return s.heads[lo:hi]
}

// scan scans the elements from lo up to hi, going on from carry. It prefetches the
// source at a distance of ahead bytes.
func (e *engine[T]) scan(carry T, s *scanOperands[T], lo, hi, ahead int, stream bool) {
	if e.kernels != nil {
		b := bodyOf(s.dst[lo:hi], e.kernels.Width, stream)
		if b.bytes > 0 {
			start := lo + b.lo
			if b.lo > 0 {
				carry = e.scanByLoop(carry, s, lo, start)
			}
			last := e.kernels.Scans[s.kind](
				kernel.Address(s.dst[start:]), kernel.Address(s.src[start:]), kernel.Address(s.headsOf(start, hi)),
				b.bytes, ahead, stream, kernel.Wrap(carry), kernel.Wrap(e.identity))
			carry = kernel.Unwrap[T](last)
			lo += b.hi
		}
	}
	if lo < hi {
		e.scanByLoop(carry, s, lo, hi)
	}
}

// scanByLoop scans a range without vector kernels, and returns the carry for what follows.
func (e *engine[T]) scanByLoop(carry T, s *scanOperands[T], lo, hi int) T {
	dst, src := s.dst[lo:hi], s.src[lo:hi]
	heads := s.headsOf(lo, hi)
	if e.loops == nil {
		return foreign[T]{e.Operator}.scan(carry, dst, src, heads, s.kind)
	}
	return e.loops.scan(carry, dst, src, heads, s.kind)
}
