package compare

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchmath"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// A Machine is the results of one host.
type Machine struct {
	Label   string
	File    *results.File
	host    string // if the cases name it
	entries []*entry
}

// An entry is one case on one machine.
type entry struct {
	*results.Case
	name        results.Name // without the host
	suite, impl string
	time, rate  benchmath.Summary
	rateUnit    string
	serial      bool // its library cannot thread
}

// spread is the larger half of an interval, as a fraction of the median. It is
// infinite below 6 samples.
func spread(s benchmath.Summary) float64 { return max(s.Hi/s.Center-1, 1-s.Lo/s.Center) }

// summarizeRates centres rates on that of the median time, so that they agree
// with the ratios: between two middle samples lies their harmonic mean.
func summarizeRates(rates []float64) benchmath.Summary {
	s := results.Summarize(rates)
	if n := len(rates); n > 0 && n%2 == 0 {
		sorted := slices.Sorted(slices.Values(rates))
		s.Center = 2 / (1/sorted[n/2-1] + 1/sorted[n/2])
	}
	return s
}

func bounded(s benchmath.Summary) bool { return !math.IsInf(spread(s), 0) }

func (e *entry) timed() bool { return e != nil && e.Timed() }

// shown returns the rate, or the time if there is no unit of rate.
func (e *entry) shown(unit string) benchmath.Summary {
	if unit == "" {
		return e.time
	}
	return e.rate
}

// problem names what the case solves, whoever solves it.
func (e *entry) problem() results.Name { return e.name.Without("impl", "ranks", "nodes") }

// solverOf names who solves it: the implementation, with its ranks if it has any.
func solverOf(e *entry) string {
	_, job := e.name.Split("ranks", "nodes")
	return strings.Join(append([]string{e.impl}, job...), " ")
}

// A standing orders the solvers of a suite. Those after library run only a few
// of its problems, and must not narrow a comparison of the others to those.
type standing int

const (
	baseline standing = iota
	library
	job
	reference
)

func (e *entry) standing() standing {
	switch {
	case e.impl == yardstick:
		return baseline
	case e.impl == oracle:
		return reference
	case e.name.Get("ranks") != "":
		return job
	}
	return library
}

// otherSuite gathers the benchmarks of go test, whose names have no impl.
const otherSuite = "Benchmarks"

// Load reads each [LABEL=]PATH, where a folder stands for the .txt files in it.
func Load(args []string) ([]*Machine, error) {
	var machines []*Machine
	for _, arg := range args {
		label, paths, err := expand(arg)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			f, err := results.ReadFile(path)
			if err != nil {
				return nil, err
			}
			machines = append(machines, machinesOf(f, label)...)
		}
	}
	distinguish(machines)
	return machines, nil
}

func expand(arg string) (label string, paths []string, err error) {
	path := arg
	if _, err := os.Stat(arg); err != nil {
		// A label may hold = itself, so the path is the longest that exists.
		for i := range arg {
			if arg[i] != '=' {
				continue
			}
			label, path = arg[:i], arg[i+1:]
			if _, err := os.Stat(path); err == nil {
				break
			}
		}
	}
	files, err := os.ReadDir(path)
	if err != nil {
		return label, []string{path}, nil //nolint:nilerr // it is no folder, and reading it says the rest
	}
	for _, file := range files {
		if !file.IsDir() && filepath.Ext(file.Name()) == ".txt" {
			paths = append(paths, filepath.Join(path, file.Name()))
		}
	}
	if paths == nil {
		return "", nil, fmt.Errorf("the folder %s holds no results files; their names end in .txt", path)
	}
	return label, paths, nil
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// machinesOf returns the one machine of a file, or one for each host that its
// cases name. The label, if empty, is the file's own or else its name.
func machinesOf(f *results.File, label string) []*Machine {
	var machines []*Machine
	hosts := map[string]*Machine{}
	spell := results.Names(f)
	for _, c := range f.Cases {
		name := results.SplitName(spell(c.ID))
		host := name.Get("host")
		m := hosts[host]
		if m == nil {
			m = &Machine{File: f, host: host, Label: cmp.Or(label, f.Fact("label"), stem(f.Path))}
			if host != "" {
				m.Label = strings.TrimSpace(cmp.Or(label, f.Fact("label")) + " " + host)
			}
			hosts[host], machines = m, append(machines, m)
		}
		rate := c.Rate()
		e := &entry{Case: c, name: name.Without("host"), suite: name.Suite(), impl: name.Get("impl"),
			time: results.Summarize(c.Times), rate: summarizeRates(rate.Values), rateUnit: rate.Unit}
		e.serial = bench.IsSerial(m.fact(e.impl))
		if e.impl == "" {
			e.suite = otherSuite
		}
		m.entries = append(m.entries, e)
	}
	if machines == nil { // the run failed before its first case
		machines = []*Machine{{File: f, Label: cmp.Or(label, f.Fact("label"), stem(f.Path))}}
	}
	return machines
}

// distinguish makes equal labels differ: by the file's name if that is enough,
// or else by a number.
func distinguish(machines []*Machine) {
	same := map[string][]*Machine{}
	for _, m := range machines {
		same[m.Label] = append(same[m.Label], m)
	}
	for _, group := range same {
		if len(group) == 1 {
			continue
		}
		var stems []string
		for _, m := range group {
			stems = append(stems, stem(m.File.Path))
		}
		distinct := len(slices.Compact(slices.Sorted(slices.Values(stems)))) == len(group)
		for i, m := range group {
			if !distinct {
				stems[i] = strconv.Itoa(i + 1)
			}
			m.Label += " (" + stems[i] + ")"
		}
	}
}

func (m *Machine) fact(key string) string {
	return cmp.Or(m.File.Fact(m.host+"."+key), m.File.Fact(key))
}

// cores returns how many CPUs the run could use, or 0 if the file does not say.
func (m *Machine) cores() int {
	n, _ := strconv.Atoi(m.fact("cores"))
	return n
}

// groups holds values by key, and remembers the order of the keys.
type groups[V any] struct {
	keys   []string
	values map[string][]V
}

func (g *groups[V]) add(key string, v V) {
	if g.values == nil {
		g.values = map[string][]V{}
	}
	if g.values[key] == nil {
		g.keys = append(g.keys, key)
	}
	g.values[key] = append(g.values[key], v)
}

// timedBy groups the entries that have times.
func timedBy(entries []*entry, key func(*entry) string) groups[*entry] {
	var g groups[*entry]
	for _, e := range entries {
		if e.timed() {
			g.add(key(e), e)
		}
	}
	return g
}

func suiteOf(e *entry) string { return e.suite }
