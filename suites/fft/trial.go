package fft

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/hpcbench/hpcbench/bench"
	arrays "github.com/hpcbench/hpcbench/suites/internal/array"
)

// A job is what an adapter is to plan: a problem and its buffers. Iteration i
// transforms in[i%len(in)] into out[i%len(out)]. There are as many of each, and in
// place they are the same.
type job struct {
	problem
	params  params
	in, out [][]byte
	shared  *shared
}

// shared is common to the jobs of one case.
type shared struct {
	// plan is nil unless one of FFTW's plans serves several callers.
	plan *fftwPlan
}

// A binder plans a job on one implementation. It may overwrite the buffers.
type binder func(env *bench.Env, c bench.Case, j *job) (bench.Kernel, error)

// prepare returns an adapter's Prepare.
func prepare(bind binder) func(*bench.Env, bench.Case) (*bench.Trial, error) {
	return func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		if p := parse(c); p.members() > 1 {
			return newEnsemble(env, c, bind)
		}
		return newTrial(env, c, bind, "", new(shared))
	}
}

// slotsOf returns how many copies of its input a problem cycles through. A transform
// that is repeated on its own output grows by √n each time, and soon overflows.
func slotsOf(env *bench.Env, p *problem) int {
	const (
		allBytes  = 128 << 10 // The copies are to stay in the second cache.
		mostSlots = 64
	)
	if !env.Timed || !p.overwrites() {
		return 1
	}
	in, _ := p.arrays()
	return min(max(allBytes/in.bytes(), 1), mostSlots)
}

// A trial makes the inputs of one job, and verifies its outputs.
type trial struct {
	job
	env    *bench.Env
	suffix string // ends the names of its buffers, if the case has several trials

	// input is the input as it was made. It has memory of its own if isCopy is set,
	// and is otherwise the job's one input.
	input  array
	isCopy bool
	output array // without memory

	inputsMade int
	used       bool // whether a call has had the present input
	judge      judge
}

func newTrial(env *bench.Env, c bench.Case, bind binder, suffix string, common *shared) (*bench.Trial, error) {
	t := &trial{job: job{params: parse(c), shared: common}, env: env, suffix: suffix}
	t.problem = t.params.problem()
	t.Threads = env.Threads
	t.allocateBuffers()

	// A check makes its first input, and the right result, while the library plans.
	// A timing must not disturb a planner that measures.
	var making sync.WaitGroup
	defer making.Wait()
	if !env.Timed {
		making.Go(t.makeInput)
	}
	kernel, err := bind(env, c, &t.job)
	if err != nil {
		return nil, err
	}
	if env.Timed {
		t.makeInput()
	}
	if !t.isCopy {
		bench.Freeze(env, "the input"+suffix, t.input.data)
	}

	result := &bench.Trial{Kernel: kernel, Reset: t.reset, Verify: t.verify}
	if t.overwrites() {
		result.Slots = len(t.in)
	}
	for _, out := range t.out {
		result.Outputs = append(result.Outputs, t.outputOf(t.output.over(out)))
	}
	return result, nil
}

func (t *trial) allocateBuffers() {
	slots := 1
	if t.params.members() == 1 {
		slots = slotsOf(t.env, &t.problem)
	}
	for range slots {
		in, out := t.allocate(t.env, t.suffix)
		t.in = append(t.in, in)
		t.out = append(t.out, out)
	}
	t.input, t.output = t.arrays()
	t.input.data = t.in[0]
	t.isCopy = !t.env.Timed || t.overwrites()
	if t.isCopy {
		t.input.data = bench.Alloc[byte](t.env, "the copy of the input"+t.suffix, len(t.in[0]))
	}
}

// makeInput makes the next input, and the judge of its transform.
func (t *trial) makeInput() {
	p := t.params.problem()
	if t.inputsMade%2 == 1 && (p.input == nanSignal || p.input == zeroSignal) {
		// Noise follows, in which anything shows that the plan kept of the last call.
		p.input = uniformSignal
	}
	if !p.dense() || p.inPlace {
		bench.Poison(t.input.data) // The gaps stay poison.
	}
	name := fmt.Sprint(t.suffix, t.inputsMade)
	t.input.fill(p.signal(t.env.Stream("input" + name)).piece)
	t.judge = p.newJudge(&t.input, t.env.Stream("probes"+name))
	t.inputsMade++
}

func (t *trial) reset() {
	// Each checked call on a reused plan gets a new input, so that a stale result shows.
	if t.used && !t.env.Timed {
		t.makeInput()
	}
	t.used = true
	for slot := range t.in {
		if t.isCopy {
			bench.Copy(t.in[slot], t.input.data)
		}
		if !t.inPlace && !t.dense() {
			bench.Poison(t.out[slot]) // The harness poisons only the elements, not the gaps.
		}
	}
}

func (t *trial) verify(iterations int) error {
	return arrays.VerifySlots(min(iterations, len(t.out)), t.verifySlot)
}

func (t *trial) verifySlot(slot int) error {
	if t.isCopy && !t.overwrites() && !bytes.Equal(t.in[slot], t.input.data) {
		return bench.Wrongf("inputs unchanged", "the call changed the input%s", t.suffix)
	}
	out := t.out[slot]
	if err := t.judge(t.output.over(out)); err != nil {
		return err
	}
	switch {
	case t.dense():
		return nil
	case t.inPlace:
		return gapsIntact(out, &t.input, &t.output)
	}
	return gapsIntact(out, &t.output)
}

// outputOf describes to the harness the array that a call leaves its result in.
func (p *problem) outputOf(result *array) bench.Output {
	if p.inPlace {
		return bench.Updated(result.data)
	}
	output := bench.Output{Memory: result.data, Width: p.realType().Size()}
	if !p.dense() {
		output.Runs = result.runs
	}
	return output
}
