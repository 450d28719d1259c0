package array

import (
	"bytes"
	"errors"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/grouptest"
)

// On many ranks, one wrong prefix is blamed on its own rank alone, and no rank passes more
// than a few small messages for each level of the tree.
func TestVerificationOnManyRanks(t *testing.T) {
	const ranks, levels, n, wrongRank = 1000, 10, 3500, 777
	op := FindOperator("affine", "u32")
	whole := Operands{In: make([]byte, n*op.Size), First: make([]byte, op.Size)}
	input := Input{bench.NewStream(1, "operands"), DistUniform, n}
	op.Fill(whole.In, input, 0)
	op.Fill(whole.First, input, -1)
	prefixes := make([]byte, len(whole.In))
	op.Ref.Scan(1, prefixes, whole)()

	traffic := grouptest.Run(ranks, func(g bench.Group) {
		lo, hi := Share(g, n)
		out := bytes.Clone(prefixes[lo*op.Size : hi*op.Size])
		if g.Rank() == wrongRank {
			out[0] ^= 2
		}
		mine := Operands{In: whole.In[lo*op.Size : hi*op.Size], Lo: lo, First: whole.First}
		err := op.NewVerifier(g, mine).Scan(out)
		if _, wrong := errors.AsType[*bench.Wrong](err); wrong != (g.Rank() == wrongRank) || !wrong && err != nil {
			t.Errorf("rank %d: the verdict is %v", g.Rank(), err)
		}
	})
	for rank, used := range traffic {
		if used.Messages > 2*levels || used.Bytes > 64*used.Messages {
			t.Fatalf("rank %d passed %+v", rank, used)
		}
	}
}
