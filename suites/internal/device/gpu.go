package device

import (
	"errors"
	"fmt"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/internal/native/nvml"
)

// A gpu is the [bench.Device] of every implementation that uses CUDA.
type gpu struct {
	device *cuda.Device
	// sensors is nil if NVML does not serve the GPU, and blindness then says why.
	sensors   *nvml.Device
	blindness error
}

// Open is [bench.Implementation.OpenDevice] for NVIDIA's GPUs.
func Open(number, later int) (bench.Device, error) {
	visible, err := cuda.Count()
	if err != nil {
		return nil, Missing(err)
	}
	if number < visible {
		number = (number + later) % visible
	}
	d, err := cuda.Open(number)
	if err != nil {
		return nil, err
	}
	g := &gpu{device: d}
	g.sensors, g.blindness = nvml.Open(d.BusID)
	return g, nil
}

// CUDA returns the driver's side of a device that [Open] has returned.
func CUDA(d bench.Device) *cuda.Device { return d.(*gpu).device }

// Of returns the GPU of a trial that has one.
func Of(env *bench.Env) *cuda.Device { return CUDA(env.Device) }

// Missing turns a *[cuda.Absent] into a *[bench.Missing], and leaves other errors.
func Missing(err error) error {
	if absent, ok := errors.AsType[*cuda.Absent](err); ok {
		return &bench.Missing{Reason: absent.Reason, Fix: absent.Fix}
	}
	return err
}

func (g *gpu) Info() bench.DeviceInfo {
	d := g.device
	info := bench.DeviceInfo{Number: d.Ordinal, Visible: d.Visible, Facts: map[string]string{
		"gpu":        d.Name,
		"gpu-driver": d.Driver.String(),
		"gpu-size":   fmt.Sprintf("%d multiprocessors, %d MiB of memory, %d MiB of L2", d.Multiprocessors, d.Memory>>20, d.L2>>20),
		"gpu-clocks": fmt.Sprintf("%d MHz, memory %d MHz, at their peak", d.Clock, d.MemoryClock),
	}}
	if g.sensors == nil {
		info.Warnings = []string{fmt.Sprintf("the GPU's clocks and throttling go unrecorded, for want of NVML: %v", g.blindness)}
		return info
	}
	info.CPUs = g.sensors.CPUs()
	if watts := g.sensors.WattsLimit(); watts > 0 {
		info.Facts["gpu-power-limit"] = fmt.Sprint(watts, " W")
	}
	return info
}

func (g *gpu) Read() bench.Reading {
	s := g.sensors
	if s == nil {
		return bench.Reading{}
	}
	// The reasons come first, since they are the first to change once the GPU is idle.
	return bench.Reading{Throttles: throttles(s.Reasons()), Clock: s.Clock(), MemoryClock: s.MemoryClock(), Watts: s.Watts(), Celsius: s.Celsius()}
}

func throttles(reasons nvml.Reasons) (t bench.Throttles) {
	if reasons&nvml.SoftwarePowerCap != 0 {
		t |= bench.PowerLimit
	}
	if reasons&(nvml.SoftwareThermal|nvml.HardwareThermal) != 0 {
		t |= bench.Temperature
	}
	if reasons&nvml.HardwarePowerBrake != 0 {
		t |= bench.PowerBrake
	}
	explained := reasons&(nvml.HardwareThermal|nvml.HardwarePowerBrake) != 0
	if reasons&nvml.HardwareSlowdown != 0 && !explained {
		t |= bench.HardwareSlowdown
	}
	return t
}

func (g *gpu) Close() error {
	if g.sensors == nil {
		return g.device.Close()
	}
	return errors.Join(g.sensors.Close(), g.device.Close())
}
