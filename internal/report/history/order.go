package history

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	digits = regexp.MustCompile(`\d+`)
	// hashName is a file's name that is a commit's hash, or perhaps a date such as 20260504.
	hashName = regexp.MustCompile(`^(?:[a-z]+[-_.])?[0-9a-f]{7,64}$`)
	// hexWord finds a letter beside a digit, which a date lacks.
	hexWord = regexp.MustCompile(`\d[a-f]|[a-f]\d`)
)

// sortFolder orders the runs of one folder by their dates, or else by their files' names.
func sortFolder(runs []*Run, folder string) error {
	if allDated(runs) {
		slices.SortStableFunc(runs, compareDates)
		return nil
	}
	if len(runs) > 1 && namedByCommits(runs) {
		return fmt.Errorf("the files in %s are named by commits and have no dates, so their order is not known; "+
			"name the files oldest first, as git rev-list --reverse lists commits", folder)
	}
	slices.SortStableFunc(runs, compareNames)
	return nil
}

// compareNames orders the numbers in two paths by their values, so that run2 comes before run10.
func compareNames(a, b *Run) int {
	return strings.Compare(paddedNumbers(a.file.Path), paddedNumbers(b.file.Path))
}

func paddedNumbers(name string) string {
	return digits.ReplaceAllStringFunc(name, func(number string) string { return fmt.Sprintf("%020s", number) })
}

func compareDates(a, b *Run) int { return a.date().Compare(b.date()) }

func comparePaths(a, b *Run) int { return strings.Compare(a.file.Path, b.file.Path) }

func allDated(runs []*Run) bool {
	return !slices.ContainsFunc(runs, func(r *Run) bool { return r.date().IsZero() })
}

// namedByCommits reports whether every file's name is a hash, and so says nothing of the order.
func namedByCommits(runs []*Run) bool {
	allHashes := !slices.ContainsFunc(runs, func(r *Run) bool { return !hashName.MatchString(r.file.Stem()) })
	return allHashes && slices.ContainsFunc(runs, func(r *Run) bool { return hexWord.MatchString(r.file.Stem()) })
}

// undoTextOrder sorts files whose names differ only in their numbers, if they come as a
// shell expands run*.txt: run1, run10, run2. It keeps an order that the dates bear out.
func (h *History) undoTextOrder() {
	pattern := func(r *Run) string { return digits.ReplaceAllString(r.file.Path, "0") }
	numbered := !slices.ContainsFunc(h.Runs, func(r *Run) bool { return pattern(r) != pattern(h.Runs[0]) })
	if !numbered || !slices.IsSortedFunc(h.Runs, comparePaths) || slices.IsSortedFunc(h.Runs, compareNames) {
		return
	}
	if allDated(h.Runs) && slices.IsSortedFunc(h.Runs, compareDates) {
		return
	}
	slices.SortStableFunc(h.Runs, compareNames)
	h.reordered = true
}

// orderWarning says why the order of the runs is in doubt, or that it is not the one given.
func (h *History) orderWarning() string {
	const advice = " See that the files are given oldest first."
	for i, r := range h.Runs[1:] {
		previous := h.Runs[i]
		if !r.date().IsZero() && r.date().Before(previous.date()) {
			return fmt.Sprintf("%s seems older than %s, but follows it here.", r.file.Path, previous.file.Path) + advice
		}
	}
	switch {
	case h.reordered:
		return "The files were given in the order of the alphabet, and are taken in that of their numbers."
	case allDated(h.Runs) || len(h.Runs) < leastRuns || !slices.IsSortedFunc(h.Runs, comparePaths):
		return ""
	case namedByCommits(h.Runs):
		return "The files are in the alphabetical order of their commits' hashes, which hides any step." + advice
	case !slices.IsSortedFunc(h.Runs, compareNames):
		return "The files are in the order of the alphabet, against the numbers in their names." + advice
	}
	return ""
}
