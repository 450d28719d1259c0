package collective

import (
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
)

// passesInPlace reports whether this rank passes MPI_IN_PLACE.
func (r *reduction) passesInPlace() bool {
	return r.inPlace && (r.call != reduce || r.rank == r.rootRank)
}

// redraws reports whether each repetition has new operands in the same buffers,
// so that a result kept from the last repetition is wrong.
func (r *reduction) redraws() bool { return !r.env.Timed && r.repeat > 1 }

// slots returns how many buffers of the result there are. A timed call that
// overwrites its input gets as many as stay in a cache.
func (r *reduction) slots() int {
	const (
		cachedBytes = 256 << 10
		maxSlots    = 1024
	)
	if !r.env.Timed || !r.overwritesInput() {
		return 1
	}
	slots := min(max(cachedBytes/max(r.layout.bytes(r.n), 1), 1), maxSlots)
	if r.onDevice {
		return min(slots, mostDeviceSlots)
	}
	return slots
}

// allocate makes the buffers, fills the inputs, and freezes what must not change.
func (r *reduction) allocate() {
	// Gaps differ between buffers and between ranks, so that a gap that is copied shows.
	inGap := 0x40 | byte(r.rank%64)
	outGap := 0x80 | byte(r.rank%64)
	outLength := r.n
	if !r.passesInPlace() {
		r.in = r.layout.newVector(r.env, "sendbuf", r.n, inGap, r.skew == skewSend)
		r.in.passed = r.memory.Input(r.in.label, r.in.memory)
		outLength = r.share.count
	}
	if r.passesInPlace() || r.call == reduceLocal {
		r.initial = r.layout.newVector(r.env, "the copy of the input", r.n, outGap, false)
	}
	for range r.slots() {
		out := r.layout.newVector(r.env, "recvbuf", outLength, outGap, r.skew == skewRecv)
		if r.share.operands == 0 {
			fill(out.memory, outGap) // If the call writes zeros here, they then show.
		}
		out.passed = r.memory.Output(out.label, out.memory)
		r.outs = append(r.outs, out)
	}
	r.load()
	for _, input := range []*vector{r.in, r.initial} {
		if input != nil && !r.redraws() {
			bench.Freeze(r.env, input.label, input.memory)
		}
	}
	if r.call == reduce && r.rank != r.rootRank {
		bench.Freeze(r.env, "recvbuf, which only the root's call may use,", r.outs[0].memory)
	}
}

// load sets the inputs to the operands of this turn.
func (r *reduction) load() {
	switch {
	case r.call == reduceLocal: // Its two buffers stand for two ranks.
		r.oracle = newOracle(r.env, &r.params, 2, r.turn)
		r.oracle.load(r.in, 0)
		r.oracle.load(r.initial, 1)
	case r.passesInPlace():
		r.oracle = newOracle(r.env, &r.params, r.size, r.turn)
		r.oracle.load(r.initial, r.rank)
	default:
		r.oracle = newOracle(r.env, &r.params, r.size, r.turn)
		r.oracle.load(r.in, r.rank)
	}
	if r.in != nil && r.redraws() {
		r.sent = slices.Clone(r.in.memory)
	}
}

// reset restores the operands that the call reads from the buffer of its result.
func (r *reduction) reset() {
	if r.initial == nil {
		return
	}
	for _, out := range r.outs {
		bench.Copy(out.memory, r.initial.memory)
	}
}

func (r *reduction) outputs() (outputs []bench.Output) {
	for _, out := range r.outs {
		if r.initial != nil || r.share.operands == 0 {
			outputs = append(outputs, bench.Updated(out.memory))
		} else {
			outputs = append(outputs, out.written())
		}
	}
	return outputs
}

// arguments returns sendbuf and recvbuf.
func (r *reduction) arguments(out *vector) (send, recv mpi.Buffer) {
	typ := r.handles.typ
	switch {
	case r.in == nil:
		return mpi.InPlace, out.buffer(typ)
	case r.nullRecv && (r.share.operands == 0 || r.share.count == 0):
		return r.in.buffer(typ), mpi.Buffer{}
	default:
		return r.in.buffer(typ), out.buffer(typ)
	}
}
