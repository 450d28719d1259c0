package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

// A Side takes one round of samples of the named cases, or of all if none is
// named. It may sample more cases than it was asked to.
type Side func(ctx context.Context, cases []string) (*results.File, error)

// An Experiment is two sides, and how to sample them.
type Experiment struct {
	Old, New Side
	// Budget limits the time. Zero is the time of [DefaultRounds] full rounds.
	Budget time.Duration
	// Rand decides which side goes first. That makes each round a fair coin for
	// two equal sides, whatever else the machine does.
	Rand *rand.Rand
	// Progress is called after each round, with the number of cases that are
	// still being sampled. It may be nil.
	Progress func(round, open, cases int)
}

// Commands runs rounds until no case needs another, or the budget is spent.
func (g Gate) Commands(ctx context.Context, e Experiment) (*Report, error) {
	s := &sampler{
		Gate:       g,
		Experiment: e,
		start:      time.Now(),
		tests:      map[measureID]*signTest{},
		closed:     map[results.ID]*Row{},
	}
	for s.needsRound() {
		err := s.round(ctx)
		if errors.Is(err, errBudgetSpent) {
			break
		}
		if err != nil {
			return nil, err
		}
		if e.Progress != nil {
			e.Progress(s.rounds, len(s.wanted), s.cases)
		}
	}
	return s.report()
}

type measureID struct {
	results.ID
	unit string
}

// A sampler is an experiment in progress.
type sampler struct {
	Gate
	Experiment
	start time.Time
	// before and after hold all samples so far.
	before, after results.File
	rounds        int
	// The times of rounds are in seconds.
	fullRoundTimes []float64
	lastRoundTime  float64

	// cases and measures count what the first round gave to judge.
	cases, measures int
	tests           map[measureID]*signTest
	// open has the latest verdict on each case that more samples could change.
	open []*Row
	// closed has the cases whose verdicts are final.
	closed map[results.ID]*Row
	// failing reports whether the gate fails whatever more samples might show.
	failing bool
	// wanted has the cases of the next round.
	wanted []results.ID
}

func (s *sampler) needsRound() bool {
	return s.rounds == 0 || len(s.wanted) > 0 && !s.defaultBudgetSpent()
}

// round samples both sides, judges the cases again, and chooses those of the next round.
func (s *sampler) round(ctx context.Context) error {
	begun := time.Now()
	old, now, err := s.sample(ctx)
	if errors.Is(err, errBudgetSpent) {
		return cmp.Or(s.endCutRound(now, begun), err)
	}
	if err != nil {
		return err
	}
	s.rounds++
	s.lastRoundTime = time.Since(begun).Seconds()
	s.before.Path = old.Path
	s.after.Path = now.Path
	if err := errors.Join(s.before.Append(old), s.after.Append(now), checkBase(&s.before)); err != nil {
		return err
	}
	if s.rounds == 1 {
		if err := s.openCases(); err != nil {
			return err
		}
	}
	if len(now.Cases) >= s.cases {
		s.fullRoundTimes = append(s.fullRoundTimes, s.lastRoundTime)
	}
	s.failing = s.failing || now.HasFailure()
	if err := s.judgeRound(old, now); err != nil {
		return err
	}
	s.choose()
	return nil
}

// endCutRound takes what it can from a round that the budget has cut short. The
// file of the new side is nil unless that side ran first and to its end.
func (s *sampler) endCutRound(now *results.File, begun time.Time) error {
	if now != nil && now.HasFailure() {
		// Half a round gives no ratio, but a failure needs none.
		return s.after.Append(now)
	}
	allowed := s.start.Add(s.Budget).Sub(begun)
	if s.rounds > 0 && !s.failing && allowed > s.timeout(leastTimeoutAtEnd) {
		return hungRound(allowed)
	}
	return nil
}

// sample runs both sides once, in random order. If the second to run fails, the
// file of the first is returned with the error.
func (s *sampler) sample(ctx context.Context) (old, now *results.File, err error) {
	var cancel context.CancelFunc
	if s.Budget > 0 {
		ctx, cancel = context.WithDeadlineCause(ctx, s.start.Add(s.Budget), errBudgetSpent)
		defer cancel()
	}
	if len(s.fullRoundTimes) > 0 {
		timeout := s.timeout(leastTimeout)
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, hungRound(timeout))
		defer cancel()
	}
	names := make([]string, len(s.wanted))
	for i, id := range s.wanted {
		names[i] = id.Name
	}
	sides := [2]Side{s.Old, s.New}
	var files [2]*results.File
	first := s.Rand.IntN(2)
	for _, i := range []int{first, 1 - first} {
		files[i], err = sides[i](ctx, names)
		if err != nil {
			break
		}
	}
	return files[0], files[1], err
}

// openCases starts to follow each case that both sides measured in the first round.
func (s *sampler) openCases() error {
	r, err := s.match(&s.before, &s.after)
	if err != nil {
		return err
	}
	s.failing = r.conclusive()
	for _, row := range r.Rows {
		if !row.compared() {
			continue
		}
		s.open = append(s.open, row)
		// A rate that restates the time so far may yet part from it, so every unit counts.
		for _, unit := range s.after.Find(row.id).Units() {
			if results.DescribeUnit(unit, &s.before, &s.after).Better != results.Unknown {
				s.measures++
			}
		}
	}
	s.cases = len(s.open)
	return nil
}

// judgeRound judges again each case that a round has sampled, whether it was wanted or not.
func (s *sampler) judgeRound(old, now *results.File) error {
	wanted := map[results.ID]bool{}
	for _, id := range s.wanted {
		wanted[id] = true
	}
	var stillOpen []*Row
	for _, row := range s.open {
		p := pair{id: row.id, old: old.Find(row.id), now: now.Find(row.id)}
		switch {
		case failed(p.old) || failed(p.now):
			// The report finds a failure in the files.
			continue
		case p.old.Measured() && p.now.Measured():
			s.observe(p)
			s.judge(row, false)
		case !wanted[row.id]:
			// The commands were free to leave the case out.
		case !p.now.Measured():
			row.Verdict = Missing
			row.Detail = "missing from a round of the new side"
		default:
			return fmt.Errorf("%s printed no result for %s in round %d; it must run the same cases each time", old.Path, row.id.Name, s.rounds)
		}
		if row.Verdict.final() {
			s.closed[row.id] = row
			s.failing = true
		} else {
			stillOpen = append(stillOpen, row)
		}
	}
	s.open = stillOpen
	return nil
}

// observe gives one round of a case to the test of each of its units.
func (s *sampler) observe(p pair) {
	for _, unit := range p.now.Units() {
		m := newMeasure(unit, p, &s.before, &s.after)
		if m.paired() {
			s.test(p.id, unit).observe(m)
		}
	}
}

func (s *sampler) test(id results.ID, unit string) *signTest {
	key := measureID{id, unit}
	if s.tests[key] == nil {
		s.tests[key] = &signTest{}
	}
	return s.tests[key]
}

func (s *sampler) sequential(row *Row, m *Measure) sequentialMeasure {
	return sequentialMeasure{Measure: m, signTest: s.test(row.id, m.Unit), measures: s.measures}
}

// judge gives a case the verdict that all its samples so far allow.
func (s *sampler) judge(row *Row, last bool) {
	p := pair{id: row.id, old: s.before.Find(row.id), now: s.after.Find(row.id)}
	row.Measures = measures(&s.before, &s.after, p, s.Thresholds.forCase(row.id, map[string]bool{}))
	for _, m := range row.Measures {
		if m.testable() {
			s.sequential(row, m).judge(last)
		}
	}
	row.settle()
}

func (s *sampler) report() (*Report, error) {
	if s.rounds == 0 {
		return nil, fmt.Errorf("the budget of %v ended before the first round did; raise --budget or select fewer cases", s.Budget)
	}
	r, err := s.match(&s.before, &s.after)
	if err != nil {
		return nil, err
	}
	for i, row := range r.Rows {
		if !row.compared() {
			continue
		}
		if s.closed[row.id] != nil {
			r.Rows[i] = s.closed[row.id]
			continue
		}
		s.judge(row, true)
		s.advise(row)
	}
	elapsed := time.Since(s.start)
	least := leastRounds(s.measures)
	if len(s.wanted) > 0 && s.rounds < least && !r.conclusive() {
		enough := elapsed * undecidedRounds / time.Duration(s.rounds)
		return nil, fmt.Errorf("too few samples ever to show a regression: the budget held %d rounds, and %d cases need at least %d; raise --budget to about %v",
			s.rounds, s.cases, least, wholeSeconds(enough))
	}
	r.Notes = append(r.Notes, fmt.Sprintf("%d rounds took %.1f s.", s.rounds, elapsed.Seconds()))
	r.sort()
	return r, nil
}
