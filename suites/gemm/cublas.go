package gemm

import (
	"errors"
	"math/rand/v2"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas/cublas"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/suites/internal/device"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var cublasAdapter = bench.Adapter{
	Impl:  impl.OnGPU("cublas", "cuBLAS on the GPU, with its tensor cores' types too", openCuBLAS),
	Cases: bench.Cases{Timed: timedOnGPU, Checked: checkedOnGPU},
	Supports: func(c bench.Case) error {
		p := parse(c)
		if p.callers > 1 {
			return errors.New("cublas has one handle, and so one caller")
		}
		return errors.Join(p.unaliased(c.Impl()), cublas.Fits(new(p.wholeSpec())))
	},
	Prepare:   prepareCuBLAS,
	Reproduce: reproduceOnCuBLAS,
}

func openCuBLAS(d *cuda.Device) (impl.Loaded[*cublas.Handle], error) {
	h, err := cublas.Open(d)
	if err != nil {
		return impl.Loaded[*cublas.Handle]{}, err
	}
	return impl.Loaded[*cublas.Handle]{Library: h, Version: h.Version, Path: h.Path, Method: "steady state", Close: h.Close}, nil
}

func prepareCuBLAS(env *bench.Env, c bench.Case) (*bench.Trial, error) {
	params := parse(c)
	handle := impl.LibraryOf[*cublas.Handle](env)
	typ := cublas.Type(params.typ.String())
	if err := handle.Has(typ); err != nil {
		return nil, &bench.Unfit{Reason: err.Error()}
	}
	p := newProblem(env, params)
	result := device.InOut[byte]
	if p.beta == 0 {
		result = device.Out[byte]
	}
	kernel, err := device.Kernel(env, c, cuda.Mode{}, len(p.results), func(m *device.Mirror, i int) ([]native.Call, error) {
		m.Element = p.typ.Size()
		a, b, c := p.operands(0, i)
		call, err := handle.Record(typ, &p.spec, p.alpha, device.In(m, "A", a), device.In(m, "B", b), p.beta, result(m, "C", c))
		return []native.Call{call}, err
	})
	kernel.Plan = handle.Creation
	kernel.Sustained = true
	return p.trial(kernel), err
}

const everyGPUType = everyType + ",tf32,f16,bf16"

func timedOnGPU(p bench.Preset, _ *bench.Implementation, _ bench.Machine) []bench.Sweep {
	return bench.Pick(p,
		[]bench.Sweep{"type=f32,f64/n=256", "type=f32,bf16/n=2048"},
		[]bench.Sweep{
			"type=f32,f64/n=1024,4096", "type=c64,c128/n=2048", "type=tf32,f16/n=4096", "type=bf16/n=8192",
			"type=f64/n=8/batch=256", "type=f32/n=64/batch=1024", "type=f32/n=1024/copies=on",
		},
		[]bench.Sweep{
			everyGPUType + "/n=256..8K", "type=f32,f64,bf16/n=4096/" + plainOps, "type=f32,f64/n=1000/order=col,row",
			"type=f32,f64,bf16/n=4096x8x1024,2048x2048x16,32x32x32768", "type=f32,f64,f16/n=8..128/batch=1024",
			"type=f32,f64/n=1024,4096/copies=on",
		})
}

// checkedOnGPU is the suite's list, in which each sweep of f32 is repeated in a
// tensor type, and then the shapes that reach a GPU's large tiles and split sums.
func checkedOnGPU(p bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	var sweeps []bench.Sweep
	for _, sweep := range designedAndRandom(p, r) {
		s := strings.Replace(string(sweep), everyType+"/", everyGPUType+"/", 1)
		s = strings.Replace(s, "type=f32/", "type=f32,"+bench.OneOf(r, tensorTypes...).String()+"/", 1)
		sweeps = append(sweeps, bench.Sweep(s))
	}
	sweeps = append(sweeps, everyGPUType+"/n=33x18x40/beta=0,other/pad=0,1/batch=1,3/copies=on/repeat=2")
	if p == bench.Quick {
		return sweeps
	}
	sweeps = append(sweeps,
		everyGPUType+"/n=2048,2056x1032x520,1025x2047x513/"+plainOps+"/data=exact",
		everyGPUType+"/n=64x64x32K,8x8x256K,256x128x16392/data=random,exact/beta=0,other",
		everyGPUType+"/n=4/batch=70000/data=exact",
		everyGPUType+"/n=128/batch=300/order=col,row/data=exact",
		everyGPUType+"/n=4096")
	return append(sweeps, millions(p, r)...)
}
