package vector

import (
	"errors"
	"fmt"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/device"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// A copy names its peer by a shift, not by a number. So the same case on each GPU, with each
// shift, covers every ordered pair, and on all at once it gives each GPU one sender.
var shiftAxis = bench.Count("shift", "op=peercopy goes to the GPU that comes this many places later, counting round", 1).Or("1").AsNeutral()

// peerCopies returns a sweep of the copies to each other GPU of a machine, if it has one.
func peerCopies(m bench.Machine, sweep string) (sweeps []bench.Sweep) {
	for shift := 1; shift < m.GPUs; shift++ {
		sweeps = append(sweeps, bench.Sweepf("op=%s/%s/shift=%d", opPeerCopy, sweep, shift))
	}
	return sweeps
}

func peerCopy[T array.Key](env *bench.Env, c bench.Case, p *problem[T]) (*bench.Trial, error) {
	d := device.Of(env)
	peer, err := impl.LibraryOf[*device.Peers](env).Later(c.Int(shiftAxis.Name))
	if err != nil {
		return nil, err
	}
	x := p.slots[0]
	out, err := device.OutOnPeer(env, c, peer, "out", x.Out)
	if err != nil {
		return nil, err
	}
	kernel, err := device.Kernel(env, c, cuda.Mode{Cold: true}, 1, func(m *device.Mirror, _ int) ([]native.Call, error) {
		return []native.Call{cuda.CopyToPeer(peer, out.Address, d, device.In(m, "in", x.In), len(cast.Bytes(x.In)))}, nil
	})
	if err != nil {
		return nil, err
	}
	trial := p.trial(out.Around(kernel))
	verify := trial.Verify
	trial.Verify = func(n int) error {
		err := verify(n)
		if wrong, ok := errors.AsType[*bench.Wrong](err); ok {
			wrong.Detail += fmt.Sprintf("\nin a copy from GPU %d to GPU %d", d.Ordinal, peer.Ordinal)
		}
		return err
	}
	return trial, nil
}
