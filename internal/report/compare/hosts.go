package compare

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

// mostHosts is the most hosts of one file that get a column each.
const mostHosts = 8

func (m *Machine) file() *results.File { return m.File }

// summarizeHosts replaces the many hosts of a file by three machines, which have for
// each case its median, its slowest and its fastest host.
func summarizeHosts(machines []*Machine) []*Machine {
	var shown []*Machine
	for _, hosts := range groupBy(machines, (*Machine).file).all {
		if len(hosts) <= mostHosts {
			shown = append(shown, hosts...)
			continue
		}
		median := standIn(hosts, "median of "+strconv.Itoa(len(hosts))+" hosts")
		slowest := standIn(hosts, "slowest host")
		fastest := standIn(hosts, "fastest host")
		for _, entries := range groupBy(entriesOf(hosts), func(e *entry) string { return e.name.String() }).all {
			ranked := where(entries, (*entry).timed)
			slices.SortStableFunc(ranked, func(a, b *entry) int { return cmp.Compare(a.time.Center, b.time.Center) })
			failed := where(entries, func(e *entry) bool { return e.Failed })
			if ranked == nil {
				ranked = entries[:1]
			}
			// A failure is worse than any time.
			worst := slices.Concat(ranked, failed)
			median.adopt(ranked[(len(ranked)-1)/2], false)
			slowest.adopt(worst[len(worst)-1], true)
			fastest.adopt(ranked[0], true)
		}
		shown = append(shown, median, slowest, fastest)
	}
	return shown
}

// standIn returns an empty machine that has the label of its hosts' file.
func standIn(hosts []*Machine, name string) *Machine {
	first := hosts[0]
	// distinguish may have added to the label, behind the host.
	at := strings.LastIndex(first.Label, first.host)
	return &Machine{File: first.File, Label: first.Label[:at] + name + first.Label[at+len(first.host):]}
}

func (m *Machine) adopt(e *entry, named bool) {
	copied := *e
	copied.machine = m
	if named {
		copied.host = e.machine.host
	}
	m.entries = append(m.entries, &copied)
}

func entriesOf(machines []*Machine) []*entry {
	var entries []*entry
	for _, m := range machines {
		entries = append(entries, m.entries...)
	}
	return entries
}
