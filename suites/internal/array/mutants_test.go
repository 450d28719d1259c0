package array_test

import (
	"errors"
	"slices"
	"testing"
	"unsafe"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/suites/reduce"
	"github.com/hpcbench/hpcbench/suites/scan"
	"github.com/hpcbench/hpcbench/suites/sort"
	"github.com/hpcbench/hpcbench/suites/vector"
)

var mine = &bench.Implementation{Name: "mine", Threaded: true}

// A mutant is wrong for one type and operation, on few inputs.
type mutant struct {
	name     string
	property string // that its report must name
	bench.Adapter
}

func subject(a bench.Adapter) benchtest.Subject {
	suites := []*bench.Suite{sort.Suite, scan.Suite, reduce.Suite, vector.Suite}
	i := slices.IndexFunc(suites, func(s *bench.Suite) bool { return s.Name == a.Suite })
	return benchtest.Subject{Suite: suites[i], Adapter: a}
}

func TestMutants(t *testing.T) {
	benchtest.Slow(t)
	for _, m := range slices.Concat(sortMutants, scanMutants, foldMutants, vectorMutants, largeMutants) {
		t.Run(m.Suite+"/"+m.name, func(t *testing.T) {
			// The presets of a user's adapter put every case on its one type. A library with a
			// fault in one type meets only that type's own cases, and so must a mutant.
			m.Cases = bench.Cases{}
			s := subject(m.Adapter)
			err := s.Fault(t, s.Checked(bench.Standard)...)
			if wrong, ok := errors.AsType[*bench.Wrong](err); !ok || wrong.Property != m.property {
				t.Fatalf("got %v, want a fault in %q", err, m.property)
			}
			t.Log(err)
		})
	}
}

// The functions that the mutants are made from pass, so only their faults are caught.
func TestOriginalsPass(t *testing.T) {
	for _, a := range []bench.Adapter{
		sort.Keys(mine, slices.Sort[[]float32]),
		sort.Pairs(mine, stable[float64]),
		scan.Inclusive(mine, "sum", prefixSums[float32]),
		scan.Exclusive(mine, "sum", exclusiveSums),
		scan.Segmented(mine, "sum", segmentedSums),
		reduce.Fold(mine, "sum", total[float64]),
		reduce.Fold(mine, "affine", composition),
		vector.Operation(mine, "unique", func(x vector.Operands[uint32]) { x.Position[0] = unique(x.Out, x.In) }),
	} {
		s := subject(a)
		s.Passes(t, s.Checked(bench.Quick)...)
	}
}

// misaligned reports whether s starts off a boundary of 32 bytes.
func misaligned[T any](s []T) bool { return uintptr(unsafe.Pointer(unsafe.SliceData(s)))%32 != 0 }

// inBlocks calls f on consecutive ranges of a length, the last one shorter.
func inBlocks(n, length int, f func(lo, hi int)) {
	for lo := 0; lo < n; lo += length {
		f(lo, min(lo+length, n))
	}
}
