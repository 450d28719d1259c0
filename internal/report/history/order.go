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
	if !slices.ContainsFunc(runs, func(r *Run) bool { return r.date().IsZero() }) {
		slices.SortStableFunc(runs, func(a, b *Run) int { return a.date().Compare(b.date()) })
		return nil
	}
	allHashes := !slices.ContainsFunc(runs, func(r *Run) bool { return !hashName.MatchString(r.file.Stem()) })
	if len(runs) > 1 && allHashes && slices.ContainsFunc(runs, func(r *Run) bool { return hexWord.MatchString(r.file.Stem()) }) {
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

// orderWarning names a run that seems to be out of order. Without dates, it goes by
// names that a shell has sorted as text, against their numbers.
func (h *History) orderWarning() string {
	sortedAsText := slices.IsSortedFunc(h.Runs, func(a, b *Run) int { return strings.Compare(a.file.Path, b.file.Path) })
	for i, r := range h.Runs[1:] {
		previous := h.Runs[i]
		earlier := r.date().Before(previous.date())
		if r.date().IsZero() || previous.date().IsZero() {
			earlier = sortedAsText && compareNames(r, previous) < 0
		}
		if earlier {
			return fmt.Sprintf("%s seems older than %s, but follows it here. See that the files are given oldest first.", r.file.Path, previous.file.Path)
		}
	}
	return ""
}
