package transfer

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/internal/native/nccl"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/device"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// ncclAdapter runs NCCL's calls on the buffers that MPI's have, and so under their verification.
var ncclAdapter = bench.Adapter{
	Impl:     impl.NCCL,
	Cases:    bench.Cases{Timed: timedOnNCCL, Checked: checkedOnNCCL},
	Supports: ncclSupports,
	BusBytes: busBytes,
	Prepare:  prepareNCCL,
}

// ncclAxes are those that a case of NCCL may have away from their defaults.
var ncclAxes = []string{"call", "n", "root", "place", "align", "repeat", "ranks", "nodes"}

func ncclSupports(c bench.Case) error {
	for _, axis := range c.Axes() {
		if c.Get(axis.Name) != axis.Default && !slices.Contains(ncclAxes, axis.Name) {
			return fmt.Errorf("nccl takes only %s=%s", axis.Name, axis.Default)
		}
	}
	if p := parse(c); p.inPlace && p.call != allgather {
		return errors.New("of NCCL's calls, only allgather has place=in")
	}
	return array.Only(c, "call", bench.Names(pingpong, stream, bistream, bcast, allgather, alltoall)...)
}

// busBytes follows nccl-tests. For a collective that is the suite's own work, the bytes of
// a rank's peers. For messages it is those of one pair.
func busBytes(c bench.Case) float64 {
	p := parse(c)
	if p.call.family() == pairFamily {
		return float64(p.n)
	}
	return p.work().Amount
}

// An ncclMember records a rank's calls.
type ncclMember struct {
	*member
	comm   *nccl.Comm
	mirror *device.Mirror
}

func prepareNCCL(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	comm, err := impl.NCCLComm(env)
	if err != nil {
		return nil, err
	}
	m := &member{params: parse(c), env: env, rank: env.Group.Rank(), data: env.Stream("data")}
	for s := range shapes {
		m.types[s] = newElementType(m.shape(layoutShape), nil)
	}
	kernel, err := device.Kernel(env, c, impl.NCCLMode, 1, func(mirror *device.Mirror, _ int) ([]native.Call, error) {
		n := ncclMember{member: m, comm: comm, mirror: mirror}
		if m.call.family() == pairFamily {
			return n.messages(), nil
		}
		return n.collective(), nil
	})
	timed := 1
	if m.call.family() == pairFamily {
		timed = (&pair{member: m}).messages()
	}
	trial := m.trial(kernel.Run, timed)
	kernel.Run = trial.Run
	trial.Kernel = kernel
	return trial, err
}

// address returns that of a block on the device.
func (n ncclMember) address(b *buffer, block int) cuda.Ptr {
	return device.Alike(n.mirror, b.name, b.memory, b.isInput()) + cuda.Ptr(b.blocks[block].origin)
}

func (n ncclMember) collective() []native.Call {
	_, _ = collective{member: n.member, root: n.root}.operation() // This makes the buffers, the input first. Only alltoallw can fail.
	in := n.buffers[0]
	out := n.buffers[len(n.buffers)-1]
	switch {
	case n.call == bcast:
		return []native.Call{n.comm.Broadcast(n.address(out, 0), n.n, n.root)}
	case n.call == allgather && n.inPlace:
		return []native.Call{n.comm.AllGather(n.address(out, n.rank), n.address(out, 0), n.n)}
	case n.call == allgather:
		return []native.Call{n.comm.AllGather(n.address(in, 0), n.address(out, 0), n.n)}
	}
	// This is the all-to-all of NCCL's manual, which every release can do.
	var calls []native.Call
	for peer := range n.ranks {
		calls = append(calls, n.comm.Send(n.address(in, peer), n.n, peer), n.comm.Recv(n.address(out, peer), n.n, peer))
	}
	return nccl.Group(calls...)
}

func (n ncclMember) messages() []native.Call {
	other, paired := n.partner(n.rank)
	if !paired {
		return nil
	}
	p := &pair{member: n.member, other: other}
	count := window
	if n.call == pingpong {
		count = 1
	}
	var sends, receives []native.Call
	if n.call != stream || p.leads() {
		sends = n.eachBlock(p.newSendBuffer(count), other, n.comm.Send)
	}
	if n.call != stream || !p.leads() {
		receives = n.eachBlock(p.newReceiveBuffer(count), other, n.comm.Recv)
	}
	if n.call == pingpong && p.leads() {
		return slices.Concat(sends, receives)
	}
	if n.call == pingpong {
		return slices.Concat(receives, sends)
	}
	acknowledge := n.comm.Send
	if p.leads() {
		acknowledge = n.comm.Recv
	}
	// NCCL may drop an empty message, so the acknowledgement has a byte.
	return append(nccl.Group(slices.Concat(sends, receives)...), acknowledge(n.mirror.Scratch("the acknowledgement", 1), 1, other))
}

// eachBlock returns a send or a receive for each block of a buffer.
func (n ncclMember) eachBlock(b *buffer, peer int, move func(block cuda.Ptr, bytes, peer int) native.Call) []native.Call {
	calls := make([]native.Call, len(b.blocks))
	for i := range calls {
		calls[i] = move(n.address(b, i), n.n, peer)
	}
	return calls
}

func timedOnNCCL(p bench.Preset, _ *bench.Implementation, m bench.Machine) []bench.Sweep {
	var l list
	for _, placement := range m.GPUPlacements() {
		each := shareOf(bench.Pick(p, 4<<20, 128<<20, 1<<30), 1<<30, placement)
		l.add("call=allgather,alltoall/n=%s/%s", cmp.Or(bench.Pick(p, "", "", sizesUpTo(each)), fmt.Sprint("8,", each)), placement)
		l.add("call=pingpong/n=8/%s", placement)
		if p != bench.Quick {
			l.add("call=bcast,pingpong/n=%s/%s", bench.Pick(p, "", "64M", sizesUpTo(512<<20)), placement)
			l.add("call=stream,bistream/n=1M/%s", placement)
		}
	}
	return l
}

func checkedOnNCCL(p bench.Preset, _ *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	var l list
	for _, placement := range m.GPUPlacements() {
		l.add("call=pingpong,stream,bistream,bcast,allgather,alltoall/n=1,1001/place=out,in/root=0,%d/repeat=2/%s", placement.Ranks-1, placement)
		for range bench.Pick(p, 0, 40, 1000) {
			chosen := bench.OneOf(r, pingpong, stream, bistream, bcast, allgather, alltoall)
			sent, received := params{call: chosen, ranks: placement.Ranks, pending: 1}.blocks()
			n := r.IntN(1<<r.IntN(bench.Pick(p, 0, 26, 29))/max(sent, received) + 1)
			l.add("call=%s/n=%d/align=%s/%s", chosen, n, bench.OneOf(r, bench.AlignLine, bench.AlignElement), placement)
		}
	}
	return l
}
