package harness

import (
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// twoFaults is wrong for type b from 100 elements up, and crashes on one other case.
func twoFaults(c bench.Case) worker.Verdict {
	switch {
	case c.Get("type") == "b" && c.Int("n") >= 100:
		return worker.Verdict{Status: worker.Fail, Property: "sum"}
	case c.Get("type") == "a" && c.Int("n") == 16 && c.Get("kind") == "odd":
		return worker.Verdict{Status: worker.Crash, Property: "the process died"}
	}
	return worker.Verdict{}
}

func TestFailuresAreGroupedByCause(t *testing.T) {
	o := check(t, &fakePool{verdict: twoFaults}, "type=b,a/n=1K,512,256,16/kind=odd,plain")
	if len(o.Groups) != 2 || len(o.Groups[0].Results) != 6 || len(o.Groups[1].Results) != 1 {
		t.Fatalf("%d groups of %v", len(o.Groups), failures(o))
	}
	wrong := o.Groups[0]
	if wrong.Example.Name != "Toy/impl=go/type=b/n=256/kind=odd" {
		t.Errorf("the example is %s, not the smallest", wrong.Example.Name)
	}
	if common := wrong.Common(o.Results); !slices.Equal(common, []string{"type=b"}) {
		t.Errorf("the failures have %v in common", common)
	}
}

func TestShrinkingFindsTheThresholdAndKeepsToTheCause(t *testing.T) {
	o := check(t, &fakePool{verdict: twoFaults}, "type=b/n=1M/kind=odd/align=fence", "type=a/n=16/kind=odd/align=fence")
	for i, want := range []string{"Toy/impl=go/type=b/n=100", "Toy/impl=go/type=a/n=16/kind=odd"} {
		if g := o.Groups[i]; g.Shrunk.Name != want || g.Unrepeatable {
			t.Errorf("got %s, want %s; unrepeatable: %v", g.Shrunk.Name, want, g.Unrepeatable)
		}
	}
}

func TestAFailureThatNeedsEarlierCasesIsNotShrunk(t *testing.T) {
	pool := &fakePool{}
	pool.verdict = func(bench.Case) worker.Verdict {
		if len(pool.served) == 3 {
			return worker.Verdict{Status: worker.Fail, Property: "sum"}
		}
		return worker.Verdict{}
	}
	if g := check(t, pool, "type=a/n=1..8").Groups[0]; !g.Unrepeatable || g.Shrunk != g.Example {
		t.Errorf("%+v", g)
	}
}

func TestACrashAfterAWrongResultCountsOnlyIfItRecurs(t *testing.T) {
	pool := &fakePool{}
	pool.verdict = func(c bench.Case) worker.Verdict {
		switch {
		case c.Int("n") == 1:
			return worker.Verdict{Status: worker.Fail, Property: "sum"}
		case served(pool.served, 1):
			return worker.Verdict{Status: worker.Crash}
		}
		return worker.Verdict{}
	}
	if got := failures(check(t, pool, "type=a/n=1..8")); !slices.Equal(got, []string{"Toy/impl=go/type=a/n=1"}) {
		t.Errorf("failed: %v", got)
	}
}

func TestOmittedPassesAreStillCounted(t *testing.T) {
	o := check(t, &fakePool{verdict: twoFaults}, "type=a,b/n=1..2^40/align=line,fence")
	all, failed := len(o.Results), len(failures(o))
	for range 2 {
		o.omitPasses()
		if o.cases() != all || len(failures(o)) != failed || len(o.Results) > failed+7 {
			t.Errorf("%d results and %+v, of %d cases with %d failures", len(o.Results), o.Omitted, all, failed)
		}
	}
}

func TestOmittedRepeatsAreStillCounted(t *testing.T) {
	o := check(t, &fakePool{verdict: twoFaults}, "type=a,b/n=4096,1..2048/kind=odd,plain")
	before := o.group()
	o.Groups = before
	o.omitRepeats(2)
	after := o.group()
	if len(after) != len(before) || len(before) < 2 {
		t.Fatalf("%d groups have become %d", len(before), len(after))
	}
	for i, g := range after {
		if g.Cases() != len(before[i].Results) || len(g.Results) > 3 || g.Example != before[i].Example {
			t.Errorf("%d results stand for %d of %d cases", len(g.Results), g.Cases(), len(before[i].Results))
		}
	}
}
