package impl

import (
	"errors"
	"fmt"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
)

// A GPU is the library of an implementation that runs on a CUDA device.
type GPU[L any] struct {
	// Library is what the implementation loaded for the device.
	Library L

	device *cuda.Device
	info   bench.Info
	unload func() error
}

// Loaded is a library that is ready for use on a device.
type Loaded[L any] struct {
	Library       L
	Version, Path string       // as in [bench.Info]
	Close         func() error // may be nil
}

// OnGPU returns an implementation that opens the user's device and then calls
// load. Its Open gives a *[GPU], and turns a *[cuda.Absent] into a *[bench.Missing].
func OnGPU[L any](name, doc string, load func(*cuda.Device) (Loaded[L], error)) *bench.Implementation {
	open := func(config bench.Config) (bench.Library, error) {
		d, err := cuda.Open(config.Device)
		if err != nil {
			return nil, missing(err)
		}
		loaded, err := load(d)
		if err != nil {
			return nil, errors.Join(missing(err), d.Close())
		}
		info := bench.Info{Version: loaded.Version, Path: loaded.Path, Kernel: fmt.Sprintf("sm_%d", d.Capability), Facts: facts(d)}
		return &GPU[L]{Library: loaded.Library, device: d, info: info, unload: loaded.Close}, nil
	}
	return &bench.Implementation{Name: name, Doc: doc, GPU: true, Open: open}
}

func missing(err error) error {
	if absent, ok := errors.AsType[*cuda.Absent](err); ok {
		return &bench.Missing{Reason: absent.Reason, Fix: absent.Fix}
	}
	return err
}

func facts(d *cuda.Device) map[string]string {
	return map[string]string{
		"gpu":        d.Name,
		"gpu-driver": d.Driver.String(),
		"gpu-size":   fmt.Sprintf("%d multiprocessors, %d MiB of memory, %d MiB of L2", d.Multiprocessors, d.Memory>>20, d.L2>>20),
		"gpu-clocks": fmt.Sprintf("%d MHz, memory %d MHz, at their peak", d.Clock, d.MemoryClock),
	}
}

// Device returns the open device.
func (g *GPU[L]) Device() *cuda.Device { return g.device }

// Info describes the library and the device.
func (g *GPU[L]) Info() bench.Info { return g.info }

// Close releases the library, then the device.
func (g *GPU[L]) Close() error {
	if g.unload != nil {
		if err := g.unload(); err != nil {
			return err
		}
	}
	return g.device.Close()
}
