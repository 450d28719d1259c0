package collective

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/device"
)

// A reduction is one rank's part of a call.
type reduction struct {
	params
	env     *bench.Env
	layout  *layout
	handles *handles // nil for NCCL
	memory  device.Memory
	// rank, size and rootRank count within the communicator of the call.
	rank, size, rootRank int

	share share
	// resultAt is the element of its buffer at which the share starts. In place, NCCL's
	// reduce-scatter leaves it where its operands were.
	resultAt int
	counts   []int // of MPI_Reduce_scatter, in elements of the datatype; nil for its block form

	oracle *oracle
	turn   int // which of the case's sets of operands the buffers hold

	in   *vector // sendbuf, or nil for MPI_IN_PLACE
	sent []byte  // a copy of in, if that is not frozen
	// outs are the buffers of the result. If the call reads operands from them,
	// initial holds those operands, and each iteration needs a buffer of its own.
	outs    []*vector
	initial *vector
}

func prepare(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	p := parse(c)
	if env.Timed && (p.pending > 1 || p.freeHandles) {
		return nil, &bench.Unfit{Reason: "pending and handles are for hpcbench check"}
	}
	l := newLayout(&p)
	h, err := newHandles(env, &p, l)
	if err != nil {
		return nil, err
	}
	r := newReduction(env, p, l, h.comm.Rank(), h.comm.Size())
	r.handles = h
	r.memory = device.MemoryOf(env, c)
	if !env.Timed {
		trial := newBatch(r).trial()
		return trial, r.memory.Attach(trial)
	}
	r.allocate()
	kernel, err := r.replay()
	if err != nil {
		return nil, err
	}
	trial := r.timedTrial(kernel)
	return trial, r.memory.Attach(trial)
}

func newReduction(env *bench.Env, p params, l *layout, rank, size int) *reduction {
	r := &reduction{params: p, env: env, layout: l, rank: rank, size: size, rootRank: p.root % size}
	r.findShare()
	return r
}

// findShare works out which result is this rank's.
func (r *reduction) findShare() {
	r.share = share{count: r.n, operands: r.size}
	switch r.call {
	case reduce:
		if r.rank != r.rootRank {
			r.share.operands = 0
		}
	case scan:
		r.share.operands = r.rank + 1
	case exscan:
		r.share.operands = r.rank
	case reduceLocal:
		r.share.operands = 2
	case reduceScatter:
		r.divide()
	}
}

// divide gives each rank its part of the result of reduce-scatter.
func (r *reduction) divide() {
	bundles := r.n / r.bundle
	if r.parts == blockParts && bundles%r.size == 0 {
		r.share.count = r.n / r.size
		r.share.first = r.rank * r.share.count
		return
	}
	random := r.env.Stream("parts").Rand()
	cuts := make([]int, r.size+1)
	cuts[r.size] = bundles
	for i := 1; i < r.size; i++ {
		cuts[i] = bundles * i / r.size
		if r.parts == raggedParts {
			// A third of the cuts fall beyond the ends, which makes some parts empty.
			anywhere := random.IntN(bundles+bundles/2+1) - bundles/4
			cuts[i] = min(max(anywhere, 0), bundles)
		}
	}
	slices.Sort(cuts)
	r.counts = make([]int, r.size)
	for i := range r.counts {
		r.counts[i] = cuts[i+1] - cuts[i]
	}
	r.share.first = cuts[r.rank] * r.bundle
	r.share.count = r.counts[r.rank] * r.bundle
}

// callBlocking makes the call, and waits for its end.
func (r *reduction) callBlocking(c *mpi.Comm, out *vector) error {
	send, recv := r.arguments(out)
	op := r.handles.op
	switch r.call {
	case allreduce:
		return c.Allreduce(send, recv, op)
	case reduce:
		return c.Reduce(send, recv, op, r.rootRank)
	case scan:
		return c.Scan(send, recv, op)
	case exscan:
		return c.Exscan(send, recv, op)
	case reduceLocal:
		return c.ReduceLocal(send, recv, op)
	}
	if r.counts == nil {
		return c.ReduceScatterBlock(send, recv, op)
	}
	return c.ReduceScatter(send, recv, r.counts, op)
}

// start begins the nonblocking form of the call.
func (r *reduction) start(c *mpi.Comm, out *vector) (*mpi.Request, error) {
	send, recv := r.arguments(out)
	op := r.handles.op
	switch r.call {
	case allreduce:
		return c.Iallreduce(send, recv, op)
	case reduce:
		return c.Ireduce(send, recv, op, r.rootRank)
	case scan:
		return c.Iscan(send, recv, op)
	case exscan:
		return c.Iexscan(send, recv, op)
	}
	if r.counts == nil {
		return c.IreduceScatterBlock(send, recv, op)
	}
	return c.IreduceScatter(send, recv, r.counts, op)
}

// iteration makes the call in the case's mode, up to its end.
func (r *reduction) iteration(c *mpi.Comm, out *vector) error {
	if !r.nonblocking {
		return r.callBlocking(c, out)
	}
	request, err := r.start(c, out)
	if err != nil {
		return err
	}
	_, err = request.Wait()
	return err
}

// replay returns the kernel that replays MPI's call from C.
func (r *reduction) replay() (bench.Kernel, error) {
	var iterations [][]native.Call
	for _, out := range r.outs {
		recording, err := r.handles.comm.Record(func(c *mpi.Comm) error { return r.iteration(c, out) })
		if err != nil {
			return bench.Kernel{}, err
		}
		iterations = append(iterations, recording)
	}
	return bench.Kernel{Run: native.NewLoop(iterations...).Run}, nil
}

// timedTrial returns the trial of a kernel that makes the call on each buffer of the result in turn.
func (r *reduction) timedTrial(kernel bench.Kernel) *bench.Trial {
	trial := &bench.Trial{
		Kernel:  kernel,
		Outputs: r.outputs(),
		Reset:   r.reset,
		Verify:  r.verify,
		Even:    (r.call == allreduce && r.hasAllRanks()) || r.call == reduceLocal,
	}
	if r.overwritesInput() {
		trial.Slots = len(r.outs)
	}
	return trial
}

// verify first does all that needs the other ranks, since they wait for this rank
// whatever its own buffers hold.
func (r *reduction) verify(iterations int) error {
	outs := r.outs[:min(iterations, len(r.outs))]
	want, err := r.oracle.expect(r.comm.groupWithin(r.env.Group), r.call, r.share)
	if err != nil {
		return err
	}
	var identical error
	if r.mustRoundAlike() {
		identical = r.oracle.verifyIdentical(r.env.Group, outs)
	}
	own := array.VerifySlots(len(outs), func(slot int) error { return r.verifyResult(outs[slot], want) })
	return cmp.Or(own, identical)
}

func (r *reduction) verifyResult(out *vector, want []partial) error {
	if r.sent != nil && !slices.Equal(r.in.memory, r.sent) {
		return bench.Wrongf("inputs unchanged", "sendbuf is an input, and the call changed it")
	}
	if r.share.operands == 0 {
		return r.verifyNoResult(out)
	}
	err := r.oracle.judge(out.from(r.resultAt), r.share, want)
	// The padding of a predefined pair is C's, which any assignment may write.
	if err == nil && r.isUserDefined() {
		err = out.verifyGaps()
	}
	if wrong, ok := errors.AsType[*bench.Wrong](err); ok && r.handles != nil {
		wrong.Detail += fmt.Sprintf("\ndatatype: %s", r.handles.typ)
	}
	return err
}

// mustRoundAlike reports whether the result is rounded, and yet must be the same on every rank.
func (r *reduction) mustRoundAlike() bool {
	return r.call == allreduce && !r.isUserDefined() && r.hasAllRanks() && r.op.tolerance(r.layout.format, r.size) > 0
}

// verifyNoResult judges a rank that gets no result. The only such rank that works in
// place is rank 0 of MPI_Exscan, whose input is the reduction of one rank.
func (r *reduction) verifyNoResult(out *vector) error {
	input := share{count: r.n, operands: 1}
	if r.passesInPlace() && r.oracle.judge(out, input, r.oracle.alone(input)) != nil {
		return bench.Wrongf("MPI_Exscan in place leaves rank 0's buffer", "rank 0's buffer no longer holds its input")
	}
	return nil
}
