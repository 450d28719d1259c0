package fft

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/hpcbench/hpcbench/bench"
	arrays "github.com/hpcbench/hpcbench/suites/internal/array"
)

// A job is a problem and its buffers. Iteration i transforms in[i%len(in)] into
// out[i%len(out)]. There are as many of each, and in place they are the same.
type job struct {
	problem
	in, out [][]byte
	shared  *shared
}

// shared is common to the jobs of one case.
type shared struct {
	// plan is nil unless one of FFTW's serves several callers.
	plan *fftwPlan
}

// A binder plans a job on one implementation. It may overwrite the buffers.
type binder func(env *bench.Env, c bench.Case, j *job) (bench.Kernel, error)

// prepare returns an adapter's Prepare.
func prepare(bind binder) func(*bench.Env, bench.Case) (*bench.Trial, error) {
	return func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		if members(c) > 1 {
			return manyPlans(env, c, bind)
		}
		return newTrial(env, c, bind, "", new(shared))
	}
}

// slotsOf returns how many copies of its input a problem cycles through. One
// that is repeated in place grows by √n each time, and soon overflows.
func slotsOf(env *bench.Env, p *problem) int {
	if !env.Timed || !p.overwrites() {
		return 1
	}
	in, _ := p.arrays()
	return min(max(128<<10/in.bytes(), 1), 64)
}

func newTrial(env *bench.Env, c bench.Case, bind binder, suffix string, common *shared) (*bench.Trial, error) {
	p, slots := problemOf(c), 1
	if members(c) == 1 {
		slots = slotsOf(env, &p)
	}
	in, out := p.arrays()
	p.Threads = env.Threads
	j := &job{problem: p, shared: common}
	for range slots {
		source, result := p.allocate(env, suffix)
		j.in, j.out = append(j.in, source), append(j.out, result)
	}
	restored := !env.Timed || p.overwrites()
	if in.data = j.in[0]; restored {
		in.data = bench.Alloc[byte](env, "the copy of the input"+suffix, len(j.in[0]))
	}
	var judge func(*array) error
	calls := 0
	generate := func() {
		if !p.dense() || p.inPlace {
			bench.Poison(in.data)
		}
		name := fmt.Sprint(suffix, calls)
		now := p
		if calls%2 == 1 && (p.input == "nan" || p.input == "zero") {
			now.input = "uniform" // what a plan keeps of one call shows in the next
		}
		in.fill(now.signal(env.Stream("input" + name)))
		judge = now.judge(&in, env.Stream("probes"+name))
		calls++
	}
	// A check makes its first input, and the right result, while the library plans.
	var generating sync.WaitGroup
	defer generating.Wait()
	if !env.Timed {
		generating.Go(generate)
	}
	kernel, err := bind(env, c, j)
	if err != nil {
		return nil, err
	}
	if env.Timed {
		generate()
	}
	if !restored {
		bench.Freeze(env, "the input"+suffix, in.data)
	}

	t := &bench.Trial{Kernel: kernel}
	if p.overwrites() {
		t.Slots = slots
	}
	for _, result := range j.out {
		t.Outputs = append(t.Outputs, p.output(out.over(result)))
	}
	used := false
	t.Reset = func() {
		// Each checked call on a reused plan gets a new input, so that a stale result shows.
		if used && !env.Timed {
			generate()
		}
		used = true
		for slot := range slots {
			if restored {
				bench.Copy(j.in[slot], in.data)
			}
			if !p.inPlace && !p.dense() {
				bench.Poison(j.out[slot]) // for the gaps
			}
		}
	}
	verify := func(slot int) error {
		if restored && !p.overwrites() && !bytes.Equal(j.in[slot], in.data) {
			return bench.Wrongf("inputs unchanged", "the call changed the input%s", suffix)
		}
		if err := judge(out.over(j.out[slot])); err != nil || p.dense() {
			return err
		}
		if p.inPlace {
			return gapsIntact(j.out[slot], &in, &out)
		}
		return gapsIntact(j.out[slot], &out)
	}
	t.Verify = func(n int) error { return arrays.VerifySlots(min(n, slots), verify) }
	return t, nil
}

// output returns that of a call whose result is the array.
func (p *problem) output(result *array) bench.Output {
	if p.inPlace {
		return bench.Updated(result.data)
	}
	output := bench.Output{Memory: result.data, Width: elementBytes(result.single, true)}
	if !p.dense() {
		output.Runs = result.runs
	}
	return output
}
