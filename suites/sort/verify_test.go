package sort

import (
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/grouptest"
)

// Every other rank is empty, and each of the rest is in order by itself. All ranks must
// learn of the one inversion, from a few small messages for each level of the tree.
func TestInversionAcrossManyRanks(t *testing.T) {
	const ranks, levels, wrongRank = 1000, 10, 512
	traffic := grouptest.Run(ranks, func(g bench.Group) {
		var mine list[int32]
		if g.Rank()%2 == 0 {
			mine.keys = []int32{int32(g.Rank()), int32(g.Rank() + 1)}
		}
		if g.Rank() == wrongRank {
			mine.keys[0] -= 2
		}
		p := problem[int32]{env: &bench.Env{Group: g}, work: []list[int32]{mine}, fingerprints: []uint64{mine.fingerprint()}}
		const want = "keys[511] = 511 is above keys[512] = 510"
		if err := p.verify(0, mine); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("rank %d: the verdict is %v, want %s", g.Rank(), err, want)
		}
	})
	for rank, used := range traffic {
		if used.Messages > 2*levels || used.Bytes > 300*used.Messages {
			t.Fatalf("rank %d passed %+v", rank, used)
		}
	}
}
