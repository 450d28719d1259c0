package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

type counts struct{ passed, failed, known, skipped, unjudged, notReached int }

func tally(all []*harness.Result) counts {
	var c counts
	for _, r := range all {
		switch r.Status {
		case worker.Pass:
			c.passed += r.Cases()
		case worker.Known:
			c.known += r.Cases()
		case worker.Skip:
			c.skipped += r.Cases()
		case worker.Error:
			c.unjudged += r.Cases()
		case "":
			c.notReached += r.Cases()
		default:
			c.failed += r.Cases()
		}
	}
	return c
}

func totals(o *harness.Outcome) string {
	counts := tally(o.Results)
	counts.notReached += o.Unlisted
	for _, t := range o.Omitted {
		counts.passed += t.Passed
	}
	text := fmt.Sprintf("%d verified, %d failed, %d skipped", counts.passed, counts.failed, counts.skipped)
	if counts.known > 0 {
		text += fmt.Sprintf(", %d known to fail", counts.known)
	}
	if counts.unjudged > 0 {
		text += fmt.Sprintf(", %d without a verdict", counts.unjudged)
	}
	if counts.notReached > 0 {
		text += fmt.Sprintf(", %d not reached", counts.notReached)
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

// Tallies prints how many cases of each suite each implementation passed.
func Tallies(w io.Writer, o *harness.Outcome) error {
	var rows [][]string
	type subject struct{ suite, impl string }
	var order []subject
	bySubject := map[subject][]*harness.Result{}
	for _, r := range o.Results {
		s := subject{r.Item.Suite(), r.Item.Impl()}
		if bySubject[s] == nil {
			order = append(order, s)
		}
		bySubject[s] = append(bySubject[s], r)
	}
	omitted := map[subject]int{}
	for _, t := range o.Omitted {
		omitted[subject{t.Suite, t.Impl}] += t.Passed
	}
	header := []string{"suite", "impl", "library", "passed", "failed", "known", "skipped"}
	unjudged := tally(o.Results).unjudged > 0
	if unjudged {
		header = append(header, "no verdict")
	}
	for _, s := range order {
		c := tally(bySubject[s])
		c.passed += omitted[s]
		row := []string{s.suite, s.impl, short(o.Library(bySubject[s][0]).Version)}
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
