package gemm

import (
	"cmp"
	"fmt"
	"math/cmplx"

	"github.com/hpcbench/hpcbench/bench"
)

const (
	// samples is the number of elements that go to the oracle beside a projection.
	samples = 16
	// countedTerms limits the oracle's work in counting the wrong elements.
	countedTerms = 1 << 21
	// specialTerms limits the products of special data whose every element goes to the oracle.
	specialTerms = 1 << 14
)

// An expectation holds what is known of the right result of one product.
type expectation struct {
	projection projection // nil if the samples are all the elements
	samples    []sample
}

// expect works out the expectation of product t.
func (p *problem) expect(t int) expectation {
	switch {
	case p.samplesAll():
		return expectation{samples: p.samplesWhere(t, func(int, int) bool { return true })}
	case p.data == specialData:
		// The oracle gets the rows and columns that a NaN or an infinity reaches,
		// and at least one element of each of the others.
		finite := p.newFiniteProjection(t)
		return expectation{finite, p.samplesWhere(t, func(i, j int) bool {
			return finite.reaches(i, j) || (p.share.c.Top+i)%p.n == (p.share.c.Left+j)%p.m
		})}
	case p.data.isExact():
		return expectation{projection: p.newExactProjection(t)}
	default:
		return expectation{p.newRoundedProjection(t), p.randomSamples(t)}
	}
}

// samplesAll reports whether every element goes to the oracle.
func (p *problem) samplesAll() bool {
	elements := p.m * p.n
	if p.data == specialData && (p.alpha == 0 || elements*p.k <= specialTerms) {
		return true
	}
	return p.example != nil || elements <= samples/p.count
}

// samplesWhere returns the chosen elements of product t.
func (p *problem) samplesWhere(t int, chosen func(i, j int) bool) []sample {
	oracle := p.oracle(t)
	var all []sample
	for j := range p.spec.N {
		for i := range p.spec.M {
			if chosen(i, j) {
				all = append(all, oracle.sample(i, j))
			}
		}
	}
	return all
}

// randomSamples returns those samples of product t that lie in this process's block. The
// first is the last element of C, which is in the tail of a kernel in both dimensions.
func (p *problem) randomSamples(t int) []sample {
	indices := []int{p.m*p.n - 1}
	for s := 1; s < samples/p.count; s++ {
		indices = append(indices, int(p.weights.At(-t*samples-s)%uint64(p.m*p.n)))
	}
	oracle := p.oracle(t)
	block := p.share.c
	var held []sample
	for _, index := range indices {
		i, j := index%p.m-block.Top, index/p.m-block.Left
		if 0 <= i && i < block.M && 0 <= j && j < block.N {
			held = append(held, oracle.sample(i, j))
		}
	}
	return held
}

// expectAll works out the expectation of each product, unless that has been done.
func (p *problem) expectAll() {
	if p.expectations != nil {
		return
	}
	p.expectations = make([]expectation, p.count)
	expectRange := func(lo, hi int) {
		for t := lo; t < hi; t++ {
			p.expectations[t] = p.expect(t)
		}
	}
	if p.share.isSpread() {
		expectRange(0, p.count) // Only this goroutine may talk to the other ranks.
		return
	}
	bench.Split(p.count, grain/(p.m*p.n+(p.m+p.n)*p.k), expectRange)
}

// verify judges what iterations 0 to n-1 wrote.
func (p *problem) verify(n int) error {
	var results []matrix
	// An empty C has nothing to judge, and its guard zones show any write.
	if p.m > 0 && p.n > 0 {
		results = p.results[:min(n, len(p.results))]
		p.expectAll()
	}
	// The projections come first, since every rank must take part in all of them.
	suspects := make([][]int, len(results))
	for i, c := range results {
		suspects[i] = p.suspectRows(c)
	}
	if err := cmp.Or(p.share.err, p.verifySurroundings()); err != nil {
		return err
	}
	for i, c := range results {
		if err := p.verifyGaps(c); err != nil {
			return err
		}
		for t, suspect := range suspects[i] {
			if err := p.verifyProduct(t, c.from(t), suspect); err != nil {
				return err
			}
		}
	}
	return nil
}

// suspectRows returns, for each product in c, a row that seems to be wrong, or -1.
func (p *problem) suspectRows(c matrix) []int {
	rows := make([]int, p.count)
	for t, e := range p.expectations {
		rows[t] = -1
		if e.projection != nil {
			rows[t] = e.projection.suspectRow(c.from(t))
		}
	}
	return rows
}

// verifySurroundings judges what the calls must leave alone, beside what the harness does.
func (p *problem) verifySurroundings() error {
	if p.data == subnormalData && bench.FlushesSubnormals() {
		// The inputs may have been flushed as they were made, and then a right result proves nothing.
		return bench.Wrongf("subnormal numbers are kept", "since the library loaded, or since an earlier call, its thread flushes subnormal numbers")
	}
	if p.locked != nil {
		return p.locked.intact()
	}
	return nil
}

func (p *problem) verifyGaps(c matrix) error {
	for line := range p.gaps() {
		if at := firstOverwritten(c.gap(line)); at >= 0 {
			return bench.Wrongf("padding untouched", "the call wrote element %d of line %d of C, whose lines have %d elements and a leading dimension of %d",
				c.Length+at/p.typ.Size(), line, c.Length, c.LD)
		}
	}
	return nil
}

// verifyProduct judges c as the result of product t, by the samples and the suspect row.
func (p *problem) verifyProduct(t int, c matrix, suspect int) error {
	for _, s := range p.expectations[t].samples {
		if !s.allows(c.at(s.i, s.j)) {
			return p.describe(t, s, c)
		}
	}
	if suspect < 0 {
		return nil
	}
	// A projection only points at a row. A failure needs an element that the oracle rejects.
	oracle := p.oracle(t)
	for j := range p.spec.N {
		if s := oracle.sample(suspect, j); !s.allows(c.at(suspect, j)) {
			return p.describe(t, s, c)
		}
	}
	return nil
}

// describe returns the error for a wrong element of product t.
func (p *problem) describe(t int, s sample, c matrix) error {
	got := c.at(s.i, s.j)
	detail := fmt.Sprintf("C[%d,%d] = %s, want %s", p.share.c.Top+s.i, p.share.c.Left+s.j, p.spell(got), p.spell(s.want))
	if s.tolerance > 1e-300 {
		detail += fmt.Sprintf(" ± %.2g", s.tolerance)
	}
	if p.count > 1 {
		detail += fmt.Sprintf(" in product %d of %d", t, p.count)
	}
	if elements := p.spec.M * p.spec.N; elements <= countedTerms/(p.k+1) {
		detail += fmt.Sprintf(" (%d of %d elements differ)", p.countWrong(t, c), elements)
	}
	return bench.Wrongf(p.brokenRule(s.want, got), "%s", detail)
}

func (p *problem) spell(z complex128) string {
	if p.typ.IsComplex() {
		return fmt.Sprint(z)
	}
	return fmt.Sprint(real(z))
}

func (p *problem) countWrong(t int, c matrix) int {
	oracle := p.oracle(t)
	wrong := 0
	for j := range p.spec.N {
		for i := range p.spec.M {
			if !oracle.sample(i, j).allows(c.at(i, j)) {
				wrong++
			}
		}
	}
	return wrong
}

// brokenRule names the property that a wrong element lacks.
func (p *problem) brokenRule(want, got complex128) string {
	switch {
	case p.alpha == 0 && p.data == specialData && p.k > 0 && !cmplx.IsNaN(want) && !isFinite(got):
		return "alpha = 0 ignores A and B"
	case p.alpha == 0 || p.k == 0:
		return "an empty product scales C by beta"
	case p.beta == 0 && isFinite(want) && cmplx.IsNaN(got):
		return "beta = 0 overwrites C"
	case !isFinite(want):
		return "NaN and infinity propagate"
	}
	return "matrix product"
}
