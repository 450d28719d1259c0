package blas

import "unsafe"

const (
	// An operand that spans up to directBytes is read where it lies.
	directBytes = 128 << 10
	// So is an A that meets up to directColumns real columns of B.
	directColumns = 24
	// A product of up to fewTerms terms is an update of low rank.
	fewTerms = 4
	// The hardware's prefetchers follow only so many streams, so an operand that comes
	// from memory unpacked is read that many lines at a time.
	streams = 32
	// streamedBytes is the part of C that such an operand updates at a time.
	streamedBytes = 1 << 20
)

func ceilDiv(n, d int) int { return (n + d - 1) / d }

func roundUp(n, unit int) int { return ceilDiv(n, unit) * unit }

// blockSize returns the size of the fewest equal blocks, of at most about most,
// that cover n in whole units.
func blockSize(n, most, unit int) int {
	if n <= most {
		return n
	}
	return roundUp(ceilDiv(n, ceilDiv(n, most)), unit)
}

// blocked computes a product on one goroutine, by Goto's loops: a block of A is
// packed so that it stays in the second-level cache while panels of B pass by.
//
// Packing is skipped where it cannot pay. The kernel reads a B with contiguous columns
// as fast as a packed one, and likewise an A that is small or is used only a few times.
func (e *engine) blocked(p *product, w *workspace) {
	largeA := p.K*p.AStep > directBytes
	largeTransposedB := p.BStep > p.BColumn && p.K*p.BStep > directBytes
	packA := p.aRow != e.Size || largeA && p.N*e.Parts > directColumns
	packB := largeTransposedB && p.M > e.panelRows

	mc := e.mc
	kc := blockSize(p.K, e.kc, 1)
	nc := p.N
	switch {
	case largeA && !packA && p.M > e.panelRows: // A streams from memory by columns.
		mc = blockSize(p.M, max(streamedBytes/p.N/e.Size, e.panelRows), e.panelRows)
		kc = blockSize(p.K, streams, 1)
	case largeTransposedB && !packB && p.N > e.mostColumns: // B streams from memory by rows.
		kc = blockSize(p.K, streams, 1)
	case p.K <= fewTerms: // The time goes into writing C, which is quickest in long runs.
		mc = blockSize(p.M, e.mc*e.kc/p.K, e.panelRows)
	default: // A shallower block of A may be taller, up to four times.
		mc = blockSize(p.M, e.mc*e.kc/max(kc, e.kc/4), e.panelRows)
	}
	if packB {
		nc = blockSize(p.N, e.nc, e.columns)
	}

	b := p.Block
	e.setUnpacked(&b)
	for j := 0; j < p.N; j += nc {
		b.N = min(nc, p.N-j)
		b.Scalars = p.Scalars
		for l := 0; l < p.K; l += kc {
			b.K = min(kc, p.K-l)
			b.B = unsafe.Add(p.B, l*p.BStep+j*p.BColumn)
			if packB {
				e.packB(&b, p.BStep, &w.b)
			}
			for i := 0; i < p.M; i += mc {
				b.M = min(mc, p.M-i)
				b.A = unsafe.Add(p.A, i*p.aRow+l*p.AStep)
				b.C = unsafe.Add(p.C, i*e.Size+j*p.CColumn)
				if packA {
					e.packA(&b, p.aRow, p.AStep, &w.a)
				}
				e.Multiply(&b)
			}
			e.accumulate(&b.Scalars)
		}
	}
}
