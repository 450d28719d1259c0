package gemm

import (
	"errors"
	"fmt"
	"math/bits"
	"runtime"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/internal/testkit/grouptest"
)

// caseOf returns the case of impl=go that has the values, spelled as in its name.
func caseOf(t *testing.T, values string) bench.Case {
	t.Helper()
	given := map[string]string{}
	for pair := range strings.SplitSeq(values, "/") {
		axis, value, _ := strings.Cut(pair, "=")
		given[axis] = value
	}
	c, err := bench.NewCase(name, "go", Suite.AxesOf(&goAdapter), given)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// withProblem calls f on a process's share of a case of complex128, and frees it afterwards.
func withProblem(t *testing.T, c bench.Case, g bench.Group, f func(*problem)) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var arena bench.Arena
	env := bench.NewEnv(c, 1, &arena)
	params := parse(c)
	p := newSharedProblem(env, params, gridShare(g, params.m, params.n, params.k))
	p.reset()
	f(p)
	if err := errors.Join(env.Close(), arena.Release()); err != nil {
		t.Error(err)
	}
}

// verifyOnGrid has one process compute a case, deals its C to some ranks, and returns what
// each of them says of it. If spoil is set, the element in the middle of the last C is wrong.
func verifyOnGrid(t *testing.T, c bench.Case, ranks int, spoil bool) (verdicts []error, traffic []grouptest.Traffic) {
	verdicts = make([]error, ranks)
	withProblem(t, c, bench.Alone{}, func(whole *problem) {
		a, b, result := typedOperands[complex128](whole, 0, 0)
		if err := blas.Gemm(&whole.spec, whole.alpha, a, b, whole.beta, result); err != nil {
			t.Fatal(err)
		}
		if spoil {
			last := whole.result(0).from(whole.count - 1)
			last.set(whole.m/2, whole.n/2, 0.125)
		}
		traffic = grouptest.Run(ranks, func(g bench.Group) {
			withProblem(t, c, g, func(p *problem) {
				copyBlock(p, whole)
				verdicts[g.Rank()] = p.verify(1)
			})
		})
	})
	return verdicts, traffic
}

// copyBlock gives a rank its block of each C of the whole problem.
func copyBlock(p, whole *problem) {
	block := p.share.c
	for t := range p.count {
		to, from := p.result(0).from(t), whole.result(0).from(t)
		for i := range block.M {
			for j := range block.N {
				to.set(i, j, from.at(block.Top+i, block.Left+j))
			}
		}
	}
}

func TestRanksVerifyTogether(t *testing.T) {
	for _, values := range []string{
		"n=37x29x41/beta=other/trans=nc",
		"n=37x29x41/data=exact/alpha=other/beta=other/trans=ct/order=row/pad=1/batch=2",
		"n=37x29x41/data=scaled/beta=1",
		"n=37x29x41/data=special/beta=1",
		"n=3x2x1/data=exact",
		"n=9x2x3/data=exact",
		"n=9x8x0/data=exact/beta=other",
	} {
		c := caseOf(t, "type=c128/"+values)
		for _, ranks := range []int{2, 7, 12} {
			verdicts, _ := verifyOnGrid(t, c, ranks, false)
			if err := errors.Join(verdicts...); err != nil {
				t.Errorf("%s on %d ranks: a right result fails: %v", values, ranks, err)
			}
			if parse(c).data == specialData {
				continue // A projection of such data accepts any finite number.
			}
			verdicts, _ = verifyOnGrid(t, c, ranks, true)
			element := fmt.Sprintf("C[%d,%d] = (0.125+0i)", parse(c).m/2, parse(c).n/2)
			if got := fmt.Sprint(errors.Join(verdicts...)); strings.Count(got, "C[") != 1 || !strings.Contains(got, element) {
				t.Errorf("%s on %d ranks: got %s, want one rank to name %s", values, ranks, got, element)
			}
		}
	}
}

func TestARankPassesOnlyVectorsOfItsBlocks(t *testing.T) {
	const ranks, side = 256, 8
	verdicts, traffic := verifyOnGrid(t, caseOf(t, fmt.Sprintf("type=c128/n=%d/data=exact", 16*side)), ranks, false)
	if err := errors.Join(verdicts...); err != nil {
		t.Fatal(err)
	}
	// Three complex vectors each go up and down a tree over a row or a column of 16 ranks.
	most := 3 * 16 * side * 2 * bits.Len(16-1)
	for rank, passed := range traffic {
		if passed.Bytes > most {
			t.Fatalf("rank %d passed %d bytes, want at most %d", rank, passed.Bytes, most)
		}
	}
}

func TestMemoryOfARankShrinksWithTheJob(t *testing.T) {
	const n, ranks = 1 << 18, 1 << 17
	values := map[string]string{"type": "f64", "n": fmt.Sprint(n), "home": "grid", "ranks": fmt.Sprint(ranks)}
	c, err := bench.NewCase(name, "mpi", Suite.AxesOf(&mpiAdapter), values)
	if err != nil {
		t.Fatal(err)
	}
	if err := Suite.Accepts(&mpiAdapter, c); err != nil {
		t.Fatal(err)
	}
	blocks := 3 * 8 * float64(n) * n / ranks
	if got := memory(c); got < blocks || got > 2*blocks+32<<20 {
		t.Errorf("a rank needs %g bytes, and its blocks have %g", got, blocks)
	}
}
