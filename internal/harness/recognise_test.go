package harness

import (
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

var (
	wrongSum = worker.Verdict{Status: worker.Fail, Property: "sum"}
	died     = worker.Verdict{Status: worker.Crash, Property: "the process died"}
)

// toyFaults has one fault with a control, and one with a model.
var toyFaults = []*faults.Fault{
	{Name: "odd", Triggers: []faults.Trigger{{
		Cases: "Toy/kind=odd", Symptoms: []string{"sum"}, Controls: []string{"kind=plain"},
		Witnesses: []string{"Toy/type=a/n=4/kind=odd"}, Spared: []string{"Toy/type=a/n=0/kind=odd"},
	}}},
	{Name: "b", Triggers: []faults.Trigger{{Cases: "Toy/type=b", Symptoms: []string{"sum"}, Witnesses: []string{"Toy/type=b/n=4"}, Model: "b"}}},
}

// libraryWith returns workers whose sums are wrong where any of some conditions holds.
func libraryWith(conditions ...func(*fakePool, bench.Case) bool) *fakePool {
	pool := &fakePool{faults: toyFaults}
	pool.verdict = func(c bench.Case) worker.Verdict {
		for _, holds := range conditions {
			if holds(pool, c) {
				return wrongSum
			}
		}
		return worker.Verdict{}
	}
	return pool
}

func faultOdd(_ *fakePool, c bench.Case) bool { return c.Get("kind") == "odd" && c.Int("n") > 0 }

func faultB(p *fakePool, c bench.Case) bool { return c.Get("type") == "b" && !p.assumed.Has("b") }

func atSize(n int) func(*fakePool, bench.Case) bool {
	return func(_ *fakePool, c bench.Case) bool { return c.Int("n") == n }
}

// causes lists the groups by their faults, with "new" for the others.
func causes(o *Outcome) (names []string) {
	for _, g := range o.Groups {
		name := "new"
		if g.Fault != nil {
			name = g.Fault.Name
		}
		names = append(names, name)
	}
	return names
}

func TestRecognition(t *testing.T) {
	oddAnySize := func(_ *fakePool, c bench.Case) bool { return c.Get("kind") == "odd" }
	oddWhenLong := func(_ *fakePool, c bench.Case) bool { return c.Get("kind") == "odd" && c.Int("n") > 4 }
	bAt16 := func(_ *fakePool, c bench.Case) bool { return c.Get("type") == "b" && c.Int("n") == 16 }
	for name, c := range map[string]struct {
		pool  *fakePool
		sweep bench.Sweep
		want  []string
	}{
		"by a control":             {libraryWith(faultOdd), "type=a/n=8..64/kind=odd,plain", []string{"odd"}},
		"by a model":               {libraryWith(faultB), "type=a,b/n=8..64", []string{"b"}},
		"two in one case":          {libraryWith(faultOdd, faultB), "type=b/n=8/kind=odd", []string{"odd"}},
		"by harm, after the new":   {libraryWith(faultOdd, faultB, atSize(9)), "type=b,a/n=8,9/kind=plain,odd", []string{"new", "odd", "b"}},
		"the control fails":        {libraryWith(faultOdd, atSize(16)), "type=a/n=16/kind=odd", []string{"new"}},
		"the model fails":          {libraryWith(faultB, bAt16), "type=b/n=8,16", []string{"new", "b"}},
		"the witness passes":       {libraryWith(oddWhenLong), "type=a/n=8/kind=odd", []string{"new"}},
		"a spared case fails, too": {libraryWith(oddAnySize), "type=a/n=8/kind=odd", []string{"new"}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := causes(check(t, c.pool, c.sweep)); !slices.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestAnotherSymptomIsNew(t *testing.T) {
	pool := libraryWith(faultOdd)
	wrong := pool.verdict
	pool.verdict = func(c bench.Case) worker.Verdict {
		if c.Int("n") == 16 && c.Get("kind") == "odd" {
			return died
		}
		return wrong(c)
	}
	if got := causes(check(t, pool, "type=a/n=8,16/kind=odd")); !slices.Equal(got, []string{"new", "odd"}) {
		t.Errorf("got %v", got)
	}
}

func TestAFailureThatDoesNotRecurIsNew(t *testing.T) {
	once := func(p *fakePool, c bench.Case) bool { return p.starts == 1 && c.Int("n") == 0 }
	if got := causes(check(t, libraryWith(faultOdd, once), "type=a/n=0/kind=odd/align=fence")); !slices.Equal(got, []string{"new"}) {
		t.Errorf("got %v", got)
	}
}

func TestANewFaultDoesNotShrinkIntoAKnownOne(t *testing.T) {
	long := func(_ *fakePool, c bench.Case) bool { return c.Get("type") == "b" && c.Int("n") >= 100 }
	g := check(t, libraryWith(faultB, long), "type=b/n=1K").Groups[0]
	if g.Shrunk.Name != "Toy/impl=go/type=b/n=100" || !strings.Contains(g.Shrunk.Residue, "the known fault b,") {
		t.Errorf("got %s: %q", g.Shrunk.Name, g.Shrunk.Residue)
	}
}

func TestAKnownFaultShowsItsWitness(t *testing.T) {
	pool := libraryWith(faultB)
	pool.newOnly = true
	o := check(t, pool, "type=b/n=1K")
	if g := o.Groups[0]; o.Failed() || g.Example.Status != worker.Known || g.Shrunk.Name != "Toy/impl=go/type=b/n=4" || g.Shrunk.Status != worker.Fail {
		t.Errorf("got %+v, shrunk to %+v", g.Example, g.Shrunk)
	}
}

func TestAKnownFaultHidesNoBadEnding(t *testing.T) {
	pool := libraryWith(faultB)
	pool.endsBadly = func(cases []bench.Case) bool { return served(cases, 16) }
	if got := causes(check(t, pool, "type=b/n=8", "type=a/n=8..64")); !slices.Equal(got, []string{"new", "b"}) {
		t.Errorf("got %v", got)
	}
}

func TestACrashAfterAKnownFaultsDamageCountsOnlyIfItRecurs(t *testing.T) {
	damaging := []*faults.Fault{{Name: "odd", Triggers: []faults.Trigger{{
		Cases: "Toy/kind=odd", Symptoms: []string{died.Property}, Erratic: true,
		Witnesses: []string{"Toy/type=a/n=4/kind=odd"}, Controls: []string{"kind=plain"},
	}}}}
	for hasFault, want := range map[bool][]string{true: nil, false: {"new"}} {
		pool := &fakePool{faults: damaging}
		pool.verdict = func(c bench.Case) worker.Verdict {
			if hasFault && c.Int("n") == 4 || c.Int("n") == 16 && served(pool.served, 8) {
				return died
			}
			return worker.Verdict{}
		}
		if got := causes(check(t, pool, "type=a/n=8/kind=odd", "type=a/n=16")); !slices.Equal(got, want) {
			t.Errorf("with the fault %v: got %v", hasFault, got)
		}
	}
}
