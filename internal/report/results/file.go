package results

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A File is what [Read] found in one or more runs on one machine.
type File struct {
	// Path names the file in messages.
	Path string
	// Facts holds goos, goarch, cpu and the provenance. A key has several
	// values where appended runs disagree.
	Facts map[string][]string
	// Cases are in the order of their first mention.
	Cases []*Case
	// Finished reports whether the last run ends in PASS or FAIL, and none was cut short.
	Finished bool
	// CutShort reports whether the input says that it is partial, or stops inside a
	// benchmark or inside JSON. An input that merely lacks PASS is not cut short.
	CutShort bool
	// Failed reports whether any run ends in FAIL.
	Failed bool
	// Broken holds the runs that end in FAIL and name no benchmark.
	Broken []BrokenRun

	index map[ID]*Case
	units map[unitKey]string
}

// A BrokenRun failed as a whole, as when its package did not build.
type BrokenRun struct {
	// Either may be empty.
	Package, Reason string
}

// Find returns a case, or nil if the file does not mention it.
func (f *File) Find(id ID) *Case { return f.index[id] }

// HasFailure reports whether a run or a case failed.
func (f *File) HasFailure() bool {
	return f.Failed || slices.ContainsFunc(f.Cases, func(c *Case) bool { return c.Failed })
}

// Fact returns what the file says of a key, or "".
func (f *File) Fact(key string) string { return strings.Join(f.Facts[key], "; ") }

// Append adds the samples, failures and facts of another file.
func (f *File) Append(other *File) error {
	for key, values := range other.Facts {
		for _, value := range values {
			if err := f.addFact(key, value); err != nil {
				return err
			}
		}
	}
	for _, from := range other.Cases {
		c := f.findOrAdd(from.ID)
		for _, unit := range from.Units() {
			c.add(unit, from.Values(unit)...)
		}
		c.Skipped = c.Skipped || from.Skipped
		if from.Failed {
			c.fail()
		}
		c.Reason = cmp.Or(c.Reason, from.Reason)
	}
	for key, value := range other.units {
		if err := f.setUnitProperty(key, value); err != nil {
			return err
		}
	}
	for _, run := range other.Broken {
		if !slices.Contains(f.Broken, run) {
			f.Broken = append(f.Broken, run)
		}
	}
	f.Finished = other.Finished
	f.CutShort = f.CutShort || other.CutShort
	f.Failed = f.Failed || other.Failed
	return nil
}

func (f *File) findOrAdd(id ID) *Case {
	c := f.index[id]
	if c == nil {
		if f.index == nil {
			f.index = map[ID]*Case{}
		}
		c = &Case{ID: id}
		f.index[id] = c
		f.Cases = append(f.Cases, c)
	}
	return c
}

func (f *File) addFact(key, value string) error {
	known := f.Facts[key]
	if value == "" || slices.Contains(known, value) {
		return nil
	}
	if len(known) > 0 && slices.Contains(HardwareKeys, key) {
		return fmt.Errorf("runs on two machines are mixed (%s %s, then %s); keep a file for each machine", key, known[0], value)
	}
	if f.Facts == nil {
		f.Facts = map[string][]string{}
	}
	f.Facts[key] = append(known, value)
	return nil
}

// MethodPrefix and an implementation's label make the key of the fact that says how its cases
// were timed. A file lacks that fact if they were timed as in the first release.
const MethodPrefix = "method."

// HardwareKeys are the facts that tell one kind of machine from another.
var HardwareKeys = []string{"goarch", "cpu", "gpu"}

// Provenance returns the keys of the files' facts: those of the machine first,
// and the rest sorted.
func Provenance(files ...*File) []string {
	rank := map[string]int{"cpu": -6, "cores": -5, "gpu": -4, "goos": -3, "goarch": -2, "date": -1}
	keys := map[string]bool{}
	for _, f := range files {
		for key := range f.Facts {
			keys[key] = true
		}
	}
	delete(keys, "format")
	delete(keys, "label")
	return slices.SortedFunc(maps.Keys(keys), func(a, b string) int { return cmp.Or(rank[a]-rank[b], strings.Compare(a, b)) })
}

// Names returns the function that spells a case of the files: by its name, and
// with its package too if the files hold more than one.
func Names(files ...*File) func(ID) string {
	packages := map[string]bool{}
	for _, f := range files {
		for _, c := range f.Cases {
			packages[c.Package] = true
		}
	}
	delete(packages, "")
	return func(id ID) string {
		if len(packages) > 1 && id.Package != "" {
			return id.Package + "." + id.Name
		}
		// go test accepts a function whose whole name is Benchmark.
		return cmp.Or(id.Name, namePrefix)
	}
}
