// Package replay lets a C function use the adapters that suites make of Go functions,
// such as scan.Inclusive. The function then gets the suite's own cases, inputs and
// oracle, and its time holds no cost of cgo.
//
//	var calls replay.Recorder[*myLibrary]
//	cli.Main(calls.Adapter(scan.Inclusive(mine, "sum", func(out, in []uint32) {
//		calls.Call(calls.Library().scan, native.Slice(out), native.Slice(in), native.Int(len(in)))
//	})))
//
// For a timed case the Go function runs only to record its calls, which a loop in C then
// repeats. So the calls must leave the whole result in the case's buffers. That rules out
// an adapter whose Go function returns the result, such as reduce.Fold.
package replay

import (
	"errors"
	"slices"
	"sync"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/native"
)

// A Recorder passes on the C calls of an adapter's Go function, or records them. L is
// what the implementation's Open returns. The zero value is ready for use.
type Recorder[L bench.Library] struct {
	library   L
	recording bool

	mutex    sync.Mutex
	recorded []native.Call
}

// Library returns the library that the worker has loaded.
func (r *Recorder[L]) Library() L { return r.library }

// Call calls a C function, now or in the timed loop.
func (r *Recorder[L]) Call(f native.Symbol, args ...native.Arg) {
	if !r.recording {
		f.Call(args...)
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.recorded = append(r.recorded, f.Record(args...))
}

// Adapter returns the adapter that replays what another's kernel gives to [Recorder.Call].
func (r *Recorder[L]) Adapter(adapter bench.Adapter) bench.Adapter {
	prepare := adapter.Prepare
	adapter.Prepare = func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		r.library = env.Library.(L)
		trial, err := prepare(env, c)
		if err != nil || !env.Timed {
			return trial, err
		}
		if callers, has := c.Lookup("callers"); has && callers != "1" {
			return nil, &bench.Unfit{Reason: "a loop in C cannot replay several callers at once"}
		}
		loop, err := r.record(trial)
		if err != nil {
			return nil, &bench.Obstacle{Err: err}
		}
		trial.Run = loop.Run
		return trial, nil
	}
	return adapter
}

// record returns the loop of a trial's iterations: one for each copy of its input.
func (r *Recorder[L]) record(trial *bench.Trial) (*native.Loop, error) {
	iterations := max(trial.Slots, 1)
	r.recorded = nil
	r.recording = true
	_, err := trial.Run(iterations)
	r.recording = false
	if err != nil {
		return nil, err
	}
	if len(r.recorded) == 0 || len(r.recorded)%iterations != 0 {
		return nil, errors.New("to be replayed, each iteration must make the same number of calls through its Recorder, and at least one")
	}
	return native.NewLoop(slices.Collect(slices.Chunk(r.recorded, len(r.recorded)/iterations))...), nil
}
