package figures

import (
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

// pathsTable times one thread on each instruction set, beside what a Go programmer
// has without this package.
func pathsTable(t *table.Table) {
	const n = 1 << 16
	narrow, wide := newWorkload[uint32](t, n, "uniform"), newWorkload[float64](t, n, "uniform")
	dst := make([]uint32, n)
	src := uniform[uint32](n)
	titles := []string{"2^16 elements", "slices.Sort, or a loop"}
	for _, level := range isa.Available() {
		titles = append(titles, level.String())
	}
	t.Header(titles...)
	pathsRow(t, "Sort u32", narrow.ours(slices.Sort), narrow.sort(1))
	pathsRow(t, "Sort f64", wide.ours(slices.Sort), wide.sort(1))
	loop := sidebyside.Func(func() {
		dst := dst[:len(src)] // This spares the loop its bounds checks.
		var total uint32
		for i, x := range src {
			total += x
			dst[i] = total
		}
	})
	pathsRow(t, "InclusiveScan u32", loop, sidebyside.Func(func() { algos.InclusiveScan(1, dst, src, algos.Sum[uint32]{}) }))
}

func pathsRow(t *table.Table, label string, plain, ours sidebyside.Contender) {
	defer func(level isa.Level) { isa.Active = level }(isa.Active)
	contenders := []sidebyside.Contender{plain}
	for _, level := range isa.Available() {
		contenders = append(contenders, sidebyside.Contender{Run: func(n int) time.Duration {
			isa.Active = level
			return ours.Run(n)
		}})
	}
	cells := []string{label}
	for _, seconds := range sidebyside.Measure(budget, contenders...) {
		cells = append(cells, sidebyside.Time(seconds))
	}
	t.Row(cells...)
}
