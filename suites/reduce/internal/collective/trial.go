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
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// A reduction is one rank's part of a case.
type reduction struct {
	env    *bench.Env
	c      bench.Case
	call   string
	layout *layout
	comm   *mpi.Comm
	typ    *mpi.Datatype
	op     *mpi.Op
	root   int
	counts []int // of reducescatter, for each rank, in elements of typ
	// frees release comm, typ and op. Each acts only once.
	frees []func() error

	oracle *oracle
	turn   int // which of the case's sets of operands the buffers hold

	// The rank's result is count elements, from index first, of the reduction of
	// ranks 0 to operands-1. It has none if operands is 0.
	first, count, operands int

	in   *vector
	sent []byte // a copy of in, if that is not frozen
	// outs are the buffers of the result. If there is an initial, the call reads
	// that from them, and each iteration needs one of its own.
	outs    []*vector
	initial *vector
}

func prepare(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	if env.Timed && (c.Int("pending") > 1 || c.Get("handles") == "freed") {
		return nil, &bench.Unfit{Reason: "pending and handles are for hpcbench check"}
	}
	r := &reduction{env: env, c: c, call: c.Get("call"), layout: layoutOf(c)}
	if err := r.join(); err != nil {
		return nil, err
	}
	if err := r.define(); err != nil {
		return nil, err
	}
	r.divide()
	if !env.Timed {
		calls := newBatch(r)
		return &bench.Trial{Kernel: bench.Kernel{Run: calls.run}, Outputs: calls.outputs(), Reset: calls.reset, Verify: calls.verify}, nil
	}
	r.allocate()
	kernel, err := r.record()
	trial := &bench.Trial{Kernel: impl.Together(env, kernel), Outputs: r.outputs(), Reset: r.reset, Verify: r.verify}
	trial.Even = r.call == "allreduce" && hasAllRanks(c) || r.call == "local"
	if c.Get("place") == "in" || r.call == "local" {
		trial.Slots = len(r.outs)
	}
	return trial, err
}

// divide works out which result is this rank's.
func (r *reduction) divide() {
	n, rank, ranks := r.c.Int("n"), r.comm.Rank(), r.comm.Size()
	r.count, r.operands = n, ranks
	switch r.call {
	case "reduce":
		if rank != r.root {
			r.operands = 0
		}
	case "scan":
		r.operands = rank + 1
	case "exscan":
		r.operands = rank
	case "local":
		r.operands = 2
	case "reducescatter":
		bundle := r.layout.bundle
		n /= bundle
		cuts, random := make([]int, ranks+1), r.env.Stream("parts").Rand()
		for i := range cuts {
			if cuts[i] = n * i / ranks; r.c.Get("parts") == "ragged" && i > 0 && i < ranks {
				cuts[i] = min(max(random.IntN(n+n/2+1)-n/4, 0), n) // some parts are empty
			}
		}
		slices.Sort(cuts)
		for i := range ranks {
			r.counts = append(r.counts, cuts[i+1]-cuts[i])
		}
		r.first, r.count = cuts[rank]*bundle, r.counts[rank]*bundle
	}
}

// start makes the call. The request is nil if it is a blocking one.
func (r *reduction) start(c *mpi.Comm, out *vector, nonblocking bool) (*mpi.Request, error) {
	send, recv := r.arguments(out)
	call := r.call
	if r.c.Get("parts") == "block" && call == "reducescatter" && r.c.Int("n")/r.layout.bundle%c.Size() == 0 {
		call = "block"
	}
	if nonblocking {
		call = "i" + call
	}
	switch call {
	case "allreduce":
		return nil, c.Allreduce(send, recv, r.op)
	case "reduce":
		return nil, c.Reduce(send, recv, r.op, r.root)
	case "reducescatter":
		return nil, c.ReduceScatter(send, recv, r.counts, r.op)
	case "block":
		return nil, c.ReduceScatterBlock(send, recv, r.op)
	case "scan":
		return nil, c.Scan(send, recv, r.op)
	case "exscan":
		return nil, c.Exscan(send, recv, r.op)
	case "iallreduce":
		return c.Iallreduce(send, recv, r.op)
	case "ireduce":
		return c.Ireduce(send, recv, r.op, r.root)
	case "ireducescatter":
		return c.IreduceScatter(send, recv, r.counts, r.op)
	case "iblock":
		return c.IreduceScatterBlock(send, recv, r.op)
	case "iscan":
		return c.Iscan(send, recv, r.op)
	case "iexscan":
		return c.Iexscan(send, recv, r.op)
	default:
		return nil, c.ReduceLocal(send, recv, r.op)
	}
}

// record returns the kernel that replays the call from C.
func (r *reduction) record() (bench.Kernel, error) {
	iterations := make([][]native.Call, len(r.outs))
	for i, out := range r.outs {
		var err error
		if iterations[i], err = r.comm.Record(func(c *mpi.Comm) error {
			request, err := r.start(c, out, r.c.Get("mode") == "nonblocking")
			if request != nil {
				_, err = request.Wait()
			}
			return err
		}); err != nil {
			return bench.Kernel{}, err
		}
	}
	return bench.Kernel{Run: native.NewLoop(iterations...).Run}, nil
}

func (r *reduction) verify(iterations int) error {
	return array.VerifySlots(min(iterations, len(r.outs)), func(slot int) error { return r.verifyResult(r.outs[slot]) })
}

func (r *reduction) verifyResult(out *vector) error {
	userDefined := isUserDefined(r.c)
	var same error
	if r.call == "allreduce" && !userDefined && hasAllRanks(r.c) && r.oracle.op.tolerance(out.element, r.operands) > 0 {
		same = identical(r.env.Group, out)
	}
	if r.sent != nil && !slices.Equal(r.in.memory, r.sent) {
		return bench.Wrongf("inputs unchanged", "sendbuf is an input, and the call changed it")
	}
	if r.operands == 0 {
		if r.inPlace() && r.oracle.judge(out, 0, out.n, 1, userDefined) != nil {
			return bench.Wrongf("MPI_Exscan in place leaves rank 0's buffer", "rank 0's buffer no longer holds its input")
		}
		return nil
	}
	err := r.oracle.judge(out, r.first, r.count, r.operands, userDefined)
	// The padding of a predefined pair is C's, which any assignment may write.
	if err == nil && userDefined {
		if i := out.damagedGap(); i >= 0 {
			err = bench.Wrongf("gaps untouched", "byte %d of recvbuf is no data, and went from %#x to %#x", i-out.origin, out.gap, out.memory[i])
		}
	}
	if wrong, ok := errors.AsType[*bench.Wrong](err); ok {
		wrong.Detail += fmt.Sprintf("\ndatatype: %s", r.typ)
	}
	return cmp.Or(err, same)
}
