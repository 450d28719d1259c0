package report

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// An Entry is one case in JSON Lines or in JUnit XML.
type Entry struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	// Detail gives the property that failed and the values, or why the case was skipped.
	Detail   string `json:"detail,omitempty"`
	Property string `json:"property,omitempty"`
	Library  string `json:"library,omitempty"`
	Host     string `json:"host,omitempty"`
	Again    string `json:"again,omitempty"`
	// Alike counts the further cases of the host that have this verdict, and no entry.
	Alike int `json:"alike,omitempty"`
	// Fault names the entry of the catalogue that explains a failure.
	Fault string `json:"fault,omitempty"`
	// Forcing tells of the algorithm that was forced on a case which failed.
	Forcing *harness.Forcing `json:"forcing,omitempty"`
	// Settings are the variables that select the algorithm of a timed case.
	Settings []string `json:"settings,omitempty"`
	// Shrunk is a simpler case that fails in the same way.
	Shrunk *Entry `json:"shrunk,omitempty"`
	// Reason says why a failure is expected. Note says if such a case no longer fails,
	// or what a known fault leaves unexplained.
	Reason string `json:"reason,omitempty"`
	Note   string `json:"note,omitempty"`

	Time           float64   `json:"ns_per_op,omitempty"`
	Samples        []float64 `json:"samples_ns,omitempty"`
	Rate           float64   `json:"rate,omitempty"`
	Unit           string    `json:"unit,omitempty"`
	Plan           float64   `json:"plan_ns,omitempty"`
	Oversubscribed bool      `json:"oversubscribed,omitempty"`
	Serial         bool      `json:"serial,omitempty"`
	Verified       int       `json:"verified_calls,omitempty"`
	// BusRate is the bus bandwidth of a collective, and GPU the worst state of the case's GPUs.
	BusRate float64       `json:"bus_rate,omitempty"`
	GPU     bench.Reading `json:"gpu,omitzero"`

	// Selection stands in the first entry of a check.
	Selection *sweep.Record `json:"selection,omitempty"`
}

const notReachedProperty = "not reached"

// Reached reports whether the command got to the case.
func (e Entry) Reached() bool { return e.Property != notReachedProperty }

// Settled reports whether running the case again would tell nothing new.
func (e Entry) Settled() bool {
	status := worker.Status(e.Status)
	return e.Reached() && !status.Failed() && status != worker.Error && e.Property != harness.BreakerProperty
}

// Unexplained returns an entry for each crash or hang of a worker that belongs to no case.
func Unexplained(o *harness.Outcome) (entries []Entry) {
	for _, ending := range o.Unexplained {
		entries = append(entries, Entry{Name: "Shutdown", Status: string(worker.Error), Property: "a worker ended badly, but only once", Detail: ending})
	}
	return entries
}

// Omitted returns an entry for each count of passed cases that an outcome holds in their place.
func Omitted(o *harness.Outcome) (entries []Entry) {
	for _, t := range o.Omitted {
		entries = append(entries, Entry{Name: t.Suite + "/impl=" + t.Impl, Host: t.Host, Status: string(worker.Pass), Detail: Count(t.Passed, "more case")})
	}
	return entries
}

// Entries returns an entry for each case, by its original name.
func Entries(o *harness.Outcome, again Again) []Entry {
	shrunk := map[*harness.Result]*harness.Result{}
	for _, g := range o.Groups {
		if g.Shrunk.Name != g.Example.Name {
			shrunk[g.Example] = g.Shrunk
		}
	}
	entries := make([]Entry, len(o.Results))
	for i, r := range o.Results {
		entries[i] = entry(o, r, again)
		if simpler := shrunk[r]; simpler != nil {
			entries[i].Shrunk = new(entry(o, simpler, again))
			entries[i].Shrunk.Fault = r.Fault
		}
	}
	return entries
}

func entry(o *harness.Outcome, r *harness.Result, again Again) Entry {
	e := Entry{
		Name:     Name(r),
		Status:   string(r.Status),
		Detail:   detail(r),
		Property: r.Property,
		Library:  o.Library(r).Version,
		Host:     r.Host,
		Fault:    r.Fault,
		Note:     remarkOnCause(r),
		Forcing:  r.Forcing,
		Alike:    r.Alike,
	}
	switch {
	case r.Status == "":
		e.Status = string(worker.Skip)
		e.Property = notReachedProperty
		e.Detail = "the run was cut short before this case"
	case r.Status.Failed(), r.Status == worker.Error:
		e.Again = again(r)
	case r.Status == worker.Known && r.Fault != "":
		e.Reason = faults.Named(r.Fault).Summary
	case r.Status == worker.Known:
		e.Reason = r.Known.Reason
	case slices.Contains(o.Stale, r.Known):
		e.Note = Stale(r.Known)
	case timed(r):
		e.Time = median(r)
		e.Samples = r.Times()
		e.Plan = planTime(r)
		e.Rate, e.Unit = rate(r, e.Time)
		e.Oversubscribed = r.Oversubscribed
		e.Serial = bench.IsSerial(o.Library(r).Kernel)
		e.Verified = r.Verified()
		e.BusRate = busRate(r, e.Time)
		e.GPU, _ = worstReading(r)
		if a, _ := r.Item.Algorithm(); a != nil {
			e.Settings = a.Settings
		}
	}
	return e
}

// JSONLines writes each value as a line of JSON.
func JSONLines[T any](w io.Writer, values []T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	return nil
}
