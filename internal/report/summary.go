package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// Again returns the command that repeats a case.
type Again func(*harness.Result) string

// Summary prints each cause of failure, what was left out, the notes and the totals.
// That of a check ends with a line for each library.
func Summary(w io.Writer, o *harness.Outcome, again Again, notes ...string) {
	printCauses(w, o, again)
	fmt.Fprintln(w)
	printGrouped(w, "ERROR  ", o, noVerdictRemark)
	for _, ending := range o.Unexplained {
		Paragraph(w, "ERROR  ", ending)
	}
	printGrouped(w, "KNOWN  ", o, knownRemark)
	for _, k := range o.Stale {
		Paragraph(w, "FIXED  ", Stale(k))
	}
	printGrouped(w, "SKIP   ", o, skipRemark)
	for _, a := range o.Absent {
		fmt.Fprintf(w, "SKIP   %s: %s\n", strings.Join(a.Labels, ", "), a.Error())
	}
	printGrouped(w, "NOTE   ", o, oversubscribedRemark)
	printGrouped(w, "SLOW   ", o, slowRanks)
	for _, h := range o.Hosts {
		printHostNotes(w, h)
	}
	printDeviceNotes(w, o)
	for _, note := range notes {
		Paragraph(w, "NOTE   ", note)
	}
	fmt.Fprintln(w, totals(o))
	printLibraries(w, o)
}

// Stale says that an expected failure did not come.
func Stale(k *harness.Known) string {
	return fmt.Sprintf("%s: %s is listed as failing, and now passes", k.Where, k.Cases)
}

// abridged lists the first few of some names.
func abridged(names []string) string {
	const most = 16
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and others"
	}
	return strings.Join(names, ", ")
}

func detail(r *harness.Result) string {
	if r.Property == "" {
		return ""
	}
	return r.Property + ": " + r.Detail
}

// printGrouped prints a line for each distinct remark on the results. A
// result on which the remark is "" is left out.
func printGrouped(w io.Writer, lead string, o *harness.Outcome, remark func(*harness.Result) string) {
	byRemark := map[string][]*harness.Result{}
	for _, r := range o.Results {
		if text := remark(r); text != "" {
			byRemark[text] = append(byRemark[text], r)
		}
	}
	for _, text := range slices.Sorted(maps.Keys(byRemark)) {
		first := byRemark[text][0]
		example := Name(first)
		if first.Status == worker.Skip || first.Status == worker.Error {
			example += ": " + first.Detail
		}
		cases := 0
		for _, r := range byRemark[text] {
			cases += r.Cases()
		}
		if cases > 1 {
			example = fmt.Sprintf("%d cases, such as %s", cases, example)
		}
		Paragraph(w, lead, text+" ("+example+")")
	}
}

func noVerdictRemark(r *harness.Result) string {
	if r.Status != worker.Error {
		return ""
	}
	return "no verdict: " + r.Property
}

func knownRemark(r *harness.Result) string {
	if r.Status != worker.Known || r.Fault != "" {
		return ""
	}
	return r.Item.Impl() + ": " + r.Known.Reason
}

func skipRemark(r *harness.Result) string {
	if r.Status != worker.Skip {
		return ""
	}
	return r.Property
}

func oversubscribedRemark(r *harness.Result) string {
	if !r.Oversubscribed || !timed(r) {
		return ""
	}
	return "oversubscribed: with more ranks or threads than CPUs, the times show the scheduler"
}

// slowRanks names the ranks that were far slower than the rest in at least three
// rounds, and in three quarters of all.
func slowRanks(r *harness.Result) string {
	rounds := map[string]int{}
	for _, s := range r.Samples {
		rounds[s.Laggard]++
		if s.Laggard != "" && 4*rounds[s.Laggard] >= 3*max(len(r.Samples), 4) {
			return s.Laggard + " took over twice as long as the median rank"
		}
	}
	return ""
}

// muchSlower says of a host or a GPU on which cases it is slow.
func muchSlower(slow []harness.Slowdown) string {
	return fmt.Sprintf("is much slower than the median of the others on %s; it takes %s the time on %s",
		Count(len(slow), "case"), speedUp(slow[0].Ratio), slow[0].Name)
}

func printHostNotes(w io.Writer, h harness.Host) {
	if h.Failed > 0 {
		Paragraph(w, "WRONG  ", fmt.Sprintf("host %s failed %s", h.Name, Count(h.Failed, "case")))
	}
	if len(h.Slow) > 0 {
		Paragraph(w, "SLOW   ", "host "+h.Name+" "+muchSlower(h.Slow))
	}
	if h.Lacks != nil {
		Paragraph(w, "LACKS  ", fmt.Sprintf("host %s lacks %s, which other hosts have", h.Name, strings.Join(h.Lacks, ", ")))
	}
}
