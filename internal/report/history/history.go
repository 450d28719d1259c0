// Package history follows the cases of one machine through its results files.
//
// [Load] reads the files into a [Series] for each case, and finds where each has
// stepped or crept. A [History] then writes itself for a terminal, or as Markdown, CSV
// or one HTML page with plots.
package history

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hpcbench/hpcbench/internal/report/results"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// A History is some runs, oldest first, and the times of their cases.
type History struct {
	Runs   []*Run
	Series []*Series
	// reordered reports whether the files were given in a shell's order, against their numbers.
	reordered bool
}

// A Run is one results file.
type Run struct {
	Label string
	// given is the label of the file on the command line, and prefix that of its folder.
	given, prefix string
	// file has the run's facts. It has no samples, of which all runs together may have too many.
	file *results.File
	// failed has the names of the selected cases that failed.
	failed []string
	times  map[results.ID]float64
}

// A Series is the median times of one case, in the runs that have timed it.
type Series struct {
	Name string
	// Changes are in the order of the runs.
	Changes []Change

	id     results.ID
	points []point
	model  model
}

// Load reads each [LABEL=]PATH, keeps the cases that are selected, and finds their
// changes. A folder stands for the .txt files in it, by their dates or else by their names.
func Load(args []string, selected func(name string) bool) (*History, error) {
	h := &History{}
	// cases gathers each case once, without its samples.
	cases := &caseList{seen: map[results.ID]bool{}}
	for _, arg := range args {
		label, paths, err := results.ExpandArgument(arg)
		if err != nil {
			return nil, err
		}
		var runs []*Run
		for _, path := range paths {
			f, err := results.ReadFile(path)
			if err != nil {
				return nil, err
			}
			r := newRun(f, selected, cases)
			if len(paths) == 1 {
				r.given = label
			} else {
				r.prefix = label
			}
			runs = append(runs, r)
		}
		if err := sortFolder(runs, arg); err != nil {
			return nil, err
		}
		h.Runs = append(h.Runs, runs...)
	}
	if len(h.Runs) < 2 {
		return nil, errors.New("--history needs a file for each run, oldest first, and has only one")
	}
	h.undoTextOrder()
	h.label()
	h.collect(&cases.File)
	findChanges(h.Series, len(h.Runs))
	return h, nil
}

type caseList struct {
	results.File
	seen map[results.ID]bool
}

func (l *caseList) add(id results.ID) {
	if !l.seen[id] {
		l.seen[id] = true
		l.Cases = append(l.Cases, &results.Case{ID: id})
	}
}

func newRun(f *results.File, selected func(name string) bool, cases *caseList) *Run {
	r := &Run{
		file:  &results.File{Path: f.Path, Facts: f.Facts, Finished: f.Finished},
		times: map[results.ID]float64{},
	}
	for _, c := range f.Cases {
		if !selected(c.Name) {
			continue
		}
		if c.Failed {
			r.failed = append(r.failed, c.Name)
		}
		if c.Timed() {
			r.times[c.ID] = stats.Median(c.Times)
			cases.add(c.ID)
		}
	}
	return r
}

var fullHash = regexp.MustCompile(`\b([0-9a-f]{12})[0-9a-f]{28,}\b`)

// shortLabel abbreviates a commit's hash, for a person to read.
func (r *Run) shortLabel() string { return fullHash.ReplaceAllString(r.Label, "$1") }

// date is zero if the file has none.
func (r *Run) date() time.Time {
	dates := r.file.Facts["date"]
	if dates == nil {
		return time.Time{}
	}
	date, _ := time.Parse(time.RFC3339, dates[0])
	return date
}

// names returns what may label the run, the best first. Any but the last may be empty.
func (r *Run) names() []string {
	return []string{r.given, r.file.Fact("commit"), r.file.Fact("label"), r.file.Fact("date"), r.file.Stem()}
}

// label gives each run the best of its names, but none that all runs share. A label
// that recurs gets a number.
func (h *History) label() {
	sharedByAll := h.Runs[0].names()
	for _, r := range h.Runs {
		for i, name := range r.names() {
			if name != sharedByAll[i] {
				sharedByAll[i] = ""
			}
		}
	}
	uses := map[string]int{}
	for _, r := range h.Runs {
		for i, name := range r.names() {
			if name != sharedByAll[i] {
				r.Label = cmp.Or(r.Label, name)
			}
		}
		r.Label = strings.TrimSpace(r.prefix + " " + cmp.Or(r.Label, r.file.Path))
		uses[r.Label]++
		if n := uses[r.Label]; n > 1 {
			r.Label += " (" + strconv.Itoa(n) + ")"
		}
	}
}

func (h *History) collect(cases *results.File) {
	spell := results.Names(cases)
	for _, c := range cases.Cases {
		s := &Series{Name: spell(c.ID), id: c.ID}
		for i, r := range h.Runs {
			if nanoseconds, timed := r.times[c.ID]; timed {
				s.points = append(s.points, point{run: i, y: math.Log(nanoseconds)})
			}
		}
		h.Series = append(h.Series, s)
	}
}
