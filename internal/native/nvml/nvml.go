// Package nvml reads the sensors of a GPU through NVIDIA's management library, which it
// binds at run time. It declares no function that changes a setting.
package nvml

import (
	"math/bits"

	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/native"
)

var api cuda.API

var (
	clockSM           = api.Constant("NVML_CLOCK_SM", 1)
	clockMemory       = api.Constant("NVML_CLOCK_MEM", 2)
	temperatureOfChip = api.Constant("NVML_TEMPERATURE_GPU", 0)
)

// Reasons is a set of reasons for which the clock is below its peak.
type Reasons uint64

// The reasons that mean throttling. The others are an idle GPU and an administrator's settings.
var (
	SoftwarePowerCap = Reasons(api.Constant("nvmlClocksThrottleReasonSwPowerCap", 0x4))
	// HardwareSlowdown is also set with the two other reasons of the hardware.
	HardwareSlowdown   = Reasons(api.Constant("nvmlClocksThrottleReasonHwSlowdown", 0x8))
	SoftwareThermal    = Reasons(api.Constant("nvmlClocksThrottleReasonSwThermalSlowdown", 0x20))
	HardwareThermal    = Reasons(api.Constant("nvmlClocksThrottleReasonHwThermalSlowdown", 0x40))
	HardwarePowerBrake = Reasons(api.Constant("nvmlClocksThrottleReasonHwPowerBrakeSlowdown", 0x80))
)

var (
	nvmlErrorString = api.DeclareText("nvmlErrorString", "nvmlReturn_t")
	nvmlInit        = api.Declare("nvmlInit_v2", "void")
	nvmlShutdown    = api.Declare("nvmlShutdown", "void")

	getHandle     = api.Declare("nvmlDeviceGetHandleByPciBusId_v2", "const char *, nvmlDevice_t *")
	getAffinity   = api.Declare("nvmlDeviceGetCpuAffinity", "nvmlDevice_t, unsigned, unsigned long *")
	getClock      = api.Declare("nvmlDeviceGetClockInfo", "nvmlDevice_t, nvmlClockType_t, unsigned *")
	getPower      = api.Declare("nvmlDeviceGetPowerUsage", "nvmlDevice_t, unsigned *")
	getPowerLimit = api.Declare("nvmlDeviceGetEnforcedPowerLimit", "nvmlDevice_t, unsigned *")
	// NVIDIA has announced that these two will return only an error from CUDA 14 on.
	getTemperature = api.Declare("nvmlDeviceGetTemperature", "nvmlDevice_t, nvmlTemperatureSensors_t, unsigned *")
	getReasons     = api.Declare("nvmlDeviceGetCurrentClocksThrottleReasons", "nvmlDevice_t, unsigned long long *")
)

// successors replace those two. They are bound apart, since most drivers of CUDA 12 lack one or both.
var (
	successors      cuda.API
	getTemperatureV = successors.Declare("nvmlDeviceGetTemperatureV", "nvmlDevice_t, nvmlTemperature_t *")
	getEventReasons = successors.Declare("nvmlDeviceGetCurrentClocksEventReasons", "nvmlDevice_t, unsigned long long *")

	temperatureVersion = successors.Constant("nvmlTemperature_v1", 1<<24|12)
)

// A temperature is an nvmlTemperature_v1_t, whose size is part of its version.
type temperature struct{ version, sensor, celsius int32 }

func init() {
	api.StatusName = func(status int32) string { return nvmlErrorString.Text(native.Int(status)) }
}

// A Device is the sensors of one GPU. Its methods give 0 for what the GPU does not tell,
// as a virtual one may not.
type Device struct {
	handle        uintptr
	hasSuccessors bool
}

// Open returns the sensors of the GPU at an address of the PCI bus. NVML's own numbers
// would not do, since they ignore CUDA_VISIBLE_DEVICES and follow another order.
func Open(busID string) (*Device, error) {
	library, err := native.Open("", native.Local, "libnvidia-ml.so.1")
	if err != nil {
		return nil, err
	}
	if err := api.Bind(library); err != nil {
		return nil, err
	}
	if err := nvmlInit.Do(); err != nil {
		return nil, err
	}
	d := &Device{}
	if err := successors.Bind(library); err == nil {
		d.hasSuccessors = true
	}
	if err := getHandle.Do(native.String(busID), native.Ptr(&d.handle)); err != nil {
		_ = d.Close() // The first error is the cause.
		return nil, err
	}
	return d, nil
}

// Close releases the library, which counts its users.
func (*Device) Close() error { return nvmlShutdown.Do() }

// number calls a function whose last argument receives an unsigned int.
func (d *Device) number(f *cuda.Function, selectors ...native.Arg) int {
	var value uint32
	args := append([]native.Arg{native.Int(d.handle)}, selectors...)
	if err := f.Do(append(args, native.Ptr(&value))...); err != nil {
		return 0
	}
	return int(value)
}

// Clock returns that of the multiprocessors, in MHz.
func (d *Device) Clock() int { return d.number(getClock, native.Int(clockSM)) }

// MemoryClock returns that of the memory, in MHz.
func (d *Device) MemoryClock() int { return d.number(getClock, native.Int(clockMemory)) }

// Watts returns the board's power. Most GPUs since Ampere give its mean over the last second.
func (d *Device) Watts() int { return d.number(getPower) / 1000 }

// WattsLimit returns the power limit that is in force.
func (d *Device) WattsLimit() int { return d.number(getPowerLimit) / 1000 }

// Celsius returns the temperature of the chip.
func (d *Device) Celsius() int {
	if !d.hasSuccessors {
		return d.number(getTemperature, native.Int(temperatureOfChip))
	}
	reading := temperature{version: temperatureVersion, sensor: temperatureOfChip}
	if err := getTemperatureV.Do(native.Int(d.handle), native.Ptr(&reading)); err != nil {
		return 0
	}
	return int(reading.celsius)
}

// Reasons returns those that hold now.
func (d *Device) Reasons() Reasons {
	get := getReasons
	if d.hasSuccessors {
		get = getEventReasons
	}
	var reasons Reasons
	if err := get.Do(native.Int(d.handle), native.Ptr(&reasons)); err != nil {
		return 0
	}
	return reasons
}

// CPUs lists those that lie nearest to the GPU.
func (d *Device) CPUs() (cpus []int) {
	const mostCPUs = 4096
	mask := make([]uint64, mostCPUs/64)
	if err := getAffinity.Do(native.Int(d.handle), native.Int(len(mask)), native.Slice(mask)); err != nil {
		return nil
	}
	for i, word := range mask {
		for ; word != 0; word &= word - 1 {
			cpus = append(cpus, 64*i+bits.TrailingZeros64(word))
		}
	}
	return cpus
}
