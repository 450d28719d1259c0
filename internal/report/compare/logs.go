package compare

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

// A callKey is one MPI call of a suite.
type callKey struct{ suite, call string }

func (e *entry) call() callKey { return callKey{e.suite, e.name.Get("call")} }

// placeLogs completes the names of the cases whose logs do not give their ranks or
// their hosts. A vendor's figure is as a rule that of the network, so such a case takes
// the widest placement on which a verified run has timed its call. The report says so.
func placeLogs(machines []*Machine) {
	var timed groups[callKey, *entry]
	for _, m := range machines {
		for _, e := range m.entries {
			if !m.unverified() && e.count("ranks") > 0 {
				timed.add(e.call(), e)
			}
		}
	}
	for _, m := range where(machines, (*Machine).unverified) {
		for _, e := range m.entries {
			if e.name.Get("ranks") == results.Unstated || e.name.Get("nodes") == results.Unstated {
				e.assumePlacement(timed.values[e.call()])
			}
		}
	}
}

func (e *entry) assumePlacement(models []*entry) {
	ranks := e.count("ranks")
	nodes := e.count("nodes")
	if e.name.Get("nodes") == "" {
		nodes = 1
	}
	models = where(models, func(model *entry) bool {
		return (ranks == 0 || model.count("ranks") == ranks) && (nodes == 0 || max(model.count("nodes"), 1) == nodes)
	})
	if models != nil {
		widest := slices.MaxFunc(models, func(a, b *entry) int {
			return cmp.Or(a.count("nodes")-b.count("nodes"), a.count("ranks")-b.count("ranks"))
		})
		ranks = widest.count("ranks")
		nodes = widest.count("nodes")
	}
	e.name = e.name.Without("ranks", "nodes")
	if ranks > 0 {
		e.name = append(e.name, "ranks="+strconv.Itoa(ranks))
	}
	if nodes > 1 {
		e.name = append(e.name, "nodes="+strconv.Itoa(nodes))
	}
	e.assumedPlacement = true
}

// logNotes says what a reader must know of a machine whose figures come from a log.
func (m *Machine) logNotes() []string {
	var notes []string
	if m.unverified() {
		notes = append(notes, m.Label+": these figures come from "+m.fact(results.UnverifiedKey)+". hpcbench has not verified their results.")
	}
	assumed := where(m.entries, func(e *entry) bool { return e.assumedPlacement })
	if assumed != nil {
		notes = append(notes, m.Label+": the log does not say where its ranks ran, so a case such as "+assumed[0].name.String()+
			` has an assumed placement. State the true one above each table, by the lines "# ranks = N" and "# nodes = N".`)
	}
	if tests := m.fact(results.UnmatchedKey); tests != "" {
		notes = append(notes, m.Label+": no case matches these tests, which are left out: "+tests+".")
	}
	return notes
}
