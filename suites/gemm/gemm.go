// Package gemm measures the matrix product C = α·op(A)·op(B) + β·C.
//
// [Suite] is the suite, and [Adapter] adds a Go function of one's own to it.
package gemm

import (
	"errors"
	"fmt"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/mpi/gridgemm"
)

const name = "Gemm"

// Suite is the suite of matrix products.
var Suite = &bench.Suite{
	Name:  name,
	Doc:   "matrix products: C = α·op(A)·op(B) + β·C",
	Axes:  axes,
	Cases: bench.Cases{Timed: timed, Checked: checked},
	Adapters: []bench.Adapter{
		refAdapter,
		goAdapter,
		blasAdapter,
		mpiAdapter,
		cublasAdapter,
	},
	Validate:   validate,
	Work:       work,
	Memory:     memory,
	Companions: companions,
}

const (
	mostCallers = 1 << 10
	// mostAliasedK is a length at which a sum of ones stays exact in every type, under any α.
	mostAliasedK = 1 << 20
)

func validate(c bench.Case) error {
	p := parse(c)
	if err := p.validateScalar("alpha", p.alphaName); err != nil {
		return err
	}
	if err := p.validateScalar("beta", p.betaName); err != nil {
		return err
	}
	switch {
	case p.callers > mostCallers:
		return fmt.Errorf("the limit for callers is %d", mostCallers)
	case isTensorType(p.typ) && !p.data.suitsTensorTypes():
		return fmt.Errorf("data=%s needs type f32, f64, c64 or c128", p.data)
	case p.data == aliasedData && p.k > mostAliasedK:
		return errors.New("data=aliased is for a K of up to 2^20")
	case p.example != nil:
		return p.validateExample()
	}
	return nil
}

func (p *params) validateScalar(axis string, value scalar) error {
	if value.isComplex() && !p.typ.IsComplex() {
		return fmt.Errorf("%s=%s needs a complex type", axis, value)
	}
	if value.isFraction() && (p.data.isExact() || isTensorType(p.typ)) {
		return fmt.Errorf("%s=%s needs inexact data of type f32, f64, c64 or c128", axis, value)
	}
	return nil
}

func (p *params) validateExample() error {
	e := p.example
	m, n, k := len(e.a), len(e.b[0]), len(e.b)
	if p.m != m || p.n != n || p.k != k {
		return fmt.Errorf("example=%s has n=%dx%dx%d", e.name, m, n, k)
	}
	if p.alphaName != one || p.betaName != zero || p.data != randomData || p.typ.IsComplex() {
		return errors.New("an example is real, and has its own alpha, beta and data")
	}
	return nil
}

// work counts 2 operations for a real term and 8 for a complex one.
func work(c bench.Case) bench.Work {
	p := parse(c)
	if p.terms() == 0 || p.alphaName == zero || p.alphaName == minusZero {
		return bench.Work{}
	}
	operations := 2.0
	if p.typ.IsComplex() {
		operations = 8
	}
	return bench.Flops(operations * p.terms())
}

func memory(c bench.Case) float64 {
	const (
		packingBytes = 32 << 20 // of a library's packed panels
		callBytes    = 1 << 10  // of a recorded call
		vectorBytes  = 128      // of the verification, for each row and column
	)
	p := parse(c)
	holders := 1
	if p.home == homeGrid {
		holders = p.ranks
	}
	largest := blocksOf(p.m, p.n, p.k, holders-1, holders)
	a, b, result := p.layouts(largest)
	elements := span(a) + span(b) + span(result)
	if p.betaName != zero {
		elements += span(result)
	}
	if p.home == homeRoot {
		elements += elements / float64(p.ranks) // Rank 0 keeps its blocks beside the whole matrices.
	}
	panels := 0.0
	if p.ranks > 0 {
		panels = gridgemm.PanelElements(new(p.wholeSpec()), p.ranks)
	}
	sides := largest.c.M + largest.c.N + max(largest.a.N, largest.b.M)
	eachProduct := elements*float64(p.typ.Size()) + callBytes + vectorBytes*float64(sides)
	return packingBytes + p.products()*eachProduct + panels*float64(p.typ.Size())
}

// span returns the elements of a matrix and its gaps, as a number that cannot overflow.
func span(l blas.Layout) float64 { return float64(l.Lines) * float64(l.LD) }

// companions asks for the same product on inputs with an exact answer, where no
// tolerance can hide a wrong element or a short significand.
func companions(c bench.Case) []bench.Case {
	p := parse(c)
	if p.data != randomData || p.example != nil {
		return nil
	}
	exact := c.With("data", string(exactData))
	if p.alphaName.isFraction() {
		exact = exact.With("alpha", string(general))
	}
	if p.betaName.isFraction() {
		exact = exact.With("beta", string(general))
	}
	return []bench.Case{exact}
}
