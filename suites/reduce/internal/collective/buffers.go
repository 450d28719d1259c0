package collective

import (
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
)

// inPlace reports whether this rank passes MPI_IN_PLACE.
func (r *reduction) inPlace() bool {
	return r.c.Get("place") == "in" && (r.call != "reduce" || r.comm.Rank() == r.root)
}

// redraws reports whether each repetition has new operands in the same buffers,
// so that a result kept from the last one is wrong.
func (r *reduction) redraws() bool { return !r.env.Timed && r.c.Repeat() > 1 }

func (r *reduction) allocate() {
	l, n, rank, skew := r.layout, r.c.Int("n"), r.comm.Rank(), r.c.Get("skew")
	// Gaps differ between buffers and ranks, so that one that is copied shows.
	inGap, outGap := 0x40|byte(rank%64), 0x80|byte(rank%64)
	length, slots := r.count, 1
	if r.inPlace() {
		length = n
	} else {
		r.in = l.alloc(r.env, "sendbuf", n, inGap, skew == "sendbuf")
	}
	if r.inPlace() || r.call == "local" {
		r.initial = l.alloc(r.env, "the copy of the input", n, outGap, false)
	}
	if r.env.Timed && (r.c.Get("place") == "in" || r.call == "local") {
		const cached, most = 256 << 10, 1024 // bytes, and buffers
		slots = min(max(cached/max(l.bytes(n), 1), 1), most)
	}
	for range slots {
		out := l.alloc(r.env, "recvbuf", length, outGap, skew == "recvbuf")
		if r.operands == 0 { // so that zeros show too, if the call writes them
			fill(out.memory, outGap)
		}
		r.outs = append(r.outs, out)
	}
	r.load()
	for _, v := range []*vector{r.in, r.initial} {
		if v != nil && !r.redraws() {
			bench.Freeze(r.env, v.label, v.memory)
		}
	}
	if r.call == "reduce" && rank != r.root {
		bench.Freeze(r.env, "recvbuf, which only the root's call may use,", r.outs[0].memory)
	}
}

// load sets the inputs to the operands of this turn.
func (r *reduction) load() {
	ranks, sender, holder := r.comm.Size(), r.comm.Rank(), r.comm.Rank()
	if r.call == "local" {
		ranks, sender, holder = 2, 0, 1
	}
	r.oracle = newOracle(r.env, r.c, ranks, r.turn)
	if r.in != nil {
		if r.oracle.load(r.in, sender); r.redraws() {
			r.sent = slices.Clone(r.in.memory)
		}
	}
	if r.initial != nil {
		r.oracle.load(r.initial, holder)
	}
}

// reset restores the operands that the call reads from the buffer of its result.
func (r *reduction) reset() {
	if r.initial == nil {
		return
	}
	for _, out := range r.outs {
		copy(out.memory, r.initial.memory)
	}
}

func (r *reduction) outputs() (outputs []bench.Output) {
	for _, out := range r.outs {
		if r.initial != nil || r.operands == 0 {
			outputs = append(outputs, bench.Updated(out.memory))
		} else {
			outputs = append(outputs, out.written())
		}
	}
	return outputs
}

// arguments returns sendbuf and recvbuf.
func (r *reduction) arguments(out *vector) (send, recv mpi.Buffer) {
	if r.in == nil {
		return mpi.InPlace, out.buffer(r.typ)
	}
	if r.c.Get("unused") == "null" && (r.operands == 0 || r.count == 0) {
		return r.in.buffer(r.typ), mpi.Buffer{}
	}
	return r.in.buffer(r.typ), out.buffer(r.typ)
}
