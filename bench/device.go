package bench

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// A Device is a GPU that a worker holds. The worker opens it before any library that
// uses it, on the locked thread that runs the cases, and closes it after them.
type Device interface {
	Info() DeviceInfo
	// Read returns the state of the GPU's sensors, or the zero value if it has none.
	Read() Reading
	Close() error
}

// DeviceInfo describes an open GPU.
type DeviceInfo struct {
	// Number is its place among the GPUs that the process sees, and Visible counts those.
	Number, Visible int
	// CPUs are those that lie nearest to it. The list is empty if that is not known.
	CPUs []int
	// Facts and Warnings are added to those of the worker's library.
	Facts    map[string]string
	Warnings []string
}

// A DeviceAware library has cases with [MemoryAxis].
type DeviceAware interface {
	// CheckDeviceMemory returns an *[Unfit] unless the library takes buffers on a GPU.
	CheckDeviceMemory() error
}

// A Reading is the state of a GPU at one moment. A field is 0 if the GPU does not tell it.
type Reading struct {
	Clock       int       `json:"mhz,omitempty"`
	MemoryClock int       `json:"memory_mhz,omitempty"`
	Watts       int       `json:"watts,omitempty"`
	Celsius     int       `json:"celsius,omitempty"`
	Throttles   Throttles `json:"throttles,omitempty"`
}

// Worse returns the lower clocks of two readings, their higher power and temperature,
// and the throttles of both.
func (r Reading) Worse(other Reading) Reading {
	lower := func(a, b int) int { return min(cmp.Or(a, b), cmp.Or(b, a)) }
	return Reading{
		Clock:       lower(r.Clock, other.Clock),
		MemoryClock: lower(r.MemoryClock, other.MemoryClock),
		Watts:       max(r.Watts, other.Watts),
		Celsius:     max(r.Celsius, other.Celsius),
		Throttles:   r.Throttles | other.Throttles,
	}
}

// Throttles is a set of reasons for which a GPU holds its clock down.
type Throttles uint8

// The reasons. A healthy GPU meets its power limit under a heavy load. The others point
// to the cooling or to the power supply.
const (
	PowerLimit Throttles = 1 << iota
	Temperature
	PowerBrake
	HardwareSlowdown
)

var throttleNames = []string{"power limit", "temperature", "power brake", "hardware slowdown"}

func (t Throttles) String() string {
	var names []string
	for bit, name := range throttleNames {
		if t&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// MarshalText spells the reasons, so that JSON has their names.
func (t Throttles) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText is the reverse of MarshalText.
func (t *Throttles) UnmarshalText(text []byte) error {
	*t = 0
	for name := range strings.SplitSeq(string(text), ", ") {
		if bit := slices.Index(throttleNames, name); bit >= 0 {
			*t |= 1 << bit
		}
	}
	return nil
}

// MemoryAxis is for the adapters of a [DeviceAware] library.
var MemoryAxis = Option("memory", "where the buffers of the calls lie: on the host, or on each rank's GPU", "host", onDevice).AsNeutral()

const onDevice = "device"

// OnDevice reports whether the case has memory=device.
func (c Case) OnDevice() bool {
	value, _ := c.Lookup(MemoryAxis.Name)
	return value == onDevice
}

// The axis that the harness gives to an implementation which runs on one GPU, and its
// value for a case that runs on every GPU at once.
const (
	DeviceAxis = "device"
	AllDevices = "all"
)

var deviceAxis = func() Axis {
	doc := "the GPU: the one that --device names, its number among the visible ones, or all at once"
	axis := bounded(Count(DeviceAxis, doc, 0).Or("chosen"), 1<<10)
	axis.Shrink = nil // Another GPU is no simpler.
	number := axis.Parse
	axis.Parse = func(value string) (string, error) {
		if value == AllDevices {
			return value, nil
		}
		canonical, err := number(value)
		if err != nil {
			return "", errors.New("want the number of a GPU, or all")
		}
		return canonical, nil
	}
	return axis
}()

// Device returns the number of the GPU that the case names, if it names one.
func (c Case) Device() (number int, named bool) {
	value, _ := c.Lookup(DeviceAxis)
	number, err := strconv.Atoi(value)
	return number, err == nil
}

// OnAllDevices reports whether the case runs on every GPU at once.
func (c Case) OnAllDevices() bool {
	value, _ := c.Lookup(DeviceAxis)
	return value == AllDevices
}

// OnAnyDevice returns the case without the GPU that it names.
func (c Case) OnAnyDevice() Case { return c.With(DeviceAxis, deviceAxis.Default) }

// GPUPlacements returns those of [Machine.Placements] for a job with one rank on each GPU.
// A machine that shows no GPU counts as having one on each host.
func (m Machine) GPUPlacements() []Placement {
	job := m.Job()
	eachHost := min(max(m.GPUs, 1), job.RanksPerHost())
	m.Ranks = min(m.Ranks, job.Hosts*eachHost)
	if m.Ranks == 1 {
		return []Placement{{1, 1}}
	}
	return slices.DeleteFunc(m.Placements(), func(p Placement) bool { return p.RanksPerHost() > eachHost })
}

// DeviceMemoryPlacements returns those of a preset's cases with memory=device. There are
// none without a GPU. Two ranks share the GPU of a job that has only one.
func (m Machine) DeviceMemoryPlacements() []Placement {
	if m.GPUs == 0 {
		return nil
	}
	placements := m.GPUPlacements()
	placements[0].Ranks = max(placements[0].Ranks, 2)
	return placements
}
