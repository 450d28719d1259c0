package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/perf/benchmath"

	"github.com/hpcbench/hpcbench/internal/harness"
)

// A contest is the timed results of one case under several algorithms.
type contest struct {
	unforced *harness.Result
	forced   []*harness.Result
}

// contests returns those that have a time with and without forcing.
func contests(results []*harness.Result) []*contest {
	if !slices.ContainsFunc(results, func(r *harness.Result) bool { return r.Item.IsForced() }) {
		return nil
	}
	var all []*contest
	index := map[string]*contest{}
	for _, r := range results {
		if timed(r) && !r.Item.IsForced() {
			index[r.Item.Name()] = &contest{unforced: r}
			all = append(all, index[r.Item.Name()])
		}
	}
	for _, r := range results {
		if !timed(r) || !r.Item.IsForced() {
			continue
		}
		if c := index[r.Item.Unforced().Name()]; c != nil {
			c.forced = append(c.forced, r)
		}
	}
	return slices.DeleteFunc(all, func(c *contest) bool { return c.forced == nil })
}

// fastest returns the result of the least median, which is the unforced one in a tie.
func (c *contest) fastest() *harness.Result {
	all := append([]*harness.Result{c.unforced}, c.forced...)
	return slices.MinFunc(all, func(a, b *harness.Result) int { return cmp.Compare(median(a), median(b)) })
}

// loss spells how much longer the default takes than the fastest. The fastest of several is
// partly so by chance, so the test of the two allows for the number of algorithms.
func (c *contest) loss() (text string, certain bool) {
	fastest := c.fastest()
	if fastest == c.unforced {
		return "nothing", true
	}
	sample := func(r *harness.Result) *benchmath.Sample {
		return benchmath.NewSample(r.Times(), &benchmath.DefaultThresholds)
	}
	test := benchmath.AssumeNothing.Compare(sample(c.unforced), sample(fastest))
	text = fmt.Sprintf("+%.0f%%", 100*(median(c.unforced)/median(fastest)-1))
	if test.P*float64(len(c.forced)) >= test.Alpha {
		return text + "?", false
	}
	return text, true
}

// Algorithms prints the fastest algorithm of each case that was timed under several, what the
// library's own choice loses to it, and the settings that select it.
func Algorithms(w io.Writer, o *harness.Outcome) error {
	var rows [][]string
	var settings []string
	doubtful := false
	for _, c := range contests(o.Results) {
		fastest := c.fastest()
		loss, certain := c.loss()
		doubtful = doubtful || !certain
		rows = append(rows, []string{c.unforced.Name, fastest.Item.Case.Algorithm(), Time(median(fastest)), Time(median(c.unforced)), loss})
		if a, _ := fastest.Item.Algorithm(); a != nil {
			settings = append(settings, fmt.Sprintf("%s %s %s: %s", fastest.Item.Impl(), a.Collective, a.Name, strings.Join(a.Settings, " ")))
		}
	}
	if rows == nil {
		return nil
	}
	fmt.Fprintln(w)
	if err := Table(w, 2, []string{"case", "fastest algorithm", "its time", "default", "default loses"}, rows); err != nil {
		return err
	}
	if doubtful {
		Paragraph(w, "", "? marks a difference that the samples do not tell from chance; --count gives more.")
	}
	if settings != nil {
		fmt.Fprintln(w, "\nThese settings select an algorithm, for every size and operator:")
	}
	slices.Sort(settings)
	for _, line := range slices.Compact(settings) {
		fmt.Fprintln(w, "  "+Printable(line))
	}
	return nil
}

// forcingRemark says what a failure has to do with a forced algorithm, or returns "".
func forcingRemark(f *harness.Forcing) string {
	if f == nil {
		return ""
	}
	forced := fmt.Sprintf("the algorithm %s of %s", f.Algorithm, f.Collective)
	settings := strings.Join(f.Settings, " ")
	switch {
	case f.Site && f.Needs != "":
		return fmt.Sprintf("This site's settings force %s, which needs %s. Programs here get this result until the setting is removed: %s", forced, f.Needs, settings)
	case f.Site:
		return fmt.Sprintf("This site's settings force %s: %s", forced, settings)
	case f.Only:
		return fmt.Sprintf("It shows only under forcing. A larger job may get %s unasked. The settings: %s", forced, settings)
	}
	return fmt.Sprintf("The case forces %s, and does not pass without that either.", forced)
}
