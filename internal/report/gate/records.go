package gate

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// A record is one case in JSON Lines. Its own figures are those of the time.
type record struct {
	report.Entry
	Verdict     Verdict      `json:"verdict"`
	LooksSlower bool         `json:"looks_slower,omitempty"`
	Old         float64      `json:"old_ns,omitempty"`
	New         float64      `json:"new_ns,omitempty"`
	Change      *float64     `json:"change,omitempty"`
	Threshold   float64      `json:"threshold"`
	OldCount    int          `json:"old_samples"`
	NewCount    int          `json:"new_samples"`
	Units       []unitRecord `json:"units,omitempty"`
}

// A unitRecord is one measure.
type unitRecord struct {
	Unit       string   `json:"unit"`
	Verdict    Verdict  `json:"verdict"`
	Old        *float64 `json:"old,omitempty"`
	New        *float64 `json:"new,omitempty"`
	Change     *float64 `json:"change,omitempty"`
	MeanChange *float64 `json:"mean_change,omitempty"`
	Threshold  float64  `json:"threshold"`
}

func (r *Report) entry(row *Row) report.Entry {
	e := report.Entry{Name: row.Name, Status: "pass", Detail: row.sentence()}
	if r.blocks(row) {
		e.Status = "fail"
	} else if row.Verdict == Undecided || row.Verdict == Shown {
		e.Status = "skip"
	}
	return e
}

func (r *Report) record(row *Row) record {
	whole := record{Entry: r.entry(row), Verdict: row.Verdict, LooksSlower: row.suspect()}
	for _, m := range row.Measures {
		u := unitRecord{Unit: m.Unit, Verdict: m.Verdict, Threshold: m.Threshold}
		if !row.compared() {
			u.Verdict = row.Verdict
		}
		u.Old = jsonNumber(median(m.Old), len(m.Old) > 0)
		u.New = jsonNumber(median(m.New), len(m.New) > 0)
		u.Change = jsonNumber(m.change(m.Ratio), m.paired())
		u.MeanChange = jsonNumber(m.change(m.MeanRatio), m.paired())
		if m.Unit == results.TimeUnit {
			u.Unit = "ns/op"
			whole.Old = median(m.Old)
			whole.New = median(m.New)
			whole.Change = u.Change
		}
		if m.Unit == results.TimeUnit || len(whole.Units) == 0 {
			whole.Threshold = m.Threshold
			whole.OldCount = len(m.Old)
			whole.NewCount = len(m.New)
		}
		whole.Units = append(whole.Units, u)
	}
	return whole
}

// jsonNumber returns nil for a number that is absent or NaN. JSON has no
// infinity either, so the largest number stands for it.
func jsonNumber(x float64, present bool) *float64 {
	if !present || math.IsNaN(x) {
		return nil
	}
	return new(max(-math.MaxFloat64, min(x, math.MaxFloat64)))
}

// JSON writes a line for each case.
func (r *Report) JSON(w io.Writer) error {
	records := make([]record, len(r.Rows))
	for i, row := range r.Rows {
		records[i] = r.record(row)
	}
	return report.JSONLines(w, records)
}

// JUnit writes a test case for each case. An undecided case that does not stop
// the gate is skipped.
func (r *Report) JUnit(w io.Writer) error {
	entries := make([]report.Entry, len(r.Rows))
	for i, row := range r.Rows {
		entries[i] = r.entry(row)
	}
	slices.SortStableFunc(entries, func(a, b report.Entry) int { return strings.Compare(a.Name, b.Name) })
	return report.JUnit(w, "hpcbench gate", entries)
}
