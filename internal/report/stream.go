package report

import (
	"io"

	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A Stream writes the entries of a check as JSON Lines, each as soon as its case
// has a verdict, so that a check that is killed keeps them.
type Stream struct {
	w        io.Writer
	selected *sweep.Selected
	again    Again
	written  map[*harness.Result]worker.Status
	err      error
}

// NewStream returns the stream of a check of some cases.
func NewStream(w io.Writer, selected *sweep.Selected, again Again) *Stream {
	return &Stream{w: w, selected: selected, again: again, written: map[*harness.Result]worker.Status{}}
}

// Add writes the entry of a result.
func (s *Stream) Add(o *harness.Outcome, r *harness.Result) { s.write(o, r, entry(o, r, s.again)) }

// Finish writes the cases that were not reached, and once more those of which the
// end of the check has more to say. It returns the first error of any write.
func (s *Stream) Finish(o *harness.Outcome) error {
	for i, e := range Entries(o, s.again) {
		r := o.Results[i]
		status, written := s.written[r]
		if !written || status != r.Status || e.Shrunk != nil || e.Note != "" {
			s.write(o, r, e)
		}
	}
	return s.err
}

func (s *Stream) write(o *harness.Outcome, r *harness.Result, e Entry) {
	if len(s.written) == 0 {
		running := make(map[string]bool, len(o.Results))
		for _, r := range o.Results {
			running[r.Item.Name()] = true
		}
		e.Selection = s.selected.Record(running)
	}
	s.written[r] = r.Status
	if s.err == nil {
		s.err = JSONLines(s.w, []Entry{e})
	}
}
