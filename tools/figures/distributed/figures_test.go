package figures

import (
	"maps"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/tools/figures/table"
)

// jobTables has the function of each table that is measured on two ranks.
var jobTables = map[string]func(*job){
	"fft":  fftTable,
	"gemm": gemmTable,
	"scan": scanTable,
	"sort": sortTable,
}

func BenchmarkFigures(b *testing.B) {
	table.Run(b, "memory", memoryTable)
	for _, name := range slices.Sorted(maps.Keys(jobTables)) {
		table.Run(b, name, func(t *table.Table) { onTwoRanks(t, name) })
	}
}
