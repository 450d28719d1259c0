package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// Again returns the command that repeats a case.
type Again func(*harness.Result) string

// Summary prints each cause of failure, what was left out, the notes and the totals.
func Summary(w io.Writer, o *harness.Outcome, again Again, notes ...string) {
	for _, g := range o.Groups {
		failure(w, o, g, again)
	}
	fmt.Fprintln(w)
	grouped(w, "ERROR  ", o, func(r *harness.Result) string {
		if r.Status != worker.Error {
			return ""
		}
		return "no verdict: " + r.Property
	})
	for _, ending := range o.Unexplained {
		Paragraph(w, "ERROR  ", ending)
	}
	grouped(w, "KNOWN  ", o, func(r *harness.Result) string {
		if r.Status != worker.Known {
			return ""
		}
		return r.Item.Impl() + ": " + r.Known.Reason
	})
	for _, k := range o.Stale {
		Paragraph(w, "FIXED  ", Stale(k))
	}
	grouped(w, "SKIP   ", o, func(r *harness.Result) string {
		if r.Status != worker.Skip {
			return ""
		}
		return r.Property
	})
	for _, a := range o.Absent {
		fmt.Fprintf(w, "SKIP   %s: %s\n", strings.Join(a.Labels, ", "), a.Error())
	}
	grouped(w, "NOTE   ", o, func(r *harness.Result) string {
		if !r.Oversubscribed || !timed(r) {
			return ""
		}
		return "oversubscribed: with more ranks or threads than CPUs, the times show the scheduler"
	})
	grouped(w, "SLOW   ", o, laggard)
	for _, h := range o.Hosts {
		hostNotes(w, h)
	}
	for _, note := range notes {
		Paragraph(w, "NOTE   ", note)
	}
	fmt.Fprintln(w, totals(o))
}

// Stale says that an expected failure did not come.
func Stale(k *harness.Known) string {
	return fmt.Sprintf("%s: %s is listed as failing, and now passes", k.Where, k.Cases)
}

func failure(w io.Writer, o *harness.Outcome, g *harness.Group, again Again) {
	const margin = "      "
	r := g.Shrunk
	fmt.Fprintf(w, "\nFAIL  %s   %s\n", Name(r), Printable(o.Library(r).Version))
	Paragraph(w, margin, detail(r))
	if g.Unrepeatable {
		Paragraph(w, margin, "It passed when run again alone: the fault comes and goes, or follows from earlier cases.")
	}
	if len(g.Results) > 1 {
		text := Count(len(g.Results), "case") + " fail in this way"
		if common := g.Common(o.Results); common != nil {
			text += ", all with " + strings.Join(common, " and ")
		}
		Paragraph(w, margin, text+", such as "+g.Example.Name)
	} else if r != g.Example {
		fmt.Fprintln(w, margin+"shrunk from "+g.Example.Name)
	}
	fmt.Fprintln(w, margin+"again: "+again(r))
}

func detail(r *harness.Result) string {
	if r.Property == "" {
		return ""
	}
	return r.Property + ": " + r.Detail
}

// grouped prints a line for each distinct remark on the results, "" being none.
func grouped(w io.Writer, lead string, o *harness.Outcome, remark func(*harness.Result) string) {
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
		if n := len(byRemark[text]); n > 1 {
			example = fmt.Sprintf("%d cases, such as %s", n, example)
		}
		Paragraph(w, lead, text+" ("+example+")")
	}
}

// laggard names the ranks that were far slower than the rest in at least three
// rounds, and in three quarters of all.
func laggard(r *harness.Result) string {
	rounds := map[string]int{}
	for _, s := range r.Samples {
		if rounds[s.Laggard]++; s.Laggard != "" && 4*rounds[s.Laggard] >= 3*max(len(r.Samples), 4) {
			return s.Laggard + " took over twice as long as the median rank"
		}
	}
	return ""
}

func hostNotes(w io.Writer, h harness.Host) {
	if h.Failed > 0 {
		Paragraph(w, "WRONG  ", fmt.Sprintf("host %s failed %s", h.Name, Count(h.Failed, "case")))
	}
	if len(h.Slow) > 0 {
		Paragraph(w, "SLOW   ", fmt.Sprintf("host %s is much slower than the median of the others on %s; it takes %s the time on %s",
			h.Name, Count(len(h.Slow), "case"), speedUp(h.Slow[0].Ratio), h.Slow[0].Name))
	}
	if h.Lacks != nil {
		Paragraph(w, "LACKS  ", fmt.Sprintf("host %s lacks %s, which other hosts have", h.Name, strings.Join(h.Lacks, ", ")))
	}
}

func totals(o *harness.Outcome) string {
	counts := tally(o.Results)
	text := fmt.Sprintf("%d verified, %d failed, %d skipped", counts.passed, counts.failed, counts.skipped)
	if counts.known > 0 {
		text += fmt.Sprintf(", %d known to fail", counts.known)
	}
	if counts.unjudged > 0 {
		text += fmt.Sprintf(", %d without a verdict", counts.unjudged)
	}
	if counts.left > 0 {
		text += fmt.Sprintf(", %d not reached", counts.left)
	}
	if o.Hosts != nil {
		text += " on " + Count(len(o.Hosts), "host")
	}
	text += " in " + o.Elapsed.Round(100*time.Millisecond).String()
	var measured time.Duration
	for _, r := range o.Results {
		for _, s := range r.Samples {
			measured += s.Measured
		}
	}
	if measured > 0 {
		text += fmt.Sprintf(" (%s, %.0f%% of the time measuring)", Count(o.Rounds, "round"),
			100*measured.Seconds()/o.Elapsed.Seconds()/float64(max(1, len(o.Hosts))))
	}
	return text
}

type counts struct{ passed, failed, known, skipped, unjudged, left int }

func tally(all []*harness.Result) (c counts) {
	for _, r := range all {
		switch r.Status {
		case worker.Pass:
			c.passed++
		case worker.Known:
			c.known++
		case worker.Skip:
			c.skipped++
		case worker.Error:
			c.unjudged++
		case "":
			c.left++
		default:
			c.failed++
		}
	}
	return c
}

// Tallies prints how many cases of each suite each implementation passed.
func Tallies(w io.Writer, o *harness.Outcome) error {
	var rows [][]string
	var order [][2]string
	bySubject := map[[2]string][]*harness.Result{}
	for _, r := range o.Results {
		subject := [2]string{r.Item.Suite(), r.Item.Impl()}
		if bySubject[subject] == nil {
			order = append(order, subject)
		}
		bySubject[subject] = append(bySubject[subject], r)
	}
	header := []string{"suite", "impl", "library", "passed", "failed", "known", "skipped"}
	unjudged := tally(o.Results).unjudged > 0
	if unjudged {
		header = append(header, "no verdict")
	}
	for _, subject := range order {
		c := tally(bySubject[subject])
		row := []string{subject[0], subject[1], short(o.Library(bySubject[subject][0]).Version)}
		for _, n := range []int{c.passed, c.failed, c.known, c.skipped} {
			row = append(row, strconv.Itoa(n))
		}
		if unjudged {
			row = append(row, strconv.Itoa(c.unjudged))
		}
		rows = append(rows, row)
	}
	return Table(w, 3, header, rows)
}

func short(text string) string { return fmt.Sprintf("%.40s", Printable(text)) }

// Hosts prints each host of a run on each node.
func Hosts(w io.Writer, o *harness.Outcome) error {
	if o.Hosts == nil {
		return nil
	}
	var rows [][]string
	for _, h := range o.Hosts {
		relative := ""
		if h.Time > 0 {
			relative = speedUp(h.Time)
		}
		rows = append(rows, []string{h.Name, short(h.CPU), strconv.Itoa(h.Passed), strconv.Itoa(h.Failed), strconv.Itoa(len(h.Slow)), cmp.Or(relative, "-")})
	}
	fmt.Fprintln(w)
	return Table(w, 2, []string{"host", "cpu", "verified", "failed", "slow", "time over\nthe others'"}, rows)
}
