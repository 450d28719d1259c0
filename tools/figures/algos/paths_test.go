package figures

import (
	"slices"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
)

// pathsTable times one thread on each instruction set, beside what a Go programmer
// has without this package.
func pathsTable(b *testing.B) {
	const n = 1 << 16
	narrow, wide := newWorkload[uint32](b, n, "uniform"), newWorkload[float64](b, n, "uniform")
	dst, src, sum := make([]uint32, n), uniform[uint32](n), algos.Sum[uint32]{}
	titles := []string{"2^16 elements", "slices.Sort, or a loop"}
	for level := range isa.Best() + 1 {
		titles = append(titles, level.String())
	}
	sidebyside.Header(out, titles...)
	pathsRow("Sort u32", narrow.ours(slices.Sort), narrow.sort(1))
	pathsRow("Sort f64", wide.ours(slices.Sort), wide.sort(1))
	loop := sidebyside.Func(func() {
		dst, total := dst[:len(src)], uint32(0)
		for i, x := range src {
			total += x
			dst[i] = total
		}
	})
	pathsRow("InclusiveScan u32", loop, sidebyside.Func(func() { algos.InclusiveScan(1, dst, src, sum) }))
	own := algos.NewOperator(0, func(a, b uint32) uint32 { return a + b })
	pathsRow("the same, by NewOperator", loop, sidebyside.Func(func() { algos.InclusiveScan(1, dst, src, own) }))
}

func pathsRow(label string, plain, ours sidebyside.Contender) {
	defer func(level isa.Level) { isa.Active = level }(isa.Active)
	contenders := []sidebyside.Contender{plain}
	for level := range isa.Best() + 1 {
		contenders = append(contenders, sidebyside.Contender{Run: func(n int) time.Duration {
			isa.Active = level
			return ours.Run(n)
		}})
	}
	cells := []string{label}
	for _, seconds := range sidebyside.Measure(budget, contenders...) {
		cells = append(cells, sidebyside.Time(seconds))
	}
	sidebyside.Row(out, cells...)
}
