package gemm

import (
	"slices"

	"github.com/hpcbench/hpcbench/bench"
)

// An example is a textbook product, c = a·b, by rows.
type example struct {
	name    string
	a, b, c [][]float64
}

func constant(n int, v float64) [][]float64 {
	return slices.Repeat([][]float64{slices.Repeat([]float64{v}, n)}, n)
}

var (
	eights = &example{name: "eights", a: constant(4, 1), b: constant(4, 2), c: constant(4, 8)}
	// Unlike the first example, this one tells the storage orders apart.
	twoByThree = &example{
		name: "twobythree",
		a:    [][]float64{{1, 2, 3}, {4, 5, 6}},
		b:    [][]float64{{7, 8}, {9, 10}, {11, 12}},
		c:    [][]float64{{58, 64}, {139, 154}},
	}

	examples = map[string]*example{eights.name: eights, twoByThree.name: twoByThree}
)

var exampleSweeps = []bench.Sweep{
	"example=eights/n=4/order=col,row/type=f32,f64,tf32,f16,bf16",
	"example=twobythree/n=2x2x3/order=col,row/trans=nn,tt/type=f32,f64,tf32,f16,bf16",
}

func literal(rows [][]float64) source {
	return func(_, i, j int, _ uint64) float64 { return rows[i][j] }
}
