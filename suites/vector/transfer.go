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

// transfers copy from the host to a GPU, and back.
var transfers = []operation{{"upload", reads | writes | crosses}, {"download", reads | writes | crosses}}

const everyTransfer = "op=upload,download/memory=pinned,pageable"

// transferAdapter needs only the driver, so it runs where there is no toolkit.
var transferAdapter = bench.Adapter{
	Impl: impl.OnGPU("cuda", "the CUDA driver's copies to and from the GPU", func(d *cuda.Device) (impl.Loaded[struct{}], error) {
		return impl.Loaded[struct{}]{Version: "NVIDIA driver " + d.Driver.String(), Path: d.Driver.Path}, nil
	}),
	Axes: []bench.Axis{bench.Option("memory", "whether the host's array is page-locked", "pinned", "pageable").AsNeutral()},
	Cases: bench.Cases{
		Timed: func(p bench.Preset, _ *bench.Implementation, _ bench.Machine) []bench.Sweep {
			return []bench.Sweep{bench.Sweepf("%s/type=u32/n=%s", everyTransfer, bench.Pick(p, "1M", "1K,32M", "1..256M"))}
		},
		Checked: func(p bench.Preset, _ *bench.Implementation, _ bench.Machine, _ *rand.Rand) []bench.Sweep {
			// The driver changes its method with the size, and stages pageable memory in pieces.
			return []bench.Sweep{
				bench.Sweepf("%s/type=u32,f64/n=0,1,3,1000/align=line,element,fence/repeat=2", everyTransfer),
				bench.Sweepf("%s/type=u32/n=%s", everyTransfer, array.Around(10, bench.Pick(p, 15, 23, 30))),
			}
		},
	},
	Supports: func(c bench.Case) error {
		return cmp.Or(array.Only(c, "op", names(transfers)...), array.Only(c, "copies", "off"))
	},
	Prepare: array.PerKey(transfer[int32], transfer[uint32], transfer[int64], transfer[uint64], transfer[float32], transfer[float64]),
}

func transfer[T array.Key](env *bench.Env, c bench.Case) (*bench.Trial, error) {
	p := newProblem[T](env, c)
	x, d := p.slots[0], device.Of(env)
	up, pinned := c.Get("op") == "upload", c.Get("memory") == "pinned"
	ours := cast.Bytes(x.Out)
	if up {
		ours = cast.Bytes(x.In)
	}
	host := ours
	if pinned {
		memory, err := d.AllocPinned(max(len(ours), 1))
		if err != nil {
			return nil, device.Fit(err)
		}
		env.Defer(func() error { return d.FreePinned(memory) })
		host = memory[:len(ours)]
	}
	kernel, err := device.Kernel(env, c, cuda.Mode{Blocking: !pinned, Cold: true}, 1, func(m *device.Mirror, _ int) ([]native.Call, error) {
		if up {
			return []native.Call{d.Upload(device.Out(m, "out", x.Out), host)}, nil
		}
		return []native.Call{d.Download(host, device.In(m, "in", x.In))}, nil
	})
	// The pinned array takes the place of the trial's own, as the device's copies do.
	if load, store := kernel.Load, kernel.Store; pinned {
		kernel.Load = func() error { bench.Copy(host, ours); return load() }
		kernel.Store = func() error { bench.Copy(ours, host); return store() }
		kernel.Fetch = nil
	}
	return p.trial(kernel), err
}
