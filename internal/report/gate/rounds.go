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

// A Match is two sides, and how to play them against each other.
type Match struct {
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

// How long the gate samples an undecided case.
const (
	// surveyRounds is the fewest rounds for any undecided case.
	surveyRounds = 30
	// doubtRounds is the time, in full rounds, for a case whose samples leave room for a clear slowdown.
	doubtRounds = 100
	// DefaultRounds is the time, in full rounds, for a case that looks slower.
	DefaultRounds = 300
	// The default budget is at least leastBudget, and holds at most mostRounds.
	leastBudget = time.Minute
	mostRounds  = 3000
)

// A round counts as hung after patientRounds times the usual time, and at least
// leastPatience. If the budget ends first, leastPatienceAtEnd is enough.
const (
	patientRounds      = 30
	leastPatience      = time.Minute
	leastPatienceAtEnd = 2 * time.Second
)

// Commands plays rounds until no case needs another, or the budget is spent.
func (g Gate) Commands(ctx context.Context, m Match) (*Report, error) {
	s := &series{Gate: g, Match: m, start: time.Now(), tests: map[measureID]*signTest{}, closed: map[results.ID]*Row{}}
	for s.rounds == 0 || len(s.wanted) > 0 && !s.defaultBudgetSpent() {
		err := s.round(ctx)
		if errors.Is(err, errBudgetSpent) {
			break
		} else if err != nil {
			return nil, err
		}
		if m.Progress != nil {
			m.Progress(s.rounds, len(s.wanted), s.cases)
		}
	}
	return s.report()
}

var errBudgetSpent = errors.New("the budget is spent")

type measureID struct {
	results.ID
	unit string
}

// A series is a match in progress.
type series struct {
	Gate
	Match
	start time.Time
	// before and after hold all samples so far.
	before, after results.File
	rounds        int
	// full has the seconds of each round that held every case, and latest those of the last round.
	full   []float64
	latest float64

	// cases and measures count what the first round gave to judge.
	cases, measures int
	tests           map[measureID]*signTest
	// rows has the latest verdict on each case that is being followed.
	rows []*Row
	// closed has the cases whose verdicts no more samples can change.
	closed map[results.ID]*Row
	// failing reports whether the gate fails whatever more samples might show.
	failing bool
	wanted  []results.ID
}

// spent returns the time so far, in full rounds.
func (s *series) spent() float64 { return time.Since(s.start).Seconds() / median(s.full) }

// defaultBudgetSpent is false if a budget was given, which ends the rounds by its deadline.
func (s *series) defaultBudgetSpent() bool {
	return s.Budget == 0 && (s.rounds >= mostRounds || s.spent() >= DefaultRounds && time.Since(s.start) >= leastBudget)
}

func (s *series) round(ctx context.Context) error {
	begun := time.Now()
	old, now, err := s.sample(ctx)
	if errors.Is(err, errBudgetSpent) && now != nil && now.HasFailure() {
		// Half a round gives no ratio, but a failure needs none.
		return cmp.Or(s.after.Append(now), err)
	}
	if errors.Is(err, errBudgetSpent) && s.rounds > 0 && !s.failing {
		allowed := s.start.Add(s.Budget).Sub(begun)
		if allowed > s.patience(leastPatienceAtEnd) {
			return hungRound(allowed)
		}
	}
	if err != nil {
		return err
	}
	s.rounds++
	s.latest = time.Since(begun).Seconds()
	s.before.Path = old.Path
	s.after.Path = now.Path
	if err := errors.Join(s.before.Append(old), s.after.Append(now), checkBase(&s.before)); err != nil {
		return err
	}
	if s.rounds == 1 {
		if err := s.enter(); err != nil {
			return err
		}
	}
	if len(now.Cases) >= s.cases {
		s.full = append(s.full, s.latest)
	}
	s.failing = s.failing || now.HasFailure()
	if err := s.score(old, now); err != nil {
		return err
	}
	s.choose()
	return nil
}

// sample runs both sides once, in random order. With an error from the second
// comes the file of the first.
func (s *series) sample(ctx context.Context) (old, now *results.File, err error) {
	var cancel context.CancelFunc
	if s.Budget > 0 {
		ctx, cancel = context.WithDeadlineCause(ctx, s.start.Add(s.Budget), errBudgetSpent)
		defer cancel()
	}
	if len(s.full) > 0 {
		patience := s.patience(leastPatience)
		ctx, cancel = context.WithTimeoutCause(ctx, patience, hungRound(patience))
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

// patience returns how long a round may take before it counts as hung.
func (s *series) patience(least time.Duration) time.Duration {
	return max(least, seconds(patientRounds*median(s.full)))
}

func hungRound(took time.Duration) error {
	return fmt.Errorf("one round took over %v, far longer than those before it", took.Truncate(time.Second))
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// enter follows each case that both sides measured in the first round.
func (s *series) enter() error {
	r, err := s.match(&s.before, &s.after)
	if err != nil {
		return err
	}
	s.failing = r.conclusive()
	for _, row := range r.Rows {
		if !row.compared() {
			continue
		}
		s.rows = append(s.rows, row)
		// A rate that restates the time so far may yet part from it, so it counts too.
		for _, unit := range s.after.Find(row.id).Units() {
			if results.DescribeUnit(unit, &s.before, &s.after).Better != results.Unknown {
				s.measures++
			}
		}
	}
	s.cases = len(s.rows)
	return nil
}

// score judges again each case that a round has sampled, whether it was wanted or not.
func (s *series) score(old, now *results.File) error {
	due := map[results.ID]bool{}
	for _, id := range s.wanted {
		due[id] = true
	}
	var followed []*Row
	for _, row := range s.rows {
		a, b := old.Find(row.id), now.Find(row.id)
		switch {
		case a != nil && a.Failed || b != nil && b.Failed:
			// The report finds these in the files.
			continue
		case a.Measured() && b.Measured():
			s.observe(row.id, a, b)
			s.judge(row, false)
		case !due[row.id]:
		case !b.Measured():
			row.Verdict = Missing
			row.Detail = "missing from a round of the new side"
		default:
			return fmt.Errorf("%s printed no result for %s in round %d; it must run the same cases each time", old.Path, row.id.Name, s.rounds)
		}
		if row.Verdict.final() {
			s.closed[row.id] = row
			s.failing = true
		} else {
			followed = append(followed, row)
		}
	}
	s.rows = followed
	return nil
}

func (s *series) observe(id results.ID, old, now *results.Case) {
	for _, unit := range now.Units() {
		m := &Measure{Old: old.Values(unit), New: now.Values(unit), kind: results.DescribeUnit(unit, &s.before, &s.after)}
		if m.paired() {
			s.test(id, unit).observe(m)
		}
	}
}

func (s *series) test(id results.ID, unit string) *signTest {
	key := measureID{id, unit}
	if s.tests[key] == nil {
		s.tests[key] = &signTest{}
	}
	return s.tests[key]
}

func (s *series) sequential(row *Row, m *Measure) sequentialMeasure {
	return sequentialMeasure{m, s.test(row.id, m.Unit), s.measures}
}

// judge gives a case the verdict that all its samples so far allow.
func (s *series) judge(row *Row, last bool) {
	thresholds := s.Thresholds.forCase(row.id, map[string]bool{})
	row.Measures = measures(&s.before, &s.after, pair{row.id, s.before.Find(row.id), s.after.Find(row.id)}, thresholds)
	for _, m := range row.Measures {
		if m.testable() {
			s.sequential(row, m).judge(last)
		}
	}
	row.settle()
}

// choose sets the cases for the next round.
func (s *series) choose() {
	s.wanted = nil
	if s.failing && s.rounds >= max(clearingRounds, leastRounds(s.measures)) {
		return
	}
	for _, row := range s.rows {
		wanted := false
		for _, m := range row.Measures {
			sequential := s.sequential(row, m)
			if s.wants(sequential) {
				wanted = true
			} else if s.rounds >= clearingRounds {
				sequential.released = true
			}
		}
		if wanted {
			s.wanted = append(s.wanted, row.id)
		}
	}
}

// wants reports whether a measure needs another round. The choice rests on past
// rounds only, so the tests stay valid.
func (s *series) wants(m sequentialMeasure) bool {
	early := s.rounds < clearingRounds
	switch {
	case m.Verdict == Pass && !m.kind.Exact:
		// A value that has not moved so far may yet do so in part of the samples.
		return early
	case m.Verdict != Undecided || m.rulesOut == nil:
		return false
	case m.suspect || s.Strict || early:
		return true
	case m.released:
		return false
	case s.Budget > 0 && time.Since(s.start) > s.Budget/2:
		// The second half of a budget belongs to the measures that look slower.
		return false
	}
	return s.rounds < surveyRounds || m.leaning() || s.spent() < doubtRounds && m.doubtful()
}

func (s *series) report() (*Report, error) {
	if s.rounds == 0 {
		return nil, fmt.Errorf("the budget of %v ended before the first round did; raise --budget or select fewer cases", s.Budget)
	}
	r, err := s.match(&s.before, &s.after)
	if err != nil {
		return nil, err
	}
	for i, row := range r.Rows {
		switch {
		case !row.compared():
		case s.closed[row.id] != nil:
			r.Rows[i] = s.closed[row.id]
		default:
			s.judge(row, true)
			s.advise(row)
		}
	}
	elapsed := time.Since(s.start)
	least := leastRounds(s.measures)
	if len(s.wanted) > 0 && s.rounds < least && !r.conclusive() {
		enough := elapsed * surveyRounds / time.Duration(s.rounds)
		return nil, fmt.Errorf("too few samples ever to show a regression: the budget held %d rounds, and %d cases need at least %d; raise --budget to about %v",
			s.rounds, s.cases, least, wholeSeconds(enough))
	}
	r.Notes = append(r.Notes, fmt.Sprintf("%d rounds took %.1f s.", s.rounds, elapsed.Seconds()))
	r.sort()
	return r, nil
}

func wholeSeconds(d time.Duration) time.Duration { return d.Truncate(time.Second) + time.Second }

// advise says what would decide each undecided measure of a case.
func (s *series) advise(row *Row) {
	for _, m := range row.Measures {
		if m.Verdict != Undecided || m.rulesOut == nil {
			continue
		}
		sequential := s.sequential(row, m)
		state, more := sequential.outlook()
		switch {
		case len(sequential.medians) < min(s.rounds, clearingRounds):
			m.suspect = true
			m.Detail = "some rounds lacked it; both commands must print the same results each time"
		case more == 0:
			m.Detail = state + "; a quieter machine or another threshold would decide it"
		case m.suspect || s.Strict:
			budget := wholeSeconds(time.Since(s.start) + seconds(2*float64(more)*s.latest))
			m.Detail = fmt.Sprintf("%s; about %d more (--budget %v) would decide it", state, more, budget)
		default:
			m.Detail = fmt.Sprintf("%s; about %d more (--strict takes them) would decide it", state, more)
		}
	}
}
