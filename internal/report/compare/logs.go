package compare

import (
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

// unstatedAxes returns those of ranks and nodes that a log has not given for a case.
func unstatedAxes(name results.Name) []string {
	return where([]string{"ranks", "nodes"}, func(axis string) bool { return name.Get(axis) == results.Unstated })
}

// placeLogs sets each case whose log does not say where it ran beside every verified
// case that it may be. Its placement stays unstated, so it is never held against those.
func placeLogs(machines []*Machine) {
	logs := where(machines, (*Machine).unverified)
	if logs == nil {
		return
	}
	verified := entriesOf(where(machines, func(m *Machine) bool { return !m.unverified() }))
	byProblem := groupBy(where(verified, func(e *entry) bool { return e.count("ranks") > 0 }), (*entry).problem).values
	for _, m := range logs {
		stated := groupBy(m.entries, func(e *entry) string { return e.name.String() }).values
		var placed []*entry
		for _, e := range m.entries {
			copies := e.copiesBeside(byProblem[e.problem()])
			// A table that states this placement has the better claim to the row.
			copies = where(copies, func(c *entry) bool { return stated[c.name.String()] == nil })
			if copies == nil {
				copies = []*entry{e}
			}
			placed = append(placed, copies...)
		}
		m.entries = placed
	}
}

// copiesBeside returns a copy of an entry for each placement among some others that
// agrees with what the entry states.
func (e *entry) copiesBeside(others []*entry) []*entry {
	if e.unstated == nil {
		return nil
	}
	statedPart := func(name results.Name) string {
		_, parts := name.Without(e.unstated...).Split("ranks", "nodes")
		return results.Name(parts).String()
	}
	others = where(others, func(other *entry) bool { return statedPart(other.name) == statedPart(e.name) })
	var copies []*entry
	for _, alike := range groupBy(others, (*entry).placement).all {
		_, placement := alike[0].name.Split("ranks", "nodes")
		copied := *e
		copied.name = append(e.name.Without("ranks", "nodes"), placement...)
		copies = append(copies, &copied)
	}
	return copies
}

// unstatedRemark is "" for a case whose placement is known.
func (e *entry) unstatedRemark() string {
	switch {
	case e.unstated == nil:
		return ""
	case slices.Contains(e.unstated, "ranks"):
		return "ranks unstated"
	}
	return "hosts unstated"
}

// osuTimesDifferently reports whether the case is a stream or a collective, which OSU
// and hpcbench time by different methods.
func (e *entry) osuTimesDifferently() bool {
	return !slices.Contains([]string{"pingpong", "put", "get", "accumulate"}, e.name.Get("call"))
}

// logNotes says what a reader must know of a machine whose figures come from a log.
func (m *Machine) logNotes() []string {
	var notes []string
	if m.unverified() {
		notes = append(notes, m.Label+": these figures come from "+m.fact(results.UnverifiedKey)+". hpcbench has not verified their results.")
	}
	if strings.Contains(m.fact(results.UnverifiedKey), results.OSUProgram) && slices.ContainsFunc(m.entries, (*entry).osuTimesDifferently) {
		notes = append(notes, m.Label+": OSU reuses one buffer in a stream, and times a collective between barriers as the mean over its ranks. "+
			"hpcbench gives each message a buffer, and times calls back to back on the slowest rank. A ratio of such cases holds that difference too.")
	}
	unplaced := where(m.entries, func(e *entry) bool { return e.unstated != nil })
	if unplaced != nil {
		notes = append(notes, m.Label+": the log does not say where its ranks ran, so its figures stand beside every placement that they may be of, "+
			`and win nothing. State the placement above each table, by the lines "# ranks = N" and "# nodes = N".`)
	}
	if slices.ContainsFunc(unplaced, func(e *entry) bool { return len(e.Times) > 1 }) {
		notes = append(notes, m.Label+": several tables of one test are pooled as samples. If they are of different placements, state those.")
	}
	if tests := m.fact(results.UnmatchedKey); tests != "" {
		notes = append(notes, m.Label+": no case matches these tests, which are left out: "+tests+".")
	}
	return notes
}
