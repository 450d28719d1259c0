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
			ofRuns = append(ofRuns, fmt.Sprintf("%s: %s failed, starting with %s.", r.Label, report.Count(len(r.failed), "case"), r.failed[0]))
		}
		if !r.file.Finished {
			ofRuns = append(ofRuns, r.Label+" was cut short, so cases or samples may be missing.")
		}
	}
	notes := []string{h.lastRunWarning(), h.orderWarning(), h.hardwareWarning(), h.shortSeriesWarning(), h.unverifiedWarning()}
	notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
	return append(notes, limited(ofRuns)...)
}

// lastRunWarning names what may be a step that is still too young to be found.
func (h *History) lastRunWarning() string {
	var worst *Series
	count := 0
	for _, s := range h.Series {
		inLastRun := s.points[len(s.points)-1].run == len(h.Runs)-1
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

func (h *History) orderWarning() string {
	for i, r := range h.Runs[1:] {
		previous := h.Runs[i]
		if !r.date().IsZero() && r.date().Before(previous.date()) {
			return fmt.Sprintf("%s was measured before %s, but follows it here. See that the files are given oldest first.", r.file.Path, previous.file.Path)
		}
	}
	return ""
}

func (h *History) hardwareWarning() string {
	first := h.Runs[0]
	for _, r := range h.Runs {
		for _, key := range results.HardwareKeys {
			if first.file.Fact(key) != "" && r.file.Fact(key) != "" && first.file.Fact(key) != r.file.Fact(key) {
				return fmt.Sprintf("The runs are of different hardware: %s is %s at %s, and %s at %s. A change may be the machine's.",
					key, first.file.Fact(key), first.Label, r.file.Fact(key), r.Label)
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
