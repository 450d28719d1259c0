package history

import (
	"fmt"
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// warnings returns what a reader should know beside the changes.
func (h *History) warnings() []string {
	var ofRuns []string
	for _, r := range h.Runs {
		if r.failed != nil {
			ofRuns = append(ofRuns, fmt.Sprintf("%s: %s failed, starting with %s.", r.shortLabel(), report.Count(len(r.failed), "case"), r.failed[0]))
		}
		if !r.file.Finished {
			ofRuns = append(ofRuns, r.shortLabel()+" was cut short, so cases or samples may be missing.")
		}
	}
	notes := []string{h.lastRunWarning(), h.vanishedWarning(), h.orderWarning(), h.hardwareWarning(), h.shortSeriesWarning(), h.unverifiedWarning()}
	notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
	return append(notes, limited(ofRuns)...)
}

// lastRunWarning names what may be a step that is still too young to be found.
func (h *History) lastRunWarning() string {
	var worst *Series
	count := 0
	for _, s := range h.Series {
		inLastRun := s.lastRun() == len(h.Runs)-1
		if !inLastRun || !s.model.lastIsOutlier || math.Abs(s.lastResidual()) < leastChange {
			continue
		}
		count++
		if worst == nil || math.Abs(s.lastResidual()) > math.Abs(worst.lastResidual()) {
			worst = s
		}
	}
	if worst == nil {
		return ""
	}
	return fmt.Sprintf("The last run stands out in %s, most of all in %s (%+.0f%%). That counts as a step once it has lasted for a few runs.",
		report.Count(count, "case"), worst.Name, 100*math.Expm1(worst.lastResidual()))
}

func (s *Series) lastResidual() float64 {
	last := s.points[len(s.points)-1]
	return last.y - s.model.at(last.run)
}

// vanishedWarning names the cases that the last run neither timed nor failed.
func (h *History) vanishedWarning() string {
	last := len(h.Runs) - 1
	var vanished []*Series
	for _, s := range h.Series {
		if s.lastRun() < last && !slices.Contains(h.Runs[last].failed, s.id.Name) {
			vanished = append(vanished, s)
		}
	}
	if vanished == nil {
		return ""
	}
	return fmt.Sprintf("Timed earlier, but not in the last run: %s, such as %s, last at %s.",
		report.Count(len(vanished), "case"), vanished[0].Name, h.Runs[vanished[0].lastRun()].shortLabel())
}

func (s *Series) lastRun() int { return s.points[len(s.points)-1].run }

func (h *History) hardwareWarning() string {
	first := h.Runs[0]
	for _, r := range h.Runs {
		for _, key := range results.HardwareKeys {
			if first.file.Fact(key) != "" && r.file.Fact(key) != "" && first.file.Fact(key) != r.file.Fact(key) {
				return fmt.Sprintf("The runs are of different hardware: %s is %s at %s, and %s at %s. A change may be the machine's.",
					key, first.file.Fact(key), first.shortLabel(), r.file.Fact(key), r.shortLabel())
			}
		}
	}
	return ""
}

func (h *History) shortSeriesWarning() string {
	short := slices.DeleteFunc(slices.Clone(h.Series), func(s *Series) bool { return len(s.points) >= leastRuns })
	if len(short) == 0 || len(h.Runs) < leastRuns {
		return ""
	}
	return fmt.Sprintf("Not judged, for having under %d runs: %s, such as %s.", leastRuns, report.Count(len(short), "case"), short[0].Name)
}

func (h *History) unverifiedWarning() string {
	for _, r := range h.Runs {
		if program := r.file.Fact(results.UnverifiedKey); program != "" {
			return "Figures that come from " + program + " are unverified."
		}
	}
	return ""
}
