package harness

import (
	"math/bits"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/internal/harness/links"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A Result is the outcome of one case.
type Result struct {
	Item sweep.Item `json:"-"`
	// Name is the item's, with the nodes that its ranks spanned.
	Name string
	// Host is set in a run on each node.
	Host string
	// Verdict has no status if the run was cut short before the case.
	worker.Verdict
	// Samples is empty unless the case passed in every round.
	Samples        []worker.Sample
	Oversubscribed bool
	// Alike counts the further cases with this verdict that a check on each node has not listed.
	Alike int `json:",omitempty"`
	// Known is the expected failure that covers the case, if one does.
	Known *Known `json:"-"`
	// Fault names the entry of the catalogue that explains the failure, if one does.
	Fault string `json:",omitempty"`
	// Unexamined is set if the failure may be a known fault, and the check ended before it could tell.
	Unexamined bool `json:",omitempty"`
	// Residue says what a known fault leaves unexplained, in a new failure that meets one.
	Residue string `json:",omitempty"`
	// Forcing is set if the case failed under a forced algorithm.
	Forcing *Forcing

	doubt doubt
	// fatal is set if the case has ended its worker.
	fatal bool
	// hazards are those of the runner, if the case has crashed.
	hazards []*trigger
	// witness is the small case by which the library was seen to have the Fault.
	witness *Result
	// The rest is for a case that is only tried, and is no part of an outcome.
	trial   *breaker
	assumed bench.Assumptions
}

// isOpen reports whether a case is yet to fail or be skipped.
func (r *Result) isOpen() bool { return r.Status == "" || r.Status == worker.Pass }

// isNewFailure reports whether a case has failed, and no known fault explains that.
func (r *Result) isNewFailure() bool { return r.Status.Failed() && r.Fault == "" }

// take adds one reply to a result. A case that fails loses all its samples.
func (r *Result) take(reply worker.Reply) {
	r.Verdict = reply.Verdict
	switch {
	case r.Status.Failed() && r.Known != nil:
		r.Status = worker.Known
	case r.Status != worker.Pass:
		r.Samples = nil
	case reply.Sample.Iterations > 0:
		r.Samples = append(r.Samples, reply.Sample)
	}
}

// Verified counts the calls of a timed case whose results were verified one by one.
func (r *Result) Verified() (calls int) {
	for _, s := range r.Samples {
		calls += s.Verified
	}
	return calls
}

// Times returns the nanoseconds an iteration of each sample.
func (r *Result) Times() []float64 {
	times := make([]float64, len(r.Samples))
	for i, s := range r.Samples {
		times[i] = s.Nanoseconds
	}
	return times
}

// A Library is a target as a worker found it.
type Library struct {
	Target *sweep.Target `json:"-"`
	Label  string
	Host   string // set in a run on each node
	bench.Info
	hosts int // of the job that Info comes from
}

// An Absence is some implementations that are missing for one reason.
type Absence struct {
	Labels []string
	bench.Missing
}

// A Tally counts passed cases of one suite, on one implementation and host.
type Tally struct {
	Suite, Impl, Host string
	Passed            int
}

// An Outcome is all that a run or a check found.
type Outcome struct {
	Results []*Result
	// Omitted counts the cases that passed and are not among the results, since a
	// check had too many to hold.
	Omitted []Tally
	// Unlisted counts the cases that such a check was cut short before it made.
	Unlisted  int
	Libraries []Library
	Absent    []Absence
	// Groups holds the failures by cause: the new ones, and then the known ones by harm.
	Groups []*Group `json:"-"`
	// Faults is the catalogue that the failures were compared with, if they were.
	Faults []*faults.Fault `json:"-"`
	// Stale lists the expected failures that no longer fail.
	Stale []*Known `json:"-"`
	// Unexplained lists the bad endings of workers that no case could be blamed for.
	Unexplained []string
	// Hosts is set in a run on each node.
	Hosts []Host `json:"-"`
	// Links is set in a run on each link, and has a matrix for each case.
	Links []*links.Matrix `json:"-"`
	// Rounds counts those that were completed.
	Rounds  int
	Elapsed time.Duration

	libraryIndex map[libraryKey]int // into Libraries; made when it is first needed
}

// Failed reports whether some case gave a wrong result, crashed or hung.
func (o *Outcome) Failed() bool {
	return slices.ContainsFunc(o.Results, func(r *Result) bool { return r.Status.Failed() })
}

// Unjudged reports whether something went wrong that no verdict accounts for.
func (o *Outcome) Unjudged() bool {
	return len(o.Unexplained) > 0 || slices.ContainsFunc(o.Results, func(r *Result) bool { return r.Status == worker.Error })
}

type libraryKey struct{ label, host string }

// Library returns what is known of the library that ran a case.
func (o *Outcome) Library(r *Result) bench.Info {
	if len(o.libraryIndex) != len(o.Libraries) {
		o.libraryIndex = map[libraryKey]int{}
		for i, l := range o.Libraries {
			o.libraryIndex[libraryKey{l.Label, l.Host}] = i
		}
	}
	if i, found := o.libraryIndex[libraryKey{r.Item.Impl(), r.Host}]; found {
		return o.Libraries[i].Info
	}
	return bench.Info{}
}

func (o *Outcome) libraryOf(t *sweep.Target) *Library {
	return &o.Libraries[slices.IndexFunc(o.Libraries, func(l Library) bool { return l.Target == t })]
}

// cases counts the results and the omitted cases.
func (o *Outcome) cases() int {
	cases := len(o.Results)
	for _, t := range o.Omitted {
		cases += t.Passed
	}
	return cases
}

// omitPasses replaces most of the cases that have passed by their counts. It keeps
// those that were expected to fail. Of the others it keeps the first, second, fourth
// and so on of each suite and implementation, for a report to set failures against.
func (o *Outcome) omitPasses() {
	seen := map[*sweep.Binding]uint{}
	omitted := map[*sweep.Binding]int{}
	var bindings []*sweep.Binding
	o.Results = slices.DeleteFunc(o.Results, func(r *Result) bool {
		if r.Status != worker.Pass || r.Known != nil {
			return false
		}
		b := r.Item.Binding
		if seen[b] == 0 {
			bindings = append(bindings, b)
		}
		seen[b]++
		if bits.OnesCount(seen[b]) == 1 {
			return false
		}
		omitted[b]++
		return true
	})
	for _, b := range bindings {
		i := slices.IndexFunc(o.Omitted, func(t Tally) bool { return t.Suite == b.Def.Name && t.Impl == b.Target.Label })
		if i >= 0 {
			o.Omitted[i].Passed += omitted[b]
		} else if omitted[b] > 0 {
			o.Omitted = append(o.Omitted, Tally{Suite: b.Def.Name, Impl: b.Target.Label, Passed: omitted[b]})
		}
	}
}
