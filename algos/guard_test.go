package algos_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/testkit/isatest"
)

// A trial is one draw of a property: a length, a limit on threads, and a source
// of data.
type trial struct {
	*rapid.T
	n       int
	threads algos.Threads
	random  *rand.Rand
}

// property checks f on every instruction set. Lengths spread over the powers of
// two up to 2^maxLog, and most are short. Under -short they end at 2^13.
func property(t *testing.T, name string, maxLog int, f func(trial)) {
	t.Helper()
	if testing.Short() {
		maxLog = min(maxLog, 13)
	}
	t.Run(name, func(t *testing.T) {
		isatest.Each(t, rapid.MakeCheck(func(t *rapid.T) {
			random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			log := random.IntN(12)
			if random.IntN(12) == 0 {
				log = maxLog - random.IntN(maxLog-11)
			}
			n := random.IntN(1<<log + 1)
			threads := algos.Threads(random.IntN(6))
			grain := 1 << (8 + random.IntN(12))
			stream := random.IntN(2) << 30
			t.Logf("n = %d, threads = %d, grain = %d, streaming from %d", n, threads, grain, stream)
			defer algos.LowerThresholds(grain, stream)()
			defer algos.KeepToShares(random.IntN(3) == 0)()
			f(trial{t, n, threads, random})
		}))
	})
}

// guarded returns n elements between two pages that fault. Most often the elements
// end at the second page, and otherwise they start at the first. The test fails if
// the slack on their other side changes.
func guarded[T any](t trial, n int) []T {
	const filler = 0xa5
	page := os.Getpagesize()
	size := n * cast.Size[T]()
	memory, err := syscall.Mmap(-1, 0, (size/page+3)*page, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	open := memory[page : len(memory)-page]
	if err := syscall.Mprotect(open, syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	slack, data := open[:len(open)-size], open[len(open)-size:]
	if t.random.IntN(3) == 0 {
		data, slack = open[:size], open[size:]
	}
	for i := range slack {
		slack[i] = filler
	}
	t.Cleanup(func() {
		if slices.ContainsFunc(slack, func(b byte) bool { return b != filler }) {
			t.Errorf("bytes outside a slice of %d elements changed", n)
		}
		if err := syscall.Munmap(memory); err != nil {
			t.Error(err)
		}
	})
	return cast.Slice[T](data)
}

// guardedRandom returns the trial's number of guarded elements, each made by f.
func guardedRandom[T any](t trial, f func(r *rand.Rand) T) []T {
	s := guarded[T](t, t.n)
	for i := range s {
		s[i] = f(t.random)
	}
	return s
}

// poisoned returns a guarded destination whose bytes are no right result.
func poisoned[T any](t trial) []T {
	s := guarded[T](t, t.n)
	bytes := cast.Bytes(s)
	for i := range bytes {
		bytes[i] = 0x5a
	}
	return s
}

// destination returns a poisoned slice, or at times src itself. It fails the test
// if src changes otherwise.
func destination[T comparable](t trial, src []T) []T {
	if t.random.IntN(4) == 0 {
		return src
	}
	before := slices.Clone(src)
	t.Cleanup(func() { wantEqual(t, "source", src, before) })
	return poisoned[T](t)
}

// wantEqual fails the test at the first difference.
func wantEqual[T comparable](t rapid.TB, what string, got, want []T) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d elements, want %d", what, len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("%s: element %d of %d is %v, want %v", what, i, len(want), got[i], want[i])
		}
	}
}
