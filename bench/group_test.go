package bench_test

import (
	"bytes"
	"math/bits"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/grouptest"
)

var groupSizes = []int{1, 2, 3, 5, 8, 13, 64, 1000}

// A run is the ranks from First up to End. Runs merge only in their order.
type run struct{ First, End int }

func TestScanMergesInTheOrderOfRanks(t *testing.T) {
	join := func(lower, higher run) run {
		if lower.End != higher.First {
			t.Errorf("%v was merged with %v", lower, higher)
		}
		return run{lower.First, higher.End}
	}
	for _, size := range groupSizes {
		traffic := grouptest.Run(size, func(g bench.Group) {
			before, total, err := bench.Scan(g, run{g.Rank(), g.Rank() + 1}, join)
			if err != nil || before != (run{0, g.Rank()}) || total != (run{0, size}) {
				t.Errorf("rank %d of %d has %v before it and %v in all, %v", g.Rank(), size, before, total, err)
			}
		})
		for rank, sent := range traffic {
			if most := 2 * bits.Len(uint(size-1)); sent.Messages > most {
				t.Errorf("rank %d of %d passed %d messages, want at most %d", rank, size, sent.Messages, most)
			}
		}
	}
}

func TestGatherAndCombineKeepEveryMessage(t *testing.T) {
	message := func(rank int) []byte { return bytes.Repeat([]byte{byte(rank)}, rank%3) }
	concatenate := func(lower, higher []byte) ([]byte, error) { return append(lower, higher...), nil }
	for _, size := range groupSizes {
		var want []byte
		for rank := range size {
			want = append(want, message(rank)...)
		}
		grouptest.Run(size, func(g bench.Group) {
			gathered, err := bench.Gather(g, message(g.Rank()))
			if err != nil || g.Rank() == 0 && (len(gathered) != size || !bytes.Equal(bytes.Join(gathered, nil), want)) {
				t.Errorf("%d ranks: gathered %v, %v", size, gathered, err)
			}
			combined, err := bench.Combine(g, message(g.Rank()), concatenate)
			if err != nil || !bytes.Equal(combined, want) {
				t.Errorf("rank %d of %d: combined %v, %v", g.Rank(), size, combined, err)
			}
		})
	}
}

func TestScatterGivesEachRankItsPiece(t *testing.T) {
	for _, size := range groupSizes {
		grouptest.Run(size, func(g bench.Group) {
			var message []byte
			for rank := 0; g.Rank() == 0 && rank < size; rank++ {
				message = append(message, byte(rank>>8), byte(rank))
			}
			piece, err := bench.Scatter(g, message, 2)
			if err != nil || !bytes.Equal(piece, []byte{byte(g.Rank() >> 8), byte(g.Rank())}) {
				t.Errorf("rank %d of %d got %v, %v", g.Rank(), size, piece, err)
			}
		})
	}
}
