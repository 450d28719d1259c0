package harness

import (
	"context"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A Soak says how to keep a worker busy.
type Soak struct {
	// Slice is how long the worker runs between two replies.
	Slice time.Duration
	// Seed is that of the first slice. Unless SameSeed is set, each slice takes the next one.
	Seed     uint64
	SameSeed bool
}

// A Slice is the outcome of a part of a soak.
type Slice struct {
	*Result
	Seed uint64
	// Calls counts those that were verified, a wrong one among them.
	Calls int
}

// Soak runs a selection's first case over and over, and verifies every call. It keeps one
// worker for as long as that lives, and goes on for as long as more returns true.
func (h *Harness) Soak(ctx context.Context, selected *sweep.Selected, soak Soak, more func(Slice) bool) error {
	run, admission, err := h.begin(ctx, selected, true)
	if err != nil {
		return err
	}
	admitted, err := admission.admit(slices.Collect(selected.All())[:1], selected)
	if err != nil {
		return err
	}
	defer run.stopWorker(ctx)
	key := run.queues(admitted)[0].workerKey
	run.method = worker.Method{Seed: soak.Seed, Sample: soak.Slice, Soak: true}
	for {
		slice := Slice{Result: &Result{Item: admitted[0].Item, Name: admitted[0].Name}, Seed: run.method.Seed}
		err := run.serve(ctx, key, []*Result{slice.Result}, func(r *Result, reply worker.Reply) {
			r.take(reply)
			r.settleDoubt()
			slice.Calls = reply.Sample.Verified
		})
		if err != nil || !more(slice) {
			return err
		}
		if !soak.SameSeed {
			run.method.Seed++
		}
	}
}
