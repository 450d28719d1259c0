package array_test

import (
	"slices"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/suites/reduce"
	"github.com/hpcbench/hpcbench/suites/scan"
	"github.com/hpcbench/hpcbench/suites/sort"
	"github.com/hpcbench/hpcbench/suites/vector"
)

// isLarge reports whether a kernel would take its path for data that is out of the cache.
func isLarge[T any](s []T) bool { return len(cast.Bytes(s)) >= 16<<20 }

// withoutTail returns the length of s, less any elements of a large s that fill no cache line.
func withoutTail[T any](s []T) int {
	if !isLarge(s) {
		return len(s)
	}
	return len(s) - len(s)%(64/cast.Size[T]())
}

// largeMutants are right below 16 MiB.
var largeMutants = []mutant{
	{"large sort leaves out its tail", "ascending order", sort.Keys(mine, func(keys []float64) {
		algos.Sort(1, keys[:withoutTail(keys)])
	})},
	{"large sort of pairs is not stable", "stable order", sort.Pairs(mine, func(keys, values []uint32) {
		if isLarge(keys) {
			slices.Reverse(keys)
			slices.Reverse(values)
		}
		stable(keys, values)
	})},
	{"streaming scan leaves out its tail", "prefixes", scan.Inclusive(mine, "sum", func(out, in []uint32) {
		n := withoutTail(out)
		prefixSums(out[:n], in[:n])
	})},
	{"large fold leaves out its tail", "fold", reduce.Fold(mine, "sum", func(in []float32) float32 {
		return total(in[:withoutTail(in)])
	})},
	{"streaming fill leaves out its tail", "elements", vector.Operation(mine, "fill", func(x vector.Operands[uint32]) {
		algos.Fill(1, x.Out[:withoutTail(x.Out)], x.Value)
	})},
	{"search wraps its byte offset at 24 bits", "position", vector.Operation(mine, "find", func(x vector.Operands[uint32]) {
		i := slices.Index(x.In, x.Value)
		if i < 0 {
			i = x.N
		}
		x.Position[0] = int64(i % (1 << 22))
	})},
}
