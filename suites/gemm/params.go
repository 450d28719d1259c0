package gemm

import (
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

var (
	// hostTypes are the types of every implementation.
	hostTypes = []element.Type{element.F32, element.F64, element.C64, element.C128}
	// tensorTypes are those of a GPU's tensor cores, which truncate their sums.
	tensorTypes = []element.Type{element.TF32, element.F16, element.BF16}
)

func isTensorType(t element.Type) bool { return slices.Contains(tensorTypes, t) }

// transposes has the values of the axis trans: a letter for op(A), and one for op(B).
var transposes = []string{"nn", "nt", "tn", "tt", "nc", "cn", "tc", "ct", "cc"}

func transposeOf(letter byte) blas.Transpose {
	switch letter {
	case 'n':
		return blas.NoTrans
	case 't':
		return blas.Trans
	default:
		return blas.ConjTrans
	}
}

// orders has the values of the axis order.
var orders = []string{blas.ColMajor: "col", blas.RowMajor: "row"}

// An api is the interface by which a BLAS is called.
type api string

const (
	autoAPI      api = "auto"
	fortranAPI   api = "fortran"
	lowercaseAPI api = "lowercase"
)

// A protection says what a BLAS may do to the pages of its matrices.
type protection string

const (
	openPages   protection = "open"
	lockedPages protection = "locked"
)

// A home is where the matrices of a distributed product lie before and after it.
type home string

const (
	homeRoot home = "root"
	homeGrid home = "grid"
)

var axes = []bench.Axis{
	element.Axis("the elements; tf32, f16 and bf16 are for GPUs", slices.Concat(hostTypes, tensorTypes)...),
	bench.Shape("n", "the size of square matrices, or MxNxK: C is M×N, and K is summed over", 0, 1, 3),
	bench.Option("trans", "op of A and of B: none, transposed, or conjugated too", transposes...),
	bench.Option("order", "the storage order", orders...),
	bench.Count("batch", "products in one iteration", 1).Or("1"),
	bench.Option("alpha", "α", slices.Concat([]scalar{one, zero}, otherScalars)...),
	bench.Option("beta", "β", slices.Concat([]scalar{zero, one}, otherScalars)...),
	bench.Shape("pad", "elements added to every leading dimension, or to each as AxBxC", 0, 1, 3).Or("0"),
	bench.Option("data", "the inputs", dataKinds...),
	bench.Count("callers", "threads that call at once, each on matrices of its own", 1).Or("1"),
	bench.Option("example", "a textbook product with literal values", "none", eights.name, twoByThree.name),
}

// The axes of single adapters.
var (
	apiAxis = bench.Option("api", "the interface: CBLAS if the library has its own, always Fortran's, or that with lowercase letters",
		autoAPI, fortranAPI, lowercaseAPI).AsNeutral()
	pagesAxis = bench.Option("pages", "locked starts each matrix after an unmapped page, and makes A and B read-only",
		openPages, lockedPages).AsNeutral()
	homeAxis = bench.Option("home", "where the matrices lie before and after: whole on rank 0, or in blocks over the grid",
		homeRoot, homeGrid).AsNeutral()
)

// params is a case, parsed.
type params struct {
	typ                 element.Type
	m, n, k             int
	transA, transB      blas.Transpose
	order               blas.Order
	batch               int
	alphaName, betaName scalar
	padA, padB, padC    int
	data                dataKind
	callers             int
	example             *example // nil for none

	// The rest is zero unless the adapter has the axis.
	api   api
	pages protection
	home  home
	ranks int
}

func parse(c bench.Case) params {
	trans := c.Get("trans")
	p := params{
		typ:       element.Parse(c.Get("type")),
		transA:    transposeOf(trans[0]),
		transB:    transposeOf(trans[1]),
		order:     blas.Order(slices.Index(orders, c.Get("order"))),
		batch:     c.Int("batch"),
		alphaName: scalar(c.Get("alpha")),
		betaName:  scalar(c.Get("beta")),
		data:      dataKind(c.Get("data")),
		callers:   c.Int("callers"),
		example:   examples[c.Get("example")],
		api:       api(optional(c, apiAxis.Name)),
		pages:     protection(optional(c, pagesAxis.Name)),
		home:      home(optional(c, homeAxis.Name)),
		ranks:     c.Ranks(),
	}
	p.m, p.n, p.k = triple(c.Shape("n"))
	p.padA, p.padB, p.padC = triple(c.Shape("pad"))
	return p
}

// optional returns the value of an axis, or "" if the case lacks the axis.
func optional(c bench.Case, axis string) string {
	value, _ := c.Lookup(axis)
	return value
}

// triple returns the three numbers of a shape that may give one for all.
func triple(shape []int) (first, second, third int) {
	if len(shape) == 1 {
		return shape[0], shape[0], shape[0]
	}
	return shape[0], shape[1], shape[2]
}

// wholeSpec returns the product that each caller computes.
func (p *params) wholeSpec() blas.Spec { return p.sizedSpec(p.m, p.n, p.k) }

// sizedSpec returns a product like the case's, but of other sizes.
func (p *params) sizedSpec(m, n, k int) blas.Spec {
	s := blas.Spec{M: m, N: n, K: k, Order: p.order, TransA: p.transA, TransB: p.transB, Batch: p.batch}
	s.LDA = s.A().LD + p.padA
	s.LDB = s.B().LD + p.padB
	s.LDC = s.C().LD + p.padC
	return s
}

// layouts returns the layouts of some blocks of the case's matrices.
func (p *params) layouts(held blocks) (a, b, c blas.Layout) {
	ofA := p.sizedSpec(held.a.M, held.c.N, held.a.N)
	ofB := p.sizedSpec(held.c.M, held.b.N, held.b.M)
	return ofA.A(), ofB.B(), ofA.C()
}

// products counts the matrix products of one iteration.
func (p *params) products() float64 { return float64(p.batch) * float64(p.callers) }

// terms counts the multiplications of elements in one iteration.
func (p *params) terms() float64 { return p.products() * float64(p.m) * float64(p.n) * float64(p.k) }
