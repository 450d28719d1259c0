package figures

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/blas/cblas"
	"github.com/hpcbench/hpcbench/mpi/gridgemm"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
)

// gemmTable times C = A·B for square matrices of float64 that stay spread over the ranks.
// ScaLAPACK is timed on both grids of two ranks and with several block sizes, and its
// best time counts.
func gemmTable(j *job) {
	peer := openScaLAPACK()
	j.Libraries = append(j.Libraries, peer.version)
	grid := must(gridgemm.NewGrid(j.world))
	defer func() { check(grid.Close()) }()
	j.Header = []string{"n", "2 ranks", "pdgemm on 2 ranks", "its best grid and block", "2 threads", "against pdgemm", "against 2 threads"}
	for _, n := range []int{512, 1024, 2048} {
		whole := newSquareProduct(n)
		contenders := []contender{whole.bySumma(grid), {threaded: true, run: whole.multiply}}
		var settings []string
		for _, g := range peer.grids {
			for _, block := range []int{64, 256} {
				contenders = append(contenders, whole.byPdgemm(peer, g, block))
				settings = append(settings, fmt.Sprintf("%d×%d, %d", g.rows, g.columns, block))
			}
		}
		times := j.measure(500*time.Millisecond, contenders...)
		ours, threads, theirs := times[0], times[1], times[2:]
		best := slices.Min(theirs)
		j.Rows = append(j.Rows, []string{
			fmt.Sprint(n),
			sidebyside.Time(ours),
			sidebyside.Time(best),
			settings[slices.Index(theirs, best)],
			sidebyside.Time(threads),
			sidebyside.Ratio(best / ours),
			sidebyside.Ratio(threads / ours),
		})
	}
}

// A squareProduct has whole column-major matrices, the same on both ranks.
type squareProduct struct {
	n       int
	a, b, c []float64
}

func newSquareProduct(n int) *squareProduct {
	r := rand.New(rand.NewPCG(1, 2))
	p := &squareProduct{n: n, a: make([]float64, n*n), b: make([]float64, n*n), c: make([]float64, n*n)}
	for i := range p.a {
		p.a[i] = r.Float64() - 0.5
		p.b[i] = r.Float64() - 0.5
	}
	check(p.multiply())
	return p
}

func (p *squareProduct) multiply() error {
	return blas.Gemm(&blas.Spec{M: p.n, N: p.n, K: p.n, Threads: 2}, 1, p.a, p.b, 0, p.c)
}

// spread returns the contender that multiplies this rank's rows and columns of the matrices.
// It first makes sure that the result is right.
func (p *squareProduct) spread(name string, rows, columns []int, bind func(a, b, c []float64) func() error) contender {
	pick := func(whole []float64) []float64 {
		part := make([]float64, 0, len(rows)*len(columns))
		for _, j := range columns {
			for _, i := range rows {
				part = append(part, whole[j*p.n+i])
			}
		}
		return part
	}
	c := make([]float64, len(rows)*len(columns))
	run := bind(pick(p.a), pick(p.b), c)
	check(run())
	if !slices.EqualFunc(c, pick(p.c), func(x, y float64) bool { return math.Abs(x-y) < 1e-9 }) {
		log.Fatalf("%s and package blas disagree at n = %d", name, p.n)
	}
	return contender{run: run}
}

// cyclic returns the indices below n that one of some ranks gets, if blocks are dealt in turn.
func cyclic(n, block, rank, ranks int) []int {
	var indices []int
	for i := range n {
		if i/block%ranks == rank {
			indices = append(indices, i)
		}
	}
	return indices
}

func (p *squareProduct) bySumma(grid *gridgemm.Grid) contender {
	summa := must(gridgemm.NewSumma[float64](grid, blas.Spec{M: p.n, N: p.n, K: p.n, Threads: 1}))
	block := grid.Block(p.n, p.n)
	all := cyclic(p.n, 1, 0, 1)
	rows := all[block.Top:][:block.M]
	columns := all[block.Left:][:block.N]
	return p.spread("package gridgemm", rows, columns, func(a, b, c []float64) func() error {
		return func() error { return summa.Gemm(1, a, b, 0, c) }
	})
}

func (p *squareProduct) byPdgemm(peer *scaLAPACK, g blacsGrid, block int) contender {
	rows := cyclic(p.n, block, g.row, g.rows)
	columns := cyclic(p.n, block, g.column, g.columns)
	const dense = 1
	descriptor := native.Slice([]int32{dense, g.context, int32(p.n), int32(p.n), int32(block), int32(block), 0, 0, int32(len(rows))})
	n := native.Ptr(new(int32(p.n)))
	first := native.Ptr(new(int32(1)))
	return p.spread("ScaLAPACK", rows, columns, func(a, b, c []float64) func() error {
		return peer.pdgemm.Record(native.String("N"), native.String("N"), n, n, n,
			native.Ptr(new(1.0)),
			native.Slice(a), first, first, descriptor,
			native.Slice(b), first, first, descriptor,
			native.Ptr(new(0.0)),
			native.Slice(c), first, first, descriptor).Do
	})
}

// scaLAPACK is Debian's build for Open MPI, on one thread of the system's BLAS.
type scaLAPACK struct {
	version string
	pdgemm  native.Symbol
	grids   []blacsGrid
}

// A blacsGrid is a grid of ScaLAPACK's, and this rank's place in it.
type blacsGrid struct {
	context                    int32
	rows, columns, row, column int
}

func openScaLAPACK() *scaLAPACK {
	var s scaLAPACK
	var get, initGrid, gridInfo native.Symbol
	library := must(native.Open("", native.Local, "libscalapack-openmpi.so.2.2"))
	check(library.Bind(map[string]*native.Symbol{
		"Cblacs_get":      &get,
		"Cblacs_gridinit": &initGrid,
		"Cblacs_gridinfo": &gridInfo,
		"pdgemm_":         &s.pdgemm,
	}))
	// Through ScaLAPACK's own file, the loader finds the BLAS that it links.
	linked := must(cblas.Open(library.Path()))
	linked.SetThreads(1)
	version, kernel := linked.Version()
	s.version = fmt.Sprintf("ScaLAPACK 2.2 on %s (%s)", version, kernel)
	for _, shape := range [][2]int{{2, 1}, {1, 2}} {
		var context, rows, columns, row, column int32
		get.Call(native.Int(-1), native.Int(0), native.Ptr(&context)) // the context of all ranks
		initGrid.Call(native.Ptr(&context), native.String("Row"), native.Int(shape[0]), native.Int(shape[1]))
		gridInfo.Call(native.Int(context), native.Ptr(&rows), native.Ptr(&columns), native.Ptr(&row), native.Ptr(&column))
		s.grids = append(s.grids, blacsGrid{context, int(rows), int(columns), int(row), int(column)})
	}
	return &s
}
