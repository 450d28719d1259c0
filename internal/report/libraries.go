package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A release is a library, on whichever hosts have that version of it.
type release struct{ label, version string }

// printLibraries ends the report of a check with the verdict on each library.
func printLibraries(w io.Writer, o *harness.Outcome) {
	if o.Faults == nil {
		return
	}
	results := map[release][]*harness.Result{}
	for _, r := range o.Results {
		key := release{r.Item.Impl(), o.Library(r).Version}
		results[key] = append(results[key], r)
	}
	for _, l := range o.Libraries {
		key := release{l.Label, l.Version}
		if results[key] == nil {
			continue
		}
		name := l.Label
		if l.Version != "" {
			name += " (" + short(l.Version) + ")"
		}
		fmt.Fprintf(w, "%s: %s\n", name, verdictOnLibrary(o, results[key]))
		delete(results, key) // Other hosts have the same release.
	}
}

// verdictOnLibrary counts the causes of failure among the results of one library.
func verdictOnLibrary(o *harness.Outcome, results []*harness.Result) string {
	own := map[*harness.Result]bool{}
	for _, r := range results {
		own[r] = true
	}
	var unknown, unexamined, known, ordinary int
	for _, g := range o.Groups {
		switch {
		case !slices.ContainsFunc(g.Results, func(r *harness.Result) bool { return own[r] }):
		case g.Example.Unexamined:
			unexamined++
		case g.Fault == nil:
			unknown++
		case g.Fault.Meets == faults.Ordinary:
			known++
			ordinary++
		default:
			known++
		}
	}
	counts := tally(results)
	parts := []string{"no new fault"}
	switch {
	case unknown > 0:
		parts[0] = Count(unknown, "NEW fault")
	case unexamined > 0:
		parts[0] = "failures that may be new or known"
	case counts.passed+counts.failed+counts.known == 0:
		parts[0] = "not judged"
	case known+counts.known == 0:
		parts[0] = "no fault found"
	}
	if known > 0 {
		parts = append(parts, describeKnown(known, ordinary, results))
	}
	if slices.ContainsFunc(results, func(r *harness.Result) bool { return r.Status == worker.Known && r.Fault == "" }) {
		parts = append(parts, "failures that --known expects")
	}
	if open := counts.unjudged + counts.notReached; open > 0 {
		parts = append(parts, Count(open, "case")+" without a verdict")
	}
	return strings.Join(parts, "; ")
}

func describeKnown(known, ordinary int, results []*harness.Result) string {
	text := fmt.Sprintf("%d known (%d in ordinary programs)", known, ordinary)
	if slices.ContainsFunc(results, func(r *harness.Result) bool { return r.Status == worker.Known && r.Fault != "" }) {
		text += ", which --new-only lets pass"
	}
	return text
}
