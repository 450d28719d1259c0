package compare

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

// A Machine is the results of one host.
type Machine struct {
	Label string
	File  *results.File
	// host is set if the cases name it.
	host    string
	entries []*entry
}

// Load reads each [LABEL=]PATH, where a folder stands for the .txt files in it.
func Load(args []string) ([]*Machine, error) {
	var machines []*Machine
	files, err := readArguments(args)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		machines = append(machines, machinesOf(f.File, f.label)...)
	}
	distinguish(machines)
	for _, m := range machines {
		if m.unverified() {
			m.Label += " (unverified)"
		}
	}
	placeLogs(machines)
	return machines, nil
}

type labelledFile struct {
	*results.File
	label string
}

// readArguments joins the logs that have one label, since each holds only one test.
func readArguments(args []string) ([]labelledFile, error) {
	var files []labelledFile
	logs := map[string]*results.File{}
	for _, arg := range args {
		label, paths, err := results.ExpandArgument(arg)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			f, err := results.ReadFile(path)
			if err != nil {
				return nil, err
			}
			isLog := label != "" && f.Fact(results.UnverifiedKey) != ""
			if isLog && logs[label] != nil {
				if err := logs[label].Append(f); err != nil {
					return nil, fmt.Errorf("%s: %w", path, err)
				}
				continue
			}
			if isLog {
				logs[label] = f
			}
			files = append(files, labelledFile{f, label})
		}
	}
	return files, nil
}

// machinesOf returns the one machine of a file, or one for each host that its
// cases name. The label, if empty, is the file's own or else its name.
func machinesOf(f *results.File, label string) []*Machine {
	label = cmp.Or(label, f.Fact("label"))
	var hosts groups[string, *results.Case]
	for _, c := range f.Cases {
		hosts.add(results.SplitName(c.Name).Get("host"), c)
	}
	if len(f.Cases) == 0 {
		// The run failed before its first case.
		return []*Machine{{File: f, Label: cmp.Or(label, f.Stem())}}
	}
	spell := results.Names(f)
	var machines []*Machine
	for host, cases := range hosts.all {
		m := &Machine{File: f, host: host, Label: cmp.Or(strings.TrimSpace(label+" "+host), f.Stem())}
		for _, c := range cases {
			m.entries = append(m.entries, newEntry(m, c, spell(c.ID)))
		}
		machines = append(machines, m)
	}
	return machines
}

// distinguish makes equal labels differ: by the file's name if that is enough,
// or else by a number.
func distinguish(machines []*Machine) {
	byLabel := groupBy(machines, func(m *Machine) string { return m.Label })
	for _, group := range byLabel.all {
		if len(group) == 1 {
			continue
		}
		byStem := groupBy(group, func(m *Machine) string { return m.File.Stem() })
		for i, m := range group {
			suffix := m.File.Stem()
			if len(byStem.keys) < len(group) {
				suffix = strconv.Itoa(i + 1)
			}
			m.Label += " (" + suffix + ")"
		}
	}
}

// fact returns what the machine's host says of a key, or else what its file says.
func (m *Machine) fact(key string) string {
	return cmp.Or(m.File.Fact(m.host+"."+key), m.File.Fact(key))
}

// unverified reports whether the figures come from the log of another program.
func (m *Machine) unverified() bool { return m.File.Fact(results.UnverifiedKey) != "" }

// cores returns how many CPUs the run could use, or 0 if the file does not say.
func (m *Machine) cores() int {
	n, _ := strconv.Atoi(m.fact("cores"))
	return n
}

func (m *Machine) timedEntries() []*entry { return where(m.entries, (*entry).timed) }

// A cache is one level of caches for data. Its bytes are those of all instances together.
type cache struct {
	level string
	bytes float64
}

var (
	cpuCache = regexp.MustCompile(`(L\d)d?=(\d{1,9})x(\d{1,9})KiB`)
	gpuCache = regexp.MustCompile(`(\d{1,9}) MiB of L2`)
)

// caches returns those of the machine's GPU or of its CPUs, from the innermost. An
// older file has none for its CPUs.
func (m *Machine) caches(gpu bool) []cache {
	var levels []cache
	if gpu {
		if match := gpuCache.FindStringSubmatch(m.fact("gpu-size")); match != nil {
			mebibytes, _ := strconv.ParseFloat(match[1], 64)
			levels = append(levels, cache{"L2", mebibytes * (1 << 20)})
		}
		return where(levels, cache.exists)
	}
	// Appended runs may have used different CPUs, and the first speaks for all.
	first, _, _ := strings.Cut(m.fact("caches"), "; ")
	for _, match := range cpuCache.FindAllStringSubmatch(first, -1) {
		instances, _ := strconv.ParseFloat(match[2], 64)
		kibibytes, _ := strconv.ParseFloat(match[3], 64)
		// A hybrid CPU has several kinds of cache on one level.
		i := slices.IndexFunc(levels, func(c cache) bool { return c.level == match[1] })
		if i < 0 {
			i = len(levels)
			levels = append(levels, cache{level: match[1]})
		}
		levels[i].bytes += instances * kibibytes * (1 << 10)
	}
	return where(levels, cache.exists)
}

func (c cache) exists() bool { return c.bytes > 0 }

// capacity returns the most bytes that caches can hold. The levels from the second on
// add up, since on many CPUs the last holds only what the others have evicted.
func capacity(levels []cache) float64 {
	total := 0.0
	for _, c := range levels {
		if c.level != "L1" {
			total += c.bytes
		}
	}
	return total
}
