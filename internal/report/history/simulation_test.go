package history

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// A simulation makes histories. Its noise has a standard deviation of 3% between runs.
type simulation struct {
	runs, cases int
	// shared is the part of the noise's variance that all cases of a run share.
	shared float64
	// spikes is the share of times that are up to twice as long.
	spikes float64
	// uneven gives each case a noise of its own, from a third to three times the usual.
	uneven bool
}

// An effect returns the factor by which a case's time has changed by a run.
type effect func(series, run int) float64

func unchanged(int, int) float64 { return 1 }

// stepOf makes the first cases slower from a run on.
func stepOf(cases, at int, factor float64) effect {
	return func(series, run int) float64 {
		if series < cases && run >= at {
			return factor
		}
		return 1
	}
}

func (s simulation) history(seed int, change effect) []*Series {
	const deviation = 0.03
	random := rand.New(rand.NewPCG(uint64(seed), 20))
	ofRun := make([]float64, s.runs)
	for run := range ofRun {
		ofRun[run] = deviation * math.Sqrt(s.shared) * random.NormFloat64()
	}
	all := make([]*Series, s.cases)
	for i := range all {
		all[i] = &Series{Name: fmt.Sprint("X", i)}
		level := 20 * random.Float64()
		own := deviation * math.Sqrt(1-s.shared)
		if s.uneven {
			own *= math.Pow(3, 2*random.Float64()-1)
		}
		for run := range s.runs {
			y := level + math.Log(change(i, run)) + ofRun[run] + own*random.NormFloat64()
			if random.Float64() < s.spikes {
				y += math.Log(1 + random.Float64())
			}
			all[i].points = append(all[i].points, point{run, y})
		}
	}
	findChanges(all, s.runs)
	return all
}

func changed(all []*Series) int {
	return len(slices.DeleteFunc(slices.Clone(all), func(s *Series) bool { return len(s.Changes) == 0 }))
}

// stepsOnlyNear reports whether a series has one change, a step within one run of a given run.
func stepsOnlyNear(s *Series, run int) bool {
	return len(s.Changes) == 1 && s.Changes[0].Kind == Step && math.Abs(float64(s.Changes[0].At-run)) <= 1
}

var usual = simulation{runs: 50, cases: 200, shared: 0.5}

func TestAStepOfTenPercentIsPlacedWithinOneRun(t *testing.T) {
	benchtest.Slow(t)
	const trials = 100
	for _, shared := range []float64{0.2, 0.5} {
		s := simulation{runs: 50, cases: 200, shared: shared}
		var placed, others int
		for seed := range trials {
			at := 5 + seed%41
			all := s.history(seed, stepOf(1, at, 1.1))
			if stepsOnlyNear(all[0], at) {
				placed++
			}
			others += min(1, changed(all[1:]))
		}
		t.Logf("%v of the variance is shared: %d of %d steps are placed, and %d trials name another case", shared, placed, trials, others)
		if placed < 95 || others > trials/20 {
			t.Error("want 95 to be placed, and at most 5 to name another")
		}
	}
}

func TestUnchangedHistoriesRarelyHaveAFinding(t *testing.T) {
	benchtest.Slow(t)
	const trials = 20
	for name, s := range map[string]simulation{
		"the usual":             usual,
		"hardly any is shared":  {runs: 50, cases: 200, shared: 0.05},
		"nearly all is shared":  {runs: 50, cases: 200, shared: 0.9},
		"spikes":                {runs: 50, cases: 100, shared: 0.5, spikes: 0.03},
		"uneven noise":          {runs: 30, cases: 200, shared: 0.5, uneven: true},
		"few runs":              {runs: 8, cases: 200, shared: 0.5, uneven: true},
		"few cases":             {runs: 50, cases: 3, shared: 0.5},
		"just enough to share":  {runs: 50, cases: leastSharing + 1, shared: 0.5},
		"ten times those cases": {runs: 12, cases: 2000, shared: 0.5},
	} {
		found := 0
		for seed := range trials {
			found += min(1, changed(s.history(seed, unchanged)))
		}
		t.Logf("%s: %d of %d histories have a finding", name, found, trials)
		if found > trials/20 {
			t.Error("want at most 1 of 20")
		}
	}
}

func TestACreepOfOnePercentARunIsFound(t *testing.T) {
	for _, start := range []int{0, 25} {
		creep := func(series, run int) float64 {
			if series > 0 {
				return 1
			}
			return math.Pow(1.01, float64(max(0, run-start)))
		}
		want := creep(0, usual.runs-1) - 1
		for seed := range 10 {
			got := usual.history(seed, creep)[0].Changes
			if len(got) != 1 || got[0].Kind != Creep || math.Abs(got[0].Size()-want) > 0.08 {
				t.Errorf("seed %d: want a creep of %.2f from run %d, got %+v", seed, want, start, got)
			}
		}
	}
}

// The shared noise is taken out, and must not take a shared step with it.
func TestAStepOfManyCasesIsFoundInThoseAlone(t *testing.T) {
	for _, cases := range []int{60, 140, 200} {
		all := usual.history(1, stepOf(cases, 30, 1.1))
		placed := len(slices.DeleteFunc(slices.Clone(all[:cases]), func(s *Series) bool { return !stepsOnlyNear(s, 30) }))
		if placed < cases*95/100 || changed(all[cases:]) > 0 {
			t.Errorf("of %d steps %d are placed, and %d other cases have findings", cases, placed, changed(all[cases:]))
		}
	}
}

func TestOneStepOfAllCasesBlamesOneRun(t *testing.T) {
	blamed := map[int]int{}
	for _, s := range (simulation{runs: 50, cases: 200, shared: 0.1}).history(1, stepOf(200, 30, 1.1)) {
		for _, c := range s.Changes {
			blamed[c.At]++
		}
	}
	if len(blamed) != 1 || blamed[30] < 195 {
		t.Errorf("the changes are at the runs %v", blamed)
	}
}

func TestAStepThatIsUndoneIsTwoSteps(t *testing.T) {
	up := stepOf(1, 20, 1.2)
	down := stepOf(1, 27, 1/1.2)
	got := usual.history(1, func(series, run int) float64 { return up(series, run) * down(series, run) })[0].Changes
	if len(got) != 2 || got[0].At != 20 || got[1].At != 27 || math.Abs(got[0].Size()-0.2) > 0.04 || got[1].Size() > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAShortHistoryShowsALargeStep(t *testing.T) {
	s := simulation{runs: 8, cases: 200, shared: 0.5}
	for seed := range 10 {
		if got := s.history(seed, stepOf(1, 4, 1.25))[0]; !stepsOnlyNear(got, 4) {
			t.Errorf("seed %d: got %+v", seed, got.Changes)
		}
	}
}

// A virtual machine's latency flips between two speeds from one launch to the next.
func TestACaseWithTwoSpeedsHasNoSteps(t *testing.T) {
	const cases = 40
	for _, often := range []float64{0.1, 0.3, 0.5} {
		random := rand.New(rand.NewPCG(1, 2))
		all := simulation{runs: 50, cases: cases, shared: 0.5}.history(1, func(int, int) float64 {
			if random.Float64() < often {
				return 4
			}
			return 1
		})
		if n := changed(all); n > 0 {
			t.Errorf("slow in %v of the runs: %d of %d cases have findings", often, n, cases)
		}
	}
}
