package impl

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hpcbench/hpcbench/algos/thrust"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
)

// The back ends of the Thrust shim.
var (
	Thrust    = shimOnGPU("thrust", "Thrust on the GPU, as users call it", thrust.CUDA, "Thrust")
	CUB       = shimOnGPU("cub", "CUB on the GPU, with scratch space allocated beforehand", thrust.CUB, "CUB")
	ThrustOMP = shimOnCPU("thrust-omp", "Thrust on its OpenMP back end", thrust.OpenMP)
	ThrustTBB = shimOnCPU("thrust-tbb", "Thrust on its TBB back end", thrust.TBB)
)

// A Shim is a toolchain, and the parts of the shim that it has loaded.
type Shim struct {
	*thrust.Toolchain
	parts map[string]loadedPart
}

// A loadedPart is a part of the shim, or why it could not be built or loaded.
type loadedPart struct {
	part *thrust.LoadedUnit
	err  error
}

// ShimOf returns the shim of a trial on one of its back ends.
func ShimOf(env *bench.Env) *Shim {
	if env.Device != nil {
		return LibraryOf[*Shim](env)
	}
	return env.Library.(*Shim)
}

// Part returns a unit, which it compiles and loads if need be. A failure of that
// says nothing of Thrust's results, so it is a *[bench.Obstacle]. A unit that a host without
// nvcc lacks is an *[bench.Unfit].
func (s *Shim) Part(env *bench.Env, u thrust.Unit) (*thrust.LoadedUnit, error) {
	name := string(u.Family) + " on " + strings.Join(u.Instantiations, ", ")
	if loaded, tried := s.parts[name]; tried {
		return loaded.part, loaded.err
	}
	part, err := s.Load(u, func() func() {
		return env.Preparing("the Thrust shim's " + string(u.Family) + " for " + string(s.Backend) + ", with " + s.Compiler)
	})
	if errors.Is(err, thrust.ErrNotPrebuilt) {
		err = &bench.Unfit{Reason: err.Error()}
	} else if err != nil {
		err = &bench.Obstacle{Err: err}
	}
	s.parts[name] = loadedPart{part, err}
	return part, err
}

// Info describes a back end for a CPU.
func (s *Shim) Info() bench.Info {
	return bench.Info{Version: "Thrust " + s.Version, Kernel: string(s.Backend) + ", " + s.Compiler, Path: s.Headers}
}

// Close does nothing: libraries stay loaded.
func (*Shim) Close() error { return nil }

func newShim(t *thrust.Toolchain, err error) (*Shim, error) {
	if absent, ok := errors.AsType[*thrust.Absent](err); ok {
		err = &bench.Missing{Reason: absent.Reason, Fix: absent.Fix}
	}
	return &Shim{t, map[string]loadedPart{}}, err
}

func shimOnCPU(name, doc string, backend thrust.Backend) *bench.Implementation {
	return &bench.Implementation{Name: name, Doc: doc, Threaded: true, Open: func(bench.Config) (bench.Library, error) {
		return newShim(thrust.OnCPU(backend))
	}}
}

func shimOnGPU(name, doc string, backend thrust.Backend, library string) *bench.Implementation {
	return OnGPU(name, doc, func(d *cuda.Device) (Loaded[*Shim], error) {
		var none Loaded[*Shim]
		s, err := newShim(gpuToolchain(backend, d.Capability))
		if err != nil {
			return none, err
		}
		if s.CUDA > d.Driver.CUDA.Major() {
			return none, d.Driver.TooOld(s.Compiler, s.CUDA)
		}
		return Loaded[*Shim]{Library: s, Version: library + " " + s.Version + ", " + s.Compiler, Path: s.Headers, Method: ownOperators}, nil
	})
}

// ownOperators is the [bench.Info.Method] of the shim on a GPU.
const ownOperators = "the library's own operators | Scan/op=sum,min,max | Reduce/op=sum,min,max"

// gpuToolchain returns that of nvcc. If that is absent, or fails as it does on a node with no
// C++ compiler, it returns the toolchain that has built the shim beforehand.
func gpuToolchain(backend thrust.Backend, capability int) (*thrust.Toolchain, error) {
	var toolchain *thrust.Toolchain
	nvcc, err := cuda.Nvcc()
	if err == nil {
		toolchain, err = thrust.OnGPU(backend, nvcc, capability)
	}
	if err == nil {
		return toolchain, nil
	}
	if prebuilt := thrust.Prebuilt(backend, capability); prebuilt != nil {
		return prebuilt, nil
	}
	if absent, ok := errors.AsType[*cuda.Absent](err); ok {
		absent.Fix += fmt.Sprintf("; or run hpcbench build-shim --target sm_%d on a host that has it and shares this one's cache", capability)
	}
	return nil, err
}
