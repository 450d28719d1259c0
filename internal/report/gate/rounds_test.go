package gate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hpcbench/hpcbench/internal/report/results"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// A simulation is a machine that runs both sides, on the clock of synctest.
type simulation struct {
	cases int
	// The standard deviations of the logarithm of a time: in each sample, in all
	// samples of a launch alike, and in the drift from one launch to the next.
	jitter, launch, drift float64
	// bursts is the share of samples that take up to three times as long.
	bursts float64
	// shared is the share of launches that are 38% slower, as when another guest
	// has the other thread of the core.
	shared float64
	// second is how much slower the second launch of a round is.
	second float64
	// stalls is the share of samples that take 20 to 200 times as long, as when a
	// thread spins for another that has lost its core.
	stalls float64
	// slowdown is that of case X0 on the new side, in all but the share of its samples that is unaffected.
	slowdown, unaffected float64
	// ignoresSelection makes the commands run all cases in every round.
	ignoresSelection bool
	budget           time.Duration

	random   *rand.Rand
	level    float64
	launches int
	asked    [][]string // of the new side
}

const sampleCost = 5 * time.Millisecond

func (s *simulation) side(t *testing.T, isNew bool) Side {
	return func(ctx context.Context, names []string) (*results.File, error) {
		if isNew {
			s.asked = append(s.asked, names)
		}
		if len(names) == 0 || s.ignoresSelection {
			names = nil
			for i := range s.cases {
				names = append(names, fmt.Sprint("X", i))
			}
		}
		time.Sleep(sampleCost * time.Duration(8+len(names)))
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		s.level += s.drift * s.random.NormFloat64()
		common := math.Exp(s.level+s.launch*s.random.NormFloat64()) * (1 + s.second*float64(s.launches%2))
		s.launches++
		if s.random.Float64() < s.shared {
			common *= 1.38
		}
		var cases []*results.Case
		for _, name := range names {
			took := common * math.Exp(s.jitter*s.random.NormFloat64())
			if s.random.Float64() < s.bursts {
				took *= 1 + 2*s.random.Float64()
			}
			if s.random.Float64() < s.stalls {
				took *= 20 + 180*s.random.Float64()
			}
			if isNew && name == "X0" && s.random.Float64() >= s.unaffected {
				took *= 1 + s.slowdown
			}
			cases = append(cases, &results.Case{ID: results.ID{Name: name}, Times: []float64{took}})
		}
		return fileOf(t, cases), nil
	}
}

func (s *simulation) experiment(t *testing.T, seed int) Experiment {
	s.random = rand.New(rand.NewPCG(uint64(seed), 1))
	s.level = 0
	s.launches = 0
	return Experiment{Old: s.side(t, false), New: s.side(t, true), Rand: rand.New(rand.NewPCG(uint64(seed), 2))}
}

// An outcomes counts how some gates ended.
type outcomes struct {
	// first counts the gates that blame X0, and other those that blame another case.
	first, other      int
	passed, noVerdict int
}

func (s *simulation) run(t *testing.T, g Gate, gates int) (total outcomes) {
	synctest.Test(t, func(t *testing.T) {
		for seed := range gates {
			m := s.experiment(t, seed)
			m.Budget = s.budget
			r, err := g.Commands(t.Context(), m)
			if err != nil {
				t.Fatal(err)
			}
			blamed := r.with(Regression)
			if slices.ContainsFunc(blamed, func(row *Row) bool { return row.Name == "X0" }) {
				total.first++
			}
			if slices.ContainsFunc(blamed, func(row *Row) bool { return row.Name != "X0" }) {
				total.other++
			}
			switch r.Outcome() {
			case Passes:
				total.passed++
			case NoVerdict:
				total.noVerdict++
			}
		}
	})
	return total
}

// The test sums over every sequence of tosses, with a look after each.
func TestAFairCoinRarelyReachesTheOdds(t *testing.T) {
	for _, odds := range []float64{thresholdOdds, alarmOdds, 30 * alarmOdds} {
		reached := 0.0
		// alive has, for each number of wins, the probability that the odds have not been reached.
		alive := []float64{1}
		for tosses := 1; tosses <= 400; tosses++ {
			next := make([]float64, tosses+1)
			for wins, p := range alive {
				next[wins] += p / 2
				next[wins+1] = p / 2
			}
			for wins, p := range next {
				if (tally{wins, tosses - wins}).evidence() >= odds {
					reached += p
					next[wins] = 0
				}
			}
			alive = next
		}
		if reached > 1/odds || reached < 0.5/odds {
			t.Errorf("odds of %v are reached with probability 1 in %.0f", odds, 1/reached)
		}
	}
}

// With a threshold of 0, nothing but significance stands between noise and an alarm.
func TestEqualCommandsRaiseAtMostOneAlarmIn100(t *testing.T) {
	benchtest.Slow(t)
	const gates = 100
	for name, s := range map[string]*simulation{
		"mostly calm":                  {cases: 30, jitter: 0.05, bursts: 0.2, shared: 0.35},
		"noise and bursts":             {cases: 30, jitter: 0.2, bursts: 0.3},
		"drift":                        {cases: 30, jitter: 0.01, launch: 0.1, drift: 0.1},
		"the second to run is slower":  {cases: 30, jitter: 0.01, second: 0.3},
		"one case, with a single test": {cases: 1, jitter: 0.2},
	} {
		s.budget = 12 * time.Second
		got := s.run(t, policy(t, "0%"), gates)
		t.Logf("%s: %+v", name, got)
		if got.first+got.other > gates/100 {
			t.Error("that is too many false alarms")
		}
	}
}

// machines have the kinds of noise that real machines have.
var machines = map[string]simulation{
	"a quiet machine":     {cases: 30, jitter: 0.01, launch: 0.005},
	"a crowded machine":   {cases: 30, jitter: 0.02, launch: 0.02, drift: 0.02, bursts: 0.3},
	"a shared core":       {cases: 30, jitter: 0.015, launch: 0.005, bursts: 0.05, shared: 0.35},
	"stalled threads":     {cases: 8, jitter: 0.02, launch: 0.01, stalls: 0.3},
	"all cases each time": {cases: 8, jitter: 0.02, bursts: 0.2, stalls: 0.01, ignoresSelection: true},
}

func TestEqualCommandsPass(t *testing.T) {
	benchtest.Slow(t)
	const gates = 100
	for name, s := range machines {
		got := s.run(t, Gate{}, gates)
		t.Logf("%s: %+v", name, got)
		if got.passed < gates*99/100 {
			t.Error("want 99 of 100 to pass")
		}
	}
}

func TestOneSlowerCaseNeverPasses(t *testing.T) {
	benchtest.Slow(t)
	const gates = 40
	var gatesRun, blamed int
	for _, c := range []struct {
		name, threshold string
		slowdown, often float64
		caught          int
	}{
		{"10% slower", "5%", 0.1, 1, 38},
		{"4% slower", "2%", 0.04, 1, 36},
		{"10 times slower in a third of the samples", "5%", 9, 1.0 / 3, 40},
	} {
		for name, s := range machines {
			s.slowdown = c.slowdown
			s.unaffected = 1 - c.often
			got := s.run(t, policy(t, c.threshold), gates)
			t.Logf("%s, on %s: %+v", c.name, name, got)
			if got.first < c.caught || got.passed > 0 {
				t.Errorf("want %d of %d caught, and no pass", c.caught, gates)
			}
			gatesRun += gates
			blamed += got.other
		}
	}
	if blamed > gatesRun/alarmOdds {
		t.Errorf("%d of %d gates blame another case", blamed, gatesRun)
	}
}

// The new side is far slower in every twentieth round. Both sides meet smaller bursts, equally often.
func TestARareSlowdownIsNotTakenForNoise(t *testing.T) {
	benchtest.Slow(t)
	side := func(burstRound int, slowTime float64) Side {
		round := 0
		return func(context.Context, []string) (*results.File, error) {
			round++
			took := 100.0
			if round%20 == 6 {
				took = slowTime
			} else if round%4 == burstRound {
				took = 250
			}
			return read(t, "a side", samples("X", 1, took)), nil
		}
	}
	for _, slowTime := range []float64{3000, 10000} {
		r, err := Gate{}.Commands(t.Context(), Experiment{Old: side(1, 100), New: side(3, slowTime), Rand: rand.New(rand.NewPCG(1, 1))})
		if err != nil {
			t.Fatal(err)
		}
		if r.Outcome() == Passes {
			t.Errorf("%v ns: %s", slowTime, r.Headline())
		}
	}
}

func TestALargeSlowdownIsCaughtUnderHeavyNoise(t *testing.T) {
	s := &simulation{cases: 5, slowdown: 1, jitter: 1}
	if got := s.run(t, Gate{}, 40); got.first < 38 || got.passed > 0 {
		t.Errorf("%+v", got)
	}
}

func TestASlowdownWithinTheThresholdIsLetThrough(t *testing.T) {
	s := &simulation{cases: 30, slowdown: 0.03, jitter: 0.01}
	if got := s.run(t, Gate{}, 100); got.passed != 100 {
		t.Errorf("%+v", got)
	}
}

// Every round differs too much for the narrow bands.
func TestALargeSlowdownIsCaughtInTheLeastRounds(t *testing.T) {
	s := &simulation{cases: 30, slowdown: 1, jitter: 0.01}
	got := s.run(t, Gate{}, 1)
	least := leastRounds(30)
	if got.first != 1 || len(s.asked) != roundsToPass || len(s.asked[0]) != 0 || slices.Contains(s.asked[least], "X0") {
		t.Errorf("the rounds asked for %v", s.asked)
	}
}

func TestOnlyTheSuspectIsSampledAtLength(t *testing.T) {
	s := &simulation{cases: 30, slowdown: 9, unaffected: 0.8, jitter: 0.001}
	s.run(t, Gate{}, 1)
	if len(s.asked) <= 2*undecidedRounds || !slices.Equal(s.asked[roundsToPass], []string{"X0"}) {
		t.Errorf("the rounds asked for %v", s.asked)
	}
}

// The new side is slower in 9 rounds of 17, which no budget here can prove.
func TestBudgets(t *testing.T) {
	const round = time.Second
	side := func(times ...float64) Side {
		launches := 0
		return func(ctx context.Context, _ []string) (*results.File, error) {
			time.Sleep(round / 2)
			launches++
			return read(t, "a side", samples("X", 1, times[launches%len(times)])), context.Cause(ctx)
		}
	}
	synctest.Test(t, func(t *testing.T) {
		run := func(budget time.Duration, now Side) (*Report, error) {
			return Gate{}.Commands(t.Context(), Experiment{Old: side(100), New: now, Budget: budget, Rand: rand.New(rand.NewPCG(1, 1))})
		}
		for _, budget := range []time.Duration{0, 50 * round} {
			start := time.Now()
			r, err := run(budget, side(90, 112, 112, 90, 112, 112, 112, 90, 90, 112, 90, 112, 90, 112, 90, 112, 90))
			if err != nil {
				t.Fatal(err)
			}
			if over := time.Since(start) - cmp.Or(budget, DefaultRounds*round); over < 0 || over > round {
				t.Errorf("a budget of %v is overrun by %v", budget, over)
			}
			if r.Outcome() != NoVerdict || !strings.Contains(r.Advice(), "would decide it") {
				t.Errorf("%s, with no advice", r.Headline())
			}
		}
		for budget, want := range map[time.Duration]string{round / 3: "before the first round", 4 * round: "too few samples"} {
			if _, err := run(budget, side(100)); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "--budget") {
				t.Errorf("a budget of %v: error %v, want %q", budget, err, want)
			}
		}
	})
}

// scripted is a side that prints one text in the first rounds, and another from the third on.
func scripted(t *testing.T, early, late string) Side {
	round := 0
	return func(context.Context, []string) (*results.File, error) {
		round++
		if round >= 3 {
			return read(t, "a side", late), nil
		}
		return read(t, "a side", early), nil
	}
}

func TestChangesInALaterRound(t *testing.T) {
	x := samples("X", 1, 100)
	both := x + samples("Y", 1, 100)
	run := func(old, now string) (*Report, error) {
		return Gate{}.Commands(t.Context(), Experiment{Old: scripted(t, both, old), New: scripted(t, both, now), Rand: rand.New(rand.NewPCG(1, 1))})
	}
	for late, want := range map[string]Verdict{both: Pass, x: Missing, x + "--- FAIL: BenchmarkY\n": Failed} {
		if r, err := run(both, late); err != nil || r.find("Y").Verdict != want || (r.Outcome() == Passes) != (want == Pass) {
			t.Errorf("want %s: %+v, %v", want, r, err)
		}
	}
	if _, err := run(x, both); err == nil || !strings.Contains(err.Error(), "no result for Y in round 3") {
		t.Errorf("a baseline that loses a case: %v", err)
	}
}

func TestAHungRoundEndsTheGate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &simulation{cases: 3}
		m := s.experiment(t, 1)
		sound := m.New
		m.New = func(ctx context.Context, cases []string) (*results.File, error) {
			if len(cases) > 0 {
				<-ctx.Done()
			}
			return sound(ctx, cases)
		}
		for _, budget := range []time.Duration{0, time.Hour} {
			m.Budget = budget
			if _, err := (Gate{}).Commands(t.Context(), m); err == nil || !strings.Contains(err.Error(), "one round took over 1m") {
				t.Errorf("a budget of %v: error %v", m.Budget, err)
			}
		}
	})
}

func TestAFailureCountsInTheRoundThatTheBudgetCuts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &simulation{cases: 3, jitter: 0.5}
		m := s.experiment(t, 1)
		m.Budget = time.Minute / 2
		old := m.Old
		now := m.New
		failed := false
		m.New = func(ctx context.Context, cases []string) (*results.File, error) {
			goesFirst := s.launches%2 == 0
			if goesFirst && len(s.asked) >= leastRounds(s.cases) {
				failed = true
				return read(t, "the new side", "--- FAIL: Benchmark"+cases[0]+"\nFAIL\n"), nil
			}
			return now(ctx, cases)
		}
		m.Old = func(ctx context.Context, cases []string) (*results.File, error) {
			if failed {
				<-ctx.Done()
			}
			return old(ctx, cases)
		}
		r, err := Gate{}.Commands(t.Context(), m)
		if err != nil || !failed || len(r.with(Failed)) != 1 {
			t.Errorf("want one failed case: %+v, %v", r, err)
		}
	})
}

func TestABudgetDoesNotHideAHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &simulation{cases: 1}
		m := s.experiment(t, 1)
		m.Budget = 30 * time.Second
		sound := m.New
		m.New = func(ctx context.Context, cases []string) (*results.File, error) {
			if len(s.asked) == roundsToPass-1 {
				<-ctx.Done()
			}
			return sound(ctx, cases)
		}
		if _, err := (Gate{}).Commands(t.Context(), m); err == nil || !strings.Contains(err.Error(), "one round took over 28s") {
			t.Errorf("error %v", err)
		}
	})
}
