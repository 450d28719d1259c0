package gate

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/harness/pattern"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// retimedDetail is that of a case whose two times do not compare.
const retimedDetail = "timed in another way than in the baseline"

var implOfName = regexp.MustCompile(`/impl=([^/]+)`)

// methodOf returns the way in which a file says that a case was timed, or "" for that of the
// first release. The fact has a description, and then the patterns of its cases, unless it holds for all.
func methodOf(f *results.File, id results.ID) string {
	impl := implOfName.FindStringSubmatch(id.Name)
	if impl == nil {
		return ""
	}
	parts := strings.Split(f.Fact(results.MethodPrefix+impl[1]), " | ")
	covers := func(text string) bool {
		p, err := pattern.Parse(text)
		return err != nil || p.MatchName(id.Name)
	}
	if len(parts) == 1 || slices.ContainsFunc(parts[1:], covers) {
		return parts[0]
	}
	return ""
}

// askForBaseline adds a note if some cases are not judged because their method has changed.
// If no other case is judged, that note is an error.
func (r *Report) askForBaseline() error {
	retimed := slices.DeleteFunc(slices.Clone(r.Rows), func(row *Row) bool { return row.Detail != retimedDetail })
	if len(retimed) == 0 {
		return nil
	}
	request := fmt.Sprintf("hpcbench times %d of the cases, such as %s, in another way than in %s, so they are not judged; record a new baseline",
		len(retimed), retimed[0].Name, r.Old.Path)
	if !slices.ContainsFunc(r.Rows, r.judged) {
		return errors.New(request)
	}
	r.Notes = append(r.Notes, request+".")
	return nil
}
