package report

import (
	"io"

	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

// A Stream writes the entries of a check as JSON Lines, each as soon as its case
// has a verdict, so that a check that is killed keeps them.
type Stream struct {
	w        io.Writer
	selected *sweep.Selected
	again    Again
	started  bool
	err      error
}

// NewStream returns the stream of a check of some cases.
func NewStream(w io.Writer, selected *sweep.Selected, again Again) *Stream {
	return &Stream{w: w, selected: selected, again: again}
}

// Add writes the entry of a result. It returns the first error of any write.
func (s *Stream) Add(o *harness.Outcome, r *harness.Result) error {
	s.write(o, entry(o, r, s.again))
	return s.err
}

// Finish writes the cases that were not reached, and once more those of which the
// end of the check has more to say. It returns the first error of any write.
func (s *Stream) Finish(o *harness.Outcome) error {
	for _, e := range Entries(o, s.again) {
		if !e.Reached() || e.Shrunk != nil || e.Note != "" && e.Settled() || e.Forcing != nil {
			s.write(o, e)
		}
	}
	return s.err
}

func (s *Stream) write(o *harness.Outcome, e Entry) {
	if !s.started {
		var present []string
		for _, l := range o.Libraries {
			present = append(present, l.Label)
		}
		e.Selection = s.selected.Record(present)
		s.started = true
	}
	if s.err == nil {
		s.err = JSONLines(s.w, []Entry{e})
	}
}
