package gemm

import (
	"math"
	"math/cmplx"

	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/reference"
)

// A sample is one element of the right result.
type sample struct {
	i, j      int
	want      complex128
	tolerance float64
	orNaN     bool // A NaN is right too.
}

func (s sample) allows(got complex128) bool {
	if cmplx.IsNaN(s.want) {
		return cmplx.IsNaN(got)
	}
	return got == s.want || s.orNaN && cmplx.IsNaN(got) || cmplx.Abs(got-s.want) <= s.tolerance
}

// An oracle gives the right elements of one product, each at the cost of its K terms.
type oracle struct {
	problem *problem
	gemm    reference.Gemm
}

// oracle returns the oracle of product t.
func (p *problem) oracle(t int) *oracle {
	gemm := reference.Gemm{K: p.k, Alpha: p.alpha, Beta: p.beta, A: p.a.from(t).reader(), B: p.b.from(t).reader()}
	if p.share.isSpread() {
		// An element of C needs a whole row of A and a whole column of B.
		gemm.A = p.a.remade(t, p.share.c.Top, 0)
		gemm.B = p.b.remade(t, 0, p.share.c.Left)
	}
	if p.beta != 0 {
		gemm.C = p.initial.from(t).reader()
	}
	return &oracle{problem: p, gemm: gemm}
}

// sample returns the element in row i and column j of this process's block.
func (o *oracle) sample(i, j int) sample {
	p := o.problem
	if p.example != nil {
		return sample{i: i, j: j, want: complex(p.example.c[p.share.c.Top+i][p.share.c.Left+j], 0)}
	}
	s := sample{i: i, j: j, want: o.gemm.At(i, j)}
	// That α = 0 leaves A and B unread is a rule of the BLAS, which has no tensor
	// types. For those the formula itself may hold, in which 0·∞ and 0·NaN are NaN.
	if p.alpha == 0 && (isTensorType(p.typ) || p.env.Assumed.Has(faults.ModelZeroTimesNaN)) {
		s.orNaN = o.hasSpecialFactor(i, j)
	}
	if !p.data.isExact() && !cmplx.IsInf(s.want) {
		s.tolerance = o.tolerance(i, j)
	}
	return s
}

// hasSpecialFactor reports whether a term of a real element has a NaN or an infinity.
func (o *oracle) hasSpecialFactor(i, j int) bool {
	for l := range o.gemm.K {
		if !isFinite(o.gemm.A(i, l)) || !isFinite(o.gemm.B(l, j)) {
			return true
		}
	}
	return false
}

func isFinite(z complex128) bool { return !cmplx.IsNaN(z) && !cmplx.IsInf(z) }

// tolerance returns the tighter of the two bounds on the error of an element.
func (o *oracle) tolerance(i, j int) float64 {
	g := &o.gemm
	var terms termSizes
	if g.Alpha != 0 {
		for l := range g.K {
			terms.add(g.Alpha * g.A(i, l) * g.B(l, j))
		}
	}
	if g.Beta != 0 {
		terms.add(g.Beta * g.C(i, j))
	}
	typ := o.problem.typ
	worst := worstError(typ, g.K+1) * terms.sum // The oracle's own result is rounded once.
	likely := likelyError(typ, g.K) * math.Sqrt(terms.squares)
	return min(worst, likely) + underflowError(typ, g.K)
}

// termSizes adds up the sizes of some terms, and their squares.
type termSizes struct{ sum, squares float64 }

func (t *termSizes) add(term complex128) {
	square := squaredSize(term)
	t.sum += math.Sqrt(square)
	t.squares += square
}
