package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/report"
)

// A casesFile is what the file of --cases holds: names, or the output of --format json.
type casesFile struct {
	path string
	// names are in the order of their first mention, and origins gives the line of each.
	names   []string
	origins map[string]string
	// settled holds the cases of an output that need not run again.
	settled map[string]bool
	// versions holds the library that each implementation had in an output.
	versions map[string]string

	// record is the selection of the last check in the file, and reached the cases
	// that this check got to.
	record  *sweep.Record
	reached map[string]bool
}

func readCasesFile(path string) (*casesFile, error) {
	f := &casesFile{path: path, origins: map[string]string{}, settled: map[string]bool{}, reached: map[string]bool{}, versions: map[string]string{}}
	// A check that is killed may leave half of its last line.
	var broken error
	err := eachLine(path, func(where, line string) error {
		if broken != nil {
			return broken
		}
		if !strings.HasPrefix(line, "{") {
			f.mention(line, where)
			return nil
		}
		var entry report.Entry
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			broken = fmt.Errorf("%s: %w", where, err)
			return nil
		}
		f.add(entry, where)
		return nil
	})
	if err == nil && !f.cutShort() {
		err = broken
	}
	return f, err
}

func (f *casesFile) mention(name, where string) {
	if f.origins[name] == "" {
		f.names = append(f.names, name)
		f.origins[name] = where
	}
}

// add takes an entry, which replaces any earlier one of its case.
func (f *casesFile) add(entry report.Entry, where string) {
	if entry.Selection != nil {
		f.record = entry.Selection
		clear(f.reached)
	}
	if entry.Name == "" {
		return
	}
	f.mention(entry.Name, where)
	f.settled[entry.Name] = entry.Settled()
	if _, values, err := sweep.ParseName(entry.Name); err == nil && entry.Library != "" {
		f.versions[values["impl"]] = entry.Library
	}
	if entry.Reached() {
		f.reached[entry.Name] = true
	}
}

// cutShort reports whether the file is the output of a check that did not reach all its cases.
// A check whose cases were too many to count may have been.
func (f *casesFile) cutShort() bool {
	return f.record != nil && (f.record.Count == 0 || len(f.reached) < f.record.Count)
}

// unsettled returns the names to run: those of a list, and the failures of an output.
func (f *casesFile) unsettled() (names []string) {
	for _, name := range f.names {
		if !f.settled[name] {
			names = append(names, name)
		}
	}
	return names
}

// narrow keeps, of the cases of the record's selection, the failures and those that
// were not reached, as far as they are of the given suites and implementations.
func (f *casesFile) narrow(catalog *sweep.Catalog, selected *sweep.Selected, given sweep.Selection) error {
	bindings, err := catalog.Narrow(given, map[*sweep.Target]bool{})
	if err != nil {
		return err
	}
	if err := selected.KeepRecorded(f.record); err != nil {
		return fmt.Errorf("cannot go on with %s: %w", f.path, err)
	}
	settled := f.settledCases(selected)
	selected.Keep(func(item sweep.Item) bool { return !settled[item.Name()] && slices.Contains(bindings, item.Binding) })
	targets := selected.Targets()
	if len(targets) == 0 {
		return fmt.Errorf("%s leaves no case of these suites and implementations", f.path)
	}
	// These libraries were present before, so one that is absent now is an error.
	maps.Copy(selected.Named, targets)
	return nil
}

// settledCases returns the cases that need not run again, by the names that they have
// in the selection. A result has other nodes than its case if the launcher placed it so.
func (f *casesFile) settledCases(selected *sweep.Selected) map[string]bool {
	settled := maps.Clone(f.settled)
	spread := map[string]bool{}
	for name, isSettled := range f.settled {
		if isSettled && name != sweep.WithoutNodes(name) {
			spread[name] = true
		}
	}
	if len(spread) == 0 {
		return settled
	}
	for item := range selected.All() {
		delete(spread, item.Name()) // it asked for those nodes
	}
	for name := range spread {
		settled[sweep.WithoutNodes(name)] = true
	}
	return settled
}

// noteOtherLibraries says which libraries are not those that the file's verdicts are about.
func (f *casesFile) noteOtherLibraries(o *harness.Outcome, progress harness.Progress) {
	for _, l := range o.Libraries {
		if earlier := f.versions[l.Label]; earlier != "" && earlier != l.Version {
			progress.Say(fmt.Sprintf("%s is now %s; in %s it was %s", l.Label, l.Version, f.path, earlier))
		}
	}
}
