package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// A warning is a sentence on one machine. Its subject tells it from the machine's
// other warnings, and is the same for hosts that have the same trouble.
type warning struct {
	machine       *Machine
	subject, text string
}

// warnings returns what a reader should know before trusting the figures.
func (c *Comparison) warnings() []string {
	var notes []string
	for f, hosts := range groupBy(c.hosts, (*Machine).file).all {
		if !f.Finished {
			notes = append(notes, f.Stem()+" was cut short: it does not end in PASS or FAIL, so cases or samples may be missing.")
		}
		if counts := f.Fact("oversubscribed"); counts != "" {
			notes = append(notes, f.Stem()+" had more ranks or threads than CPUs at "+counts+", so those times show the scheduler.")
		}
		notes = append(notes, hosts[0].logNotes()...)
		found := slowHosts(hosts)
		for _, m := range hosts {
			found = append(found, m.failures()...)
			found = append(found, m.suspects()...)
		}
		if len(hosts) > mostHosts {
			// These hosts have no specifications of their own, which would show this.
			found = append(found, oddHosts(f, hosts)...)
		}
		notes = append(notes, spellWarnings(found, (*Machine).label)...)
	}
	files := groupBy(c.hosts, (*Machine).file).keys
	if len(files) > mostHosts && !slices.ContainsFunc(results.HardwareKeys, c.differ) {
		notes = append(notes, "If these files are one machine over time, compare --history finds where its cases changed.")
	}
	return notes
}

// spellWarnings puts each machine's name before its warnings. Where many hosts have
// the same trouble, one sentence stands for them all.
func spellWarnings(warnings []warning, name func(*Machine) string) []string {
	const (
		mostAlone = 3
		mostNamed = 20
	)
	var notes []string
	for _, alike := range groupBy(warnings, func(w warning) string { return w.subject }).all {
		texts := each(alike, func(w warning) string { return strings.TrimPrefix(name(w.machine)+": "+w.text, ": ") })
		if len(alike) <= mostAlone {
			notes = append(notes, texts...)
			continue
		}
		others := each(alike[1:min(len(alike), mostNamed)], func(w warning) string { return w.machine.host })
		if len(alike) > mostNamed {
			others = append(others, "and "+report.Count(len(alike)-mostNamed, "other"))
		}
		notes = append(notes, fmt.Sprintf("%s Likewise %d more hosts: %s.", texts[0], len(alike)-1, strings.Join(others, ", ")))
	}
	return notes
}

func (m *Machine) failures() []warning {
	failed := where(m.entries, func(e *entry) bool { return e.Failed })
	if failed == nil {
		return nil
	}
	text := fmt.Sprintf("%s failed, starting with %s. A case that fails has no timing.", report.Count(len(failed), "case"), failed[0].name)
	return []warning{{m, "failure", text}}
}

// oddHosts names the hosts that have facts of their own.
func oddHosts(f *results.File, hosts []*Machine) []warning {
	byName := groupBy(hosts, func(m *Machine) string { return m.host }).values
	var found []warning
	for _, key := range results.Provenance(f) {
		if host := hostOfKey(key, byName); host != "" {
			fact := strings.TrimPrefix(key, host+".")
			text := fmt.Sprintf("%s is %s, where the first host has %s.", fact, f.Fact(key), f.Fact(fact))
			found = append(found, warning{byName[host][0], "fact " + fact, text})
		}
	}
	return found
}
