package vector

import (
	"cmp"
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/device"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// A hostMemory is a value of the axis memory.
type hostMemory string

const (
	pinned   hostMemory = "pinned"
	pageable hostMemory = "pageable"
)

const everyTransfer = "op=upload,download/memory=pinned,pageable"

// transferAdapter needs only the driver, so it runs where there is no toolkit.
var transferAdapter = bench.Adapter{
	Impl: impl.OnGPU("cuda", "the CUDA driver's copies to, from and between GPUs", func(d *cuda.Device) (impl.Loaded[*device.Peers], error) {
		peers := device.NewPeers(d)
		return impl.Loaded[*device.Peers]{Library: peers, Version: "NVIDIA driver " + d.Driver.String(), Path: d.Driver.Path, Close: peers.Close}, nil
	}),
	Axes: []bench.Axis{bench.Option("memory", "whether the host's array is page-locked", pinned, pageable).AsNeutral(), shiftAxis},
	Cases: bench.Cases{
		Timed: func(p bench.Preset, _ *bench.Implementation, m bench.Machine) []bench.Sweep {
			return append([]bench.Sweep{bench.Sweepf("%s/type=u32/n=%s", everyTransfer, bench.Pick(p, "1M", "1K,32M", "1..256M"))},
				peerCopies(m, "type=u32/n="+bench.Pick(p, "1M", "16M", "1,1K,1M,16M,256M"))...)
		},
		Checked: func(p bench.Preset, _ *bench.Implementation, m bench.Machine, _ *rand.Rand) []bench.Sweep {
			// The driver changes its method with the size, and stages pageable memory in pieces.
			return append([]bench.Sweep{
				bench.Sweepf("%s/type=u32,f64/n=0,1,3,1000/align=line,element,fence/repeat=2", everyTransfer),
				bench.Sweepf("%s/type=u32/n=%s", everyTransfer, array.Around(10, bench.Pick(p, 15, 23, 30))),
			}, peerCopies(m, "type=u32/align=line,element/repeat=2/n=1,"+bench.Pick(p, "1000", "1000,4194305", "1000,4194305,268435457"))...)
		},
	},
	Supports: func(c bench.Case) error {
		op := parse(c).op
		unused := array.Only(c, shiftAxis.Name, shiftAxis.Default)
		if op == opPeerCopy {
			unused = array.Only(c, "memory", string(pinned))
		}
		return cmp.Or(array.CheckChoice("op", op, transfers...), array.Only(c, "copies", "off"), unused)
	},
	BetweenDevices: func(c bench.Case) bool { return parse(c).op == opPeerCopy },
	Prepare:        array.PerKey(transfer[int32], transfer[uint32], transfer[int64], transfer[uint64], transfer[float32], transfer[float64]),
	Reproduce:      reproduceTransfer,
}

func transfer[T array.Key](env *bench.Env, c bench.Case) (*bench.Trial, error) {
	p := newProblem[T](env, c)
	if p.op == opPeerCopy {
		return peerCopy(env, c, p)
	}
	d := device.Of(env)
	x := p.slots[0]
	// The host's side of the transfer is one of the trial's arrays, or a pinned copy of it.
	trialArray := cast.Bytes(x.Out)
	if p.op == opUpload {
		trialArray = cast.Bytes(x.In)
	}
	host := trialArray
	if p.hostMemory == pinned {
		memory, err := d.AllocPinned(max(len(trialArray), 1))
		if err != nil {
			return nil, device.Fit(err)
		}
		env.Defer(func() error { return d.FreePinned(memory) })
		host = memory[:len(trialArray)]
	}
	mode := cuda.Mode{Blocking: p.hostMemory == pageable, Cold: true}
	kernel, err := device.Kernel(env, c, mode, 1, func(m *device.Mirror, _ int) ([]native.Call, error) {
		if p.op == opUpload {
			return []native.Call{d.Upload(device.Out(m, "out", x.Out), host)}, nil
		}
		return []native.Call{d.Download(host, device.In(m, "in", x.In))}, nil
	})
	if p.hostMemory == pinned {
		kernel = withPinnedCopy(kernel, host, trialArray)
	}
	return p.trial(kernel), err
}

// withPinnedCopy returns the kernel that keeps a pinned array in step with the trial's
// own array, as it does with the copies on the device.
func withPinnedCopy(kernel bench.Kernel, pinnedArray, trialArray []byte) bench.Kernel {
	copying := kernel
	copying.Load = func() error {
		bench.Copy(pinnedArray, trialArray)
		return kernel.Load()
	}
	copying.Store = func() error {
		bench.Copy(trialArray, pinnedArray)
		return kernel.Store()
	}
	copying.Fetch = nil
	return copying
}
