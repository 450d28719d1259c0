package impl

import (
	"fmt"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/suites/internal/device"
)

// Loaded is a library that is ready for use on a device.
type Loaded[L any] struct {
	Library       L
	Version, Path string // as in [bench.Info]
	// Method names the way in which its cases are timed, if that has changed since format 1.
	Method string
	Close  func() error // may be nil
}

// OnGPU returns an implementation whose library is the one that load makes for the worker's
// device. It turns a *[cuda.Absent] into a *[bench.Missing].
func OnGPU[L any](name, doc string, load func(*cuda.Device) (Loaded[L], error)) *bench.Implementation {
	open := func(config bench.Config) (bench.Library, error) {
		d := device.CUDA(config.GPU)
		loaded, err := load(d)
		if err != nil {
			return nil, device.Missing(err)
		}
		info := bench.Info{Version: loaded.Version, Path: loaded.Path, Kernel: fmt.Sprintf("sm_%d", d.Capability), Method: loaded.Method}
		return gpuLibrary[L]{library: loaded.Library, info: info, unload: loaded.Close}, nil
	}
	return &bench.Implementation{Name: name, Doc: doc, GPU: true, OpenDevice: device.Open, Open: open}
}

// LibraryOf returns what an implementation from [OnGPU] has loaded for a trial.
func LibraryOf[L any](env *bench.Env) L { return env.Library.(gpuLibrary[L]).library }

type gpuLibrary[L any] struct {
	library L
	info    bench.Info
	unload  func() error
}

func (g gpuLibrary[L]) Info() bench.Info { return g.info }

func (g gpuLibrary[L]) Close() error {
	if g.unload == nil {
		return nil
	}
	return g.unload()
}
