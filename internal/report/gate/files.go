package gate

import (
	"fmt"
	"math"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

// alpha is benchstat's level of significance. The gate spends it on all measures together.
const alpha = 0.05

// lacksItsEnd says how the gate knows that a file, or a command's output, was cut short.
const lacksItsEnd = "a run lacks its last line, PASS or FAIL, or the end of its JSON"

// Files judges two files of samples.
func (g Gate) Files(before, after *results.File) (*Report, error) {
	for _, f := range []*results.File{before, after} {
		if !f.Finished {
			return nil, fmt.Errorf("%s was cut short: %s; run it again to the end", f.Path, lacksItsEnd)
		}
	}
	r, err := g.match(before, after)
	if err != nil {
		return nil, err
	}
	test := rankTest{}
	var tested []fileMeasure
	var pValues []float64
	for _, row := range r.Rows {
		for _, m := range row.Measures {
			if row.compared() && m.testable() {
				f := newFileMeasure(row, m, test)
				tested = append(tested, f)
				pValues = append(pValues, f.p)
			}
		}
	}
	level := holm(pValues, alpha)
	for _, f := range tested {
		// The rank test spends half of alpha on a slower median, and the test of the tail has the other half.
		f.judge(level, alpha/2/float64(len(tested)))
		f.row.settle()
	}
	if err := checkPower(r, tested, level); err != nil {
		return nil, err
	}
	r.sort()
	return r, nil
}

// A fileMeasure is a measure under the tests for files.
type fileMeasure struct {
	*Measure
	row              *Row
	test             rankTest
	oldCost, newCost []float64
	// p is the two-sided p-value of any change.
	p float64
}

func newFileMeasure(row *Row, m *Measure, test rankTest) fileMeasure {
	f := fileMeasure{Measure: m, row: row, test: test, oldCost: m.costs(m.Old), newCost: m.costs(m.New)}
	if m.Ratio > 1 {
		f.p = min(1, 2*test.below(f.oldCost, f.newCost))
	} else {
		f.p = min(1, 2*test.below(f.newCost, f.oldCost))
	}
	// A measure is cleared on its own evidence: more cases do not make a miss likelier.
	m.rulesOut = func(ratio float64) bool { return f.within(ratio) <= alpha }
	return f
}

// allowed returns the old costs raised by a ratio. An old zero is raised too, so
// that a new zero ranks below it.
func (f fileMeasure) allowed(ratio float64) []float64 {
	allowed := make([]float64, len(f.oldCost))
	for i, cost := range f.oldCost {
		allowed[i] = cost*ratio + math.SmallestNonzeroFloat64
	}
	return allowed
}

// within returns the p-value of the claim that the new side is within a ratio of the old.
func (f fileMeasure) within(ratio float64) float64 { return f.test.below(f.newCost, f.allowed(ratio)) }

func (f fileMeasure) judge(level, tailLevel float64) {
	switch {
	case f.p <= level && f.medianBeyond():
		f.Verdict = Regression
		f.Detail = fmt.Sprintf("p = %.2g", f.p)
	case f.meanBeyond() || f.medianBeyond():
		f.judgeSuspect(level, tailLevel)
	case f.p <= level && f.Ratio < 1/f.limit():
		f.Verdict = Faster
		f.Detail = fmt.Sprintf("p = %.2g", f.p)
	case f.rulesOut(f.limit()):
		f.Verdict = Pass
	default:
		f.Detail = "too noisy or too near the threshold; " + f.moreSamples(f.within(f.limit()), alpha, leastSamples(2*alpha))
	}
}

// judgeSuspect judges a measure that looks slower, where the rank test has not proved it.
func (f fileMeasure) judgeSuspect(level, tailLevel float64) {
	t := slowestSamples(f.allowed(f.limit()), f.newCost)
	share := fmt.Sprintf("the new side has %d of the %d slowest samples", t.fromNew, t.size)
	if f.meanBeyond() && t.p(1) <= tailLevel {
		f.Verdict = Regression
		f.Detail = fmt.Sprintf("%s, p = %.2g", share, t.p(1))
		return
	}
	f.suspect = true
	if f.medianBeyond() {
		f.Detail = fmt.Sprintf("p = %.2g is above %.2g; %s", f.p, level, f.moreSamples(f.p/2, level/2, leastSamples(level)))
		return
	}
	// Advise the least multiple of the samples at which the same share would be significant.
	for times := 2; times*f.samples() <= mostSamples; times++ {
		if t.p(times) <= tailLevel {
			f.Detail = share + "; " + samplesAdvice(times*f.samples())
			return
		}
	}
	f.Detail = share + "; " + quieterMachineAdvice
}

func (f fileMeasure) samples() int { return min(len(f.Old), len(f.New)) }

// mostSamples is the most samples that the gate advises taking.
const mostSamples = 1000

const quieterMachineAdvice = "more samples on a quieter machine, or gate --old --new, may decide it"

func samplesAdvice(n int) string {
	return fmt.Sprintf("about %d samples a side (--count) would decide it", n)
}

// moreSamples estimates what would bring a one-sided p-value down to a level,
// from the rule that a z-score grows as the root of the number of samples.
func (f fileMeasure) moreSamples(p, level float64, least int) string {
	need := float64(f.samples()) * math.Pow(zScore(level)/zScore(p), 2)
	if leastP(len(f.Old), len(f.New)) >= 2*p {
		// The samples do not overlap, and are only too few.
		need = 0
	} else if p >= 0.5 || need > mostSamples {
		return quieterMachineAdvice
	}
	return samplesAdvice(max(int(math.Ceil(need)), f.samples()+1, least))
}

// zScore is proportional to the normal deviate of a one-sided p-value.
func zScore(p float64) float64 { return math.Erfinv(1 - 2*p) }

// checkPower refuses to pass a gate in which some measure could not have failed.
func checkPower(r *Report, tested []fileMeasure, level float64) error {
	var first fileMeasure
	cases := map[*Row]bool{}
	weak := map[*Row]bool{}
	for _, f := range tested {
		cases[f.row] = true
		if leastP(len(f.Old), len(f.New)) > level {
			if len(weak) == 0 {
				first = f
			}
			weak[f.row] = true
		}
	}
	if len(weak) == 0 || r.conclusive() {
		return nil
	}
	return fmt.Errorf("too few samples ever to show a regression in %d of %d cases (%s has %d in %s and %d in %s); "+
		"take at least %d on each side, with --count or --benchmark_repetitions", len(weak), len(cases), first.row.Name,
		len(first.Old), r.Old.Path, len(first.New), r.New.Path, leastSamples(alpha/float64(len(tested))))
}
