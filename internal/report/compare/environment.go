package compare

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report/document"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// A specLine is one line of a machine's specification.
type specLine struct {
	title string
	// value is "" for a machine whose file does not say.
	value func(*Machine) string
}

// A specFact is a key of provenance, and its title in a specification.
type specFact struct{ key, title string }

// Between the facts of the system and those of the run stand all others: the
// libraries, and the variables that tune them.
var (
	systemFacts = []specFact{
		{"cpu", "Processor"}, {"cpu-family", "Processor family"}, {"physical-cores", "Cores"}, {"cores", "CPUs in use"},
		{"clock", "Peak clock"}, {"caches", "Caches"}, {"memory", "Memory"}, {"numa", "CPUs by NUMA node"},
		{"gpu", "GPU"}, {"gpu-size", "GPU size"}, {"gpu-clocks", "GPU clocks"}, {"gpu-power-limit", "GPU power limit"}, {"gpu-driver", "GPU driver"},
		{"job-hosts", "Hosts in the job"}, {"job-ranks", "Ranks in the job"}, {"mpi-transport", "MPI transport"},
		{"goarch", "Architecture"}, {"goos", "System"}, {"kernel", "Kernel"}, {"governor", "Governor"}, {"huge-pages", "Huge pages"},
	}
	runFacts = []specFact{
		{results.UnverifiedKey, "Measured by"}, {"hpcbench", "hpcbench"}, {"commit", "Commit"}, {"seed", "Seed"}, {"date", "Date"},
	}
)

func (f specFact) line() specLine {
	return specLine{f.title, func(m *Machine) string {
		if f.key == "caches" {
			return describeCaches(m.fact(f.key))
		}
		return m.fact(f.key)
	}}
}

var anyCache = regexp.MustCompile(`(L\d[di]?)=(\d+)x(\d{1,9})KiB( ?)`)

// describeCaches turns "L2=2x512KiB L3=1x32768KiB" into "L2 2 × 512 KiB, L3 1 × 32 MiB".
func describeCaches(fact string) string {
	return anyCache.ReplaceAllStringFunc(fact, func(word string) string {
		m := anyCache.FindStringSubmatch(word)
		kibibytes, _ := strconv.ParseFloat(m[3], 64)
		return m[1] + " " + m[2] + " × " + binarySize(kibibytes*(1<<10)) + strings.Replace(m[4], " ", ", ", 1)
	})
}

func binarySize(bytes float64) string {
	size := bytes / (1 << 10)
	unit := "KiB"
	for _, next := range []string{"MiB", "GiB"} {
		if size >= 1<<10 {
			size /= 1 << 10
			unit = next
		}
	}
	return strconv.FormatFloat(size, 'g', 4, 64) + " " + unit
}

// specLines returns the lines of a specification. What one host says for itself, as
// HOST.KEY, shows under KEY in that host's specification.
func (c *Comparison) specLines() []specLine {
	known := slices.Concat(systemFacts, runFacts, []specFact{{key: results.UnmatchedKey}})
	hosts := groupBy(c.hosts, func(m *Machine) string { return m.host }).values
	var libraries, variables []specFact
	for _, key := range results.Provenance(groupBy(c.machines, (*Machine).file).keys...) {
		name, isVariable := strings.CutPrefix(key, "env.")
		switch {
		case slices.ContainsFunc(known, func(f specFact) bool { return f.key == key }) || hostOfKey(key, hosts) != "":
			// The key has its line elsewhere.
		case isVariable:
			variables = append(variables, specFact{key, name})
		default:
			libraries = append(libraries, specFact{key, key})
		}
	}
	return c.stated(slices.Concat(systemFacts, libraries, variables, runFacts))
}

// stated returns the lines of those facts that any machine has.
func (c *Comparison) stated(facts []specFact) []specLine {
	return where(each(facts, specFact.line), func(l specLine) bool {
		return slices.ContainsFunc(c.machines, func(m *Machine) bool { return l.value(m) != "" })
	})
}

// hostOfKey returns the host of a key HOST.KEY, or "". A host's name may have dots too.
func hostOfKey(key string, hosts map[string][]*Machine) string {
	for i := len(key) - 1; i > 0; i-- {
		if key[i] == '.' && hosts[key[:i]] != nil {
			return key[:i]
		}
	}
	return ""
}

// specified returns the machines that have a specification of their own.
func (c *Comparison) specified() []*Machine {
	return where(c.machines, func(m *Machine) bool { return !m.standsForExtreme() })
}

// differ reports whether the machines disagree on a fact.
func (c *Comparison) differ(key string) bool {
	return slices.ContainsFunc(c.machines, func(m *Machine) bool { return m.fact(key) != c.machines[0].fact(key) })
}

// specifications returns a card for each machine.
func (c *Comparison) specifications() document.Document {
	section := document.Section{Title: "Machines"}
	lines := c.specLines()
	for _, m := range c.specified() {
		own := where(lines, func(l specLine) bool { return l.value(m) != "" })
		if own != nil {
			section.Cards = append(section.Cards, specTable(own, []*Machine{m}))
		}
	}
	if section.Cards == nil {
		return nil
	}
	return document.Document{section}
}

// environment returns the specifications as tables: what differs, then what all machines share.
func (c *Comparison) environment() document.Document {
	machines := c.specified()
	var differing, shared []specLine
	for _, l := range c.specLines() {
		if len(groupBy(machines, l.value).keys) > 1 {
			differing = append(differing, l)
		} else {
			shared = append(shared, l)
		}
	}
	var d document.Document
	if differing != nil {
		d = append(d, document.Section{Title: "What differs between the machines", Table: specTable(differing, machines)})
	}
	if shared == nil {
		return d
	}
	section := document.Section{Title: "The machine", Table: specTable(shared, machines[:1])}
	if len(machines) > 1 {
		section.Title = "What the machines share"
		section.Table.Header[1] = "all"
	}
	return append(d, section)
}

func specTable(lines []specLine, machines []*Machine) *document.Table {
	t := &document.Table{Header: append([]string{""}, each(machines, (*Machine).label)...), Keys: 1}
	for _, l := range lines {
		values := each(machines, func(m *Machine) string { return cmp.Or(l.value(m), document.Gap) })
		t.Rows = append(t.Rows, document.Cells(append([]string{l.title}, values...)...))
	}
	return t
}
