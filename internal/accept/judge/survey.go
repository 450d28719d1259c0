package judge

import (
	"cmp"
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/accept/limit"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// A survey first times all units. Those that look slower than their peers are suspects.
// Each is timed again beside a few typical peers, the controls, and only those fresh
// samples can accuse it. So the luck that made it a suspect is no evidence against it.

// These are ratios of a unit's time to its peers'.
const (
	// suspectRatio makes a suspect, and keeps it one.
	suspectRatio = 1.04
	// A unit is slow from slowRatio on, which lies midway between 10% and the spread
	// of good hosts, if it is beyond doubt slower than by that spread.
	slowRatio, goodRatio = 1.065, 1.03
	// A unit fails from FailingRatio on, if it is beyond doubt slower than by surelyRatio.
	FailingRatio, surelyRatio = 1.25, 1.15
)

const (
	// falseAlarms bounds the chance that a survey names any good unit.
	falseAlarms  = 1e-3
	mostControls = 4
	// lookRounds is the rounds between two looks at the suspects.
	lookRounds = 6
	// fewestLooks are enough to name one of only two hosts.
	fewestLooks = 2
)

// A Work is a case and what one of its calls does.
type Work struct {
	Case string
	bench.Work
}

// A Figure is one case on the units of one kind of node.
type Figure struct {
	Work
	// Name says what the case measures, and is the same on all kinds.
	Name, Kind string
	Limits     []*limit.Limit
	Timings    []*Timing
	// Lacking lists the hosts of the kind that have no library for the case.
	Lacking []string
	// surveyed is set once every suspect has been measured again.
	surveyed bool
}

// A Timing is the samples of a figure on one unit.
type Timing struct {
	Unit
	Samples []worker.Sample
	// Stopped is set once a round has given no sample. The unit is not asked again.
	Stopped bool

	// first counts the samples from before the unit was measured again.
	first int
	// A unit is measured again as a suspect, as a control, or because it looks past a limit.
	suspect, control, pastLimit bool
	// status and ratio are the verdict on a suspect, and usual the controls' time.
	status       Status
	ratio, usual float64
}

func timesOf(samples []worker.Sample) []float64 {
	times := make([]float64, len(samples))
	for i, s := range samples {
		times[i] = s.Nanoseconds
	}
	return times
}

func (t *Timing) fresh() []float64 { return timesOf(t.Samples[min(t.first, len(t.Samples)):]) }

// Time returns the median of the unit's samples, of which it must have some.
func (t *Timing) Time() float64 { return stats.Median(timesOf(t.Samples)) }

// Status returns Warn or Fail for a unit that is slower than its peers, and otherwise "".
func (t *Timing) Status() Status { return t.status }

// Timed returns the timings that have samples.
func (f *Figure) Timed() []*Timing {
	return slices.DeleteFunc(slices.Clone(f.Timings), func(t *Timing) bool { return len(t.Samples) == 0 })
}

// A Due is a sample that a round is to take.
type Due struct {
	*Figure
	*Timing
}

// A Survey times figures until it knows their slow units.
type Survey struct {
	// Rounds is how many all units take, and MostLooks how often a suspect may be measured again.
	Rounds, MostLooks int
	// Measure adds a sample to each timing, all at the same time, or marks it as stopped.
	Measure func([]Due) error
	// HasTime reports whether there is time for a look that only sharpens the verdict.
	HasTime func() bool
}

// NewSurvey returns the survey of a preset, without its functions.
func NewSurvey(p bench.Preset) Survey {
	return Survey{Rounds: bench.Pick(p, 3, 8, 16), MostLooks: bench.Pick(p, 3, 10, 16)}
}

// Run surveys some figures.
func (s Survey) Run(figures []*Figure) error {
	if err := s.rounds(s.Rounds, figures, func(*Timing) bool { return true }); err != nil {
		return err
	}
	suspects := 0
	// Figures are measured again one by one, so that suspects and controls do the same work.
	var byName grouping[string, *Figure]
	for _, f := range figures {
		suspects += f.screen()
		byName.add(f.Name, f)
	}
	significance := falseAlarms / float64(max(1, suspects)*s.MostLooks*len(yardsticks))
	for look := 0; look < s.MostLooks && (look < fewestLooks || s.HasTime()); look++ {
		for _, name := range byName.keys {
			if err := s.rounds(lookRounds, byName.of[name], (*Timing).isDueAgain); err != nil {
				return err
			}
			for _, f := range byName.of[name] {
				f.look(significance)
			}
		}
	}
	for _, f := range figures {
		f.conclude()
	}
	return nil
}

// conclude fails the units that are surely slow, and look slow enough for that after all their samples.
func (f *Figure) conclude() {
	for _, t := range f.Timings {
		if t.status == Warn && t.ratio >= FailingRatio {
			t.status = Fail
		}
	}
}

func (t *Timing) isDueAgain() bool { return t.suspect || t.control || t.pastLimit }

func (s Survey) rounds(rounds int, figures []*Figure, isDue func(*Timing) bool) error {
	for range rounds {
		var due []Due
		for _, f := range figures {
			for _, t := range f.Timings {
				if !t.Stopped && isDue(t) {
					due = append(due, Due{f, t})
				}
			}
		}
		if due == nil {
			break
		}
		if err := s.Measure(due); err != nil {
			return err
		}
	}
	return nil
}

// screen chooses the units to measure again, and returns how many are suspects.
func (f *Figure) screen() (suspects int) {
	timed := f.Timed()
	for _, t := range timed {
		t.first = len(t.Samples)
		t.pastLimit = slices.ContainsFunc(f.Limits, func(l *limit.Limit) bool { return l.Margin(f.Work.Work, t.Time()) < 0 })
	}
	if len(timed) < 2 {
		return 0
	}
	// distance says how far a unit is from the median one, by all yardsticks.
	distance := map[*Timing]float64{}
	for _, y := range yardsticks {
		levels := make([]float64, len(timed))
		for i, t := range timed {
			levels[i] = y.level(timesOf(t.Samples))
		}
		sorted := slices.Sorted(slices.Values(levels))
		for i, t := range timed {
			ratio := levels[i] / stats.MedianWithout(sorted, levels[i])
			t.suspect = t.suspect || ratio >= suspectRatio
			distance[t] += math.Abs(math.Log(ratio))
		}
	}
	typical := slices.DeleteFunc(slices.Clone(timed), func(t *Timing) bool { return t.suspect })
	suspects = len(timed) - len(typical)
	if len(typical) == 0 { // The yardsticks disagree, so the units are each other's controls.
		typical = timed
	}
	slices.SortStableFunc(typical, func(a, b *Timing) int { return cmp.Compare(distance[a], distance[b]) })
	for _, t := range typical[:min(len(typical), mostControls)] {
		t.control = suspects > 0
	}
	return suspects
}

// look judges each suspect by its fresh samples and those of the controls.
func (f *Figure) look(significance float64) {
	controls := slices.DeleteFunc(slices.Clone(f.Timings), func(t *Timing) bool { return !t.control })
	anyOpen := false
	for _, t := range f.Timings {
		t.pastLimit = false
		if t.suspect {
			t.weigh(controls, significance)
		}
		anyOpen = anyOpen || t.suspect && !t.Stopped
	}
	for _, t := range controls {
		t.control = anyOpen
	}
	f.surveyed = true
}

// weigh gives a suspect the gravest verdict of any yardstick, and leaves it a suspect if
// more samples could change that.
func (t *Timing) weigh(controls []*Timing, significance float64) {
	fresh := t.fresh()
	var others []float64
	for _, control := range controls {
		if control != t {
			others = append(others, control.fresh()...)
		}
	}
	if len(fresh) == 0 || len(others) == 0 {
		return
	}
	t.status = ""
	highest := 0.0
	for _, y := range yardsticks {
		usual := y.level(others)
		ratio := y.level(fresh) / usual
		highest = max(highest, ratio)
		switch {
		case t.status == Fail:
			continue
		case ratio >= FailingRatio && y.exceeds(surelyRatio, fresh, others, significance):
			t.status = Fail
		case t.status == "" && ratio >= slowRatio && y.exceeds(goodRatio, fresh, others, significance):
			t.status = Warn
		default:
			continue
		}
		t.ratio = ratio
		t.usual = usual
	}
	if t.status == "" {
		t.ratio = highest
	}
	t.suspect = t.status == "" && highest >= suspectRatio || t.status == Warn && highest > surelyRatio
}
