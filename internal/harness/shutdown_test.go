package harness

import (
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
)

func served(cases []bench.Case, n int) bool {
	return slices.ContainsFunc(cases, func(c bench.Case) bool { return c.Int("n") == n })
}

func TestBisectionFindsTheCaseThatBreaksAShutdown(t *testing.T) {
	for _, culprit := range []int{1, 64, 1 << 31} {
		pool := &fakePool{endsBadly: func(cases []bench.Case) bool { return served(cases, culprit) }}
		o := check(t, pool, "type=a/n=1..2^31")
		if len(o.Groups) != 1 || len(failures(o)) != 1 || o.Groups[0].Example.Item.Int("n") != culprit {
			t.Errorf("n=%d: blamed %v", culprit, failures(o))
		}
		if pool.starts > 2+2*5 { // the run, its repetition, and two halves at each of five levels
			t.Errorf("n=%d: %d workers for 32 cases", culprit, pool.starts)
		}
	}
}

func TestAShutdownThatTakesTwoCasesBlamesTheirRange(t *testing.T) {
	o := check(t, &fakePool{endsBadly: func(cases []bench.Case) bool { return served(cases, 2) && served(cases, 4) }}, "type=a/n=1..128")
	if len(failures(o)) != 1 || !strings.Contains(o.Groups[0].Example.Detail, "several of the 4 cases") {
		t.Errorf("blamed %v: %+v", failures(o), o.Groups)
	}
}

func TestAShutdownThatDoesNotRecurBlamesNoCase(t *testing.T) {
	pool := &fakePool{}
	pool.endsBadly = func([]bench.Case) bool { return pool.starts == 1 }
	if o := check(t, pool, "type=a/n=1..128"); o.Failed() || len(o.Unexplained) != 1 {
		t.Errorf("blamed %v; unexplained: %q", failures(o), o.Unexplained)
	}
}
