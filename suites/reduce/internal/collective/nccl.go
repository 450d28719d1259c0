package collective

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/internal/native/nccl"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/device"
	"github.com/hpcbench/hpcbench/suites/internal/element"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// NCCLAdapter runs NCCL's reductions, on the operands and under the oracle of MPI's.
var NCCLAdapter = bench.Adapter{
	Impl:     impl.NCCL,
	Axes:     []bench.Axis{placeToggle.axis(), rootAxis},
	Cases:    bench.Cases{Timed: timedOnNCCL, Checked: checkedOnNCCL},
	Supports: ncclSupports,
	BusBytes: busBytes,
	Prepare:  prepareNCCL,
}

// These are the types and the operator that NCCL has and MPI lacks.
var (
	halves  = []*basic{{name: "f16", group: reals, number: element.Float16}, {name: "bf16", group: reals, number: element.BFloat16}}
	average = &operator{name: "avg", predefined: mpi.Sum, groups: cIntegers | reals, averages: true, family: sums, combine: add}
)

// The lists of NCCL's types and operators, as a sweep spells them.
const (
	ncclTypes = "i8,u8,i32,u32,i64,u64,f16,bf16,f32,f64"
	ncclOps   = "sum,prod,min,max,avg"
)

func ncclSupports(c bench.Case) error {
	err := cmp.Or(
		array.Only(c, "call", bench.Names(allreduce, reduce, reduceScatter)...),
		array.Only(c, "op", strings.Split(ncclOps, ",")...),
		array.Only(c, "type", strings.Split(ncclTypes, ",")...),
		array.Only(c, "example", "none"),
		array.Only(c, "copies", "off"))
	if err != nil {
		return err
	}
	p := parse(c)
	rounds := p.typ.group == reals && p.op.family != selections
	switch most := 1 << max(p.typ.number.Digits()-2, 0); {
	case p.call == reduceScatter && p.n%p.ranks != 0:
		return errors.New("NCCL gives each rank an equal part, so ranks must divide n")
	case rounds && p.ranks > most:
		return fmt.Errorf("on over %d ranks, rounding to %s could hide any fault", most, p.typ.name)
	}
	return p.checkCall()
}

// busBytes follows nccl-tests, for a call in which each rank has an input of n elements.
func busBytes(c bench.Case) float64 {
	p := parse(c)
	others := float64(p.ranks-1) / float64(p.ranks)
	switch p.call {
	case allreduce:
		return 2 * others * Bytes(c)
	case reduceScatter:
		return others * Bytes(c)
	}
	return Bytes(c)
}

func prepareNCCL(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	comm, err := impl.NCCLComm(env)
	if err != nil {
		return nil, err
	}
	p := parse(c)
	r := newReduction(env, p, newLayout(&p), env.Group.Rank(), env.Group.Size())
	if r.call == reduceScatter && r.inPlace {
		r.resultAt = r.share.first
	}
	var trial *bench.Trial
	if env.Timed {
		r.allocate()
		trial = r.timedTrial(bench.Kernel{})
	} else {
		b := newBatch(r)
		r = b.calls[0]
		trial = b.trial()
	}
	trial.Even = false // A rank's time on its stream is that of the slowest.
	trial.Kernel, err = device.Kernel(env, c, impl.NCCLMode, len(r.outs), func(m *device.Mirror, slot int) ([]native.Call, error) {
		return []native.Call{r.recordNCCL(comm, m, r.outs[slot])}, nil
	})
	return trial, err
}

func (r *reduction) recordNCCL(comm *nccl.Comm, m *device.Mirror, out *vector) native.Call {
	to := device.Alike(m, out.label, out.memory, false)
	from := to
	if r.in != nil {
		from = device.Alike(m, r.in.label, r.in.memory, true)
	}
	typ := nccl.Types[r.typ.name]
	op := nccl.Ops[r.op.name]
	switch r.call {
	case allreduce:
		return comm.AllReduce(from, to, r.n, typ, op)
	case reduce:
		return comm.Reduce(from, to, r.n, typ, op, r.rootRank)
	}
	return comm.ReduceScatter(from, to+cuda.Ptr(r.resultAt*out.extent), r.share.count, typ, op)
}

func timedOnNCCL(p bench.Preset, _ *bench.Implementation, m bench.Machine) (sweeps []bench.Sweep) {
	for _, place := range m.GPUPlacements() {
		cases := []string{"call=allreduce/op=sum/type=f32/n=" + bench.Pick(p, "2,1M", "2,256K,64M", "2..256M")}
		// This n is about 16M, and a multiple of the ranks.
		n := 16 << 20 / place.Ranks * place.Ranks
		if p != bench.Quick {
			cases = append(cases, fmt.Sprintf("call=reduce,reducescatter/op=sum/type=f32/n=%d", n), "call=allreduce/op=sum/type=bf16/n=64M")
		}
		if p == bench.Full {
			cases = append(cases, "call=allreduce/op="+ncclOps+"/type="+ncclTypes+"/n=1M", "call=allreduce/op=sum/type=f32/n=2,256K,64M/place=in")
		}
		sweeps = append(sweeps, onPlacement(place, cases...)...)
	}
	return sweeps
}

// checkedOnNCCL has sizes from a few bytes to many megabytes, since NCCL chooses its
// algorithm, its protocol and its channels by the size.
func checkedOnNCCL(p bench.Preset, _ *bench.Implementation, m bench.Machine, r *rand.Rand) (sweeps []bench.Sweep) {
	const calls = "call=allreduce,reduce,reducescatter"
	for _, place := range m.GPUPlacements() {
		ranks := place.Ranks
		cases := []string{
			fmt.Sprintf("call=allreduce/op=%s/type=%s/n=257/dist=extremes", ncclOps, ncclTypes),
			fmt.Sprintf("%s/op=sum/type=u32,f32/n=0,%d,%d/place=out,in/root=0,%d/repeat=2", calls, ranks, 1001*ranks, ranks-1),
		}
		for range bench.Pick(p, 0, 60, 1500) {
			each := 1 + r.IntN(max(1<<r.IntN(bench.Pick(p, 0, 23, 26))/ranks, 1))
			cases = append(cases, fmt.Sprintf("call=%s/op=%s/type=%s/n=%d/dist=%s/place=%s/align=%s",
				bench.OneOf(r, allreduce, reduce, reduceScatter), bench.OneOf(r, strings.Split(ncclOps, ",")...), bench.OneOf(r, strings.Split(ncclTypes, ",")...),
				each*ranks, bench.OneOf(r, distUniform, distExtremes), bench.OneOf(r, "out", "in"), bench.OneOf(r, bench.AlignLine, bench.AlignElement)))
		}
		sweeps = append(sweeps, onPlacement(place, cases...)...)
	}
	return sweeps
}
