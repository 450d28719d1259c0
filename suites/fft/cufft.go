package fft

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/fft/cufft"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/suites/internal/device"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var cufftImpl = impl.OnGPU("cufft", "cuFFT on the GPU", func(d *cuda.Device) (impl.Loaded[*cufft.Library], error) {
	library, err := cufft.Open(d)
	if err != nil {
		return impl.Loaded[*cufft.Library]{}, err
	}
	return impl.Loaded[*cufft.Library]{Library: library, Version: library.Version, Path: library.Path}, nil
})

func cufftAdapter() bench.Adapter {
	return bench.Adapter{
		Impl:      cufftImpl,
		Cases:     bench.Cases{Timed: cufftTimed, Checked: cufftChecked},
		Supports:  cufftSupports,
		Prepare:   prepare(bindCuFFT),
		Reproduce: reproduceOnCuFFT,
	}
}

func cufftSupports(c bench.Case) error {
	if p := parse(c); p.callers > 1 || p.offset.larger() > 0 {
		return errors.New("cufft supports neither callers nor offset; use align")
	}
	return nil
}

// cufftTimed batches short transforms, since one alone times only its launch.
func cufftTimed(preset bench.Preset, _ *bench.Implementation, m bench.Machine) []bench.Sweep {
	sweeps := bench.Pick(preset,
		[]bench.Sweep{"type=c64/n=4096/batch=1,1024"},
		[]bench.Sweep{
			"type=c64/n=4096", "type=c64,c128,f32/n=4096/batch=2048", "type=c64/n=1009/batch=4096",
			"type=c64/n=8M,2Kx2K,256x256x256", "type=c64/n=1M/copies=on",
		},
		[]bench.Sweep{
			allTypes + "/n=64..64M,1Kx1K,4Kx4K,128x128x128,256x256x256,512x512x512",
			allTypes + "/n=256,1000,1009,2187,4096/batch=8192", allTypes + "/n=4096/batch=8192/" + allModes,
			"type=c64,f64/n=1M,16M/copies=on",
		})
	return append(sweeps, curveSweeps(curve(preset, m), "")...)
}

// cufftChecked is the suite's list, and then the copies and the sizes at which
// a transform takes several passes over a GPU's memory.
func cufftChecked(preset bench.Preset, _ *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	l := list{r: r}
	l.common(preset)
	l.add(allTypes + "/n=16,45,6x10/" + allModes + "/batch=3/pad=0,1/copies=on/repeat=2")
	if preset != bench.Quick {
		l.add(allTypes+"/n=16M,256x256x256/"+bothDirections, allTypes+"/n=256/batch=65537/"+bothDirections)
	}
	return append(l.sweeps, hugeSizes(preset, m)...)
}

func bindCuFFT(env *bench.Env, c bench.Case, j *job) (bench.Kernel, error) {
	precision := cufft.Double
	if j.single() {
		precision = cufft.Single
	}
	start := time.Now()
	plan, err := impl.LibraryOf[*cufft.Library](env).Plan(j.Spec, precision)
	planning := time.Since(start)
	if err != nil {
		return bench.Kernel{}, device.Fit(err)
	}
	env.Defer(plan.Close)
	kernel, err := device.Kernel(env, c, cuda.Mode{Cold: true}, len(j.in), func(m *device.Mirror, i int) ([]native.Call, error) {
		// cuFFT wants real arrays aligned as complex ones are.
		m.Element = j.complexType().Size()
		if j.inPlace {
			both := device.InOut(m, "the array", j.in[i])
			return []native.Call{plan.Record(both, both)}, nil
		}
		input := device.In[byte]
		if j.overwrites() {
			input = device.Consumed[byte]
		}
		return []native.Call{plan.Record(device.Out(m, "the output", j.out[i]), input(m, "the input", j.in[i]))}, nil
	})
	kernel.Plan = planning
	return kernel, err
}
