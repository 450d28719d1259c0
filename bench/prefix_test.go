package bench_test

import (
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/grouptest"
)

func TestPrefix(t *testing.T) {
	join := func(lower, higher []byte) ([]byte, error) { return slices.Concat(lower, higher), nil }
	const letters = "abcdefghijklmnopq"
	for size := 1; size <= len(letters); size++ {
		grouptest.Run(size, func(g bench.Group) {
			before, total, err := bench.Prefix(g, []byte{letters[g.Rank()]}, join)
			if want := letters[:g.Rank()]; err != nil || string(before) != want || string(total) != letters[:size] {
				t.Errorf("rank %d of %d has %q of %q and %v, want %q", g.Rank(), size, before, total, err, want)
			}
		})
	}
}
