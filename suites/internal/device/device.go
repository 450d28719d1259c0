// Package device runs recorded native calls on a GPU, over copies of a trial's
// buffers, so that a suite fills and verifies host memory as it does for any
// other implementation.
//
//	return device.Kernel(env, c, cuda.Mode{Cold: true}, 1, func(m *device.Mirror, _ int) ([]native.Call, error) {
//		x, y := device.In(m, "x", hostX), device.Out(m, "y", hostY)
//		return []native.Call{scan.Record(native.Int(x), native.Int(y), native.Int(m.Device.Stream))}, nil
//	})
//
// Buffers go to the device after a reset, poison included, and come back before
// a verification, inputs included: so the harness sees a frozen input that
// changed on the device. Each has guard zones of its own there. The inputs of a
// timed trial must be the same after every reset, and go only once.
package device

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/native"
)

// Kernel returns the kernel whose iterations cycle through those that record
// gives, for i from 0 up to max(slots, 1). The calls must queue their work on
// the device's stream. With copies=on an iteration also uploads the inputs and
// downloads the outputs that it named.
//
// If the device's memory is short, the error is a *[bench.Unfit].
func Kernel(env *bench.Env, c bench.Case, mode cuda.Mode, slots int, record func(m *Mirror, i int) ([]native.Call, error)) (bench.Kernel, error) {
	mode.Cold = mode.Cold && env.Timed
	m := newMirror(env, c, Of(env))
	m.restores = mode.Cold && restores(env, c)
	env.Defer(m.free)
	iterations := make([]cuda.Iteration, max(slots, 1))
	for i := range iterations {
		m.iteration = transfers{}
		calls, err := record(m, i)
		if m.err != nil {
			err = m.err // If record failed too, the null address was the cause.
		}
		if err != nil {
			return bench.Kernel{}, Fit(err)
		}
		iterations[i] = cuda.Iteration{Before: m.iteration.restores, Calls: slices.Concat(m.iteration.uploads, calls, m.iteration.downloads)}
	}
	mode.Blocking = mode.Blocking || m.copies
	timer, err := cuda.NewTimer(m.Device, mode, iterations...)
	return bench.Kernel{Run: timer.Run, Load: m.load, Store: m.store, Fetch: m.fetch}, Fit(err)
}

func newMirror(env *bench.Env, c bench.Case, d *cuda.Device) *Mirror {
	return &Mirror{Device: d, shifted: c.Align() == bench.AlignElement, copies: c.Copies(), timed: env.Timed, index: map[key]*buffer{}}
}

// restores reports whether a cold kernel restores, before each iteration and on
// the device, the inputs that it overwrites.
func restores(env *bench.Env, c bench.Case) bool { return env.Timed && c.Has("copies") && !c.Copies() }

// Repeatable wraps a Prepare so that its timed trials on a GPU need no reset between
// iterations. Those trials must have a cold kernel from [Kernel], which restores
// their inputs on the device. A reset leaves the host's caches cold, and a call that
// allocates then takes far longer than it does in an application's loop.
func Repeatable(prepare func(*bench.Env, bench.Case) (*bench.Trial, error)) func(*bench.Env, bench.Case) (*bench.Trial, error) {
	return func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		t, err := prepare(env, c)
		if err == nil && t.Slots > 0 && restores(env, c) {
			slots := t.Slots
			verify := t.Verify
			t.Slots = 0
			t.Verify = func(n int) error { return verify(min(n, slots)) }
		}
		return t, err
	}
}

// Fit turns a lack of device memory into a *[bench.Unfit], and leaves other errors.
func Fit(err error) error {
	if errors.Is(err, native.ErrNoMemory) {
		return &bench.Unfit{Reason: fmt.Sprintf("does not fit in the GPU's memory: %v", err)}
	}
	return err
}
