package machine

import (
	"fmt"
	"slices"
)

// A Reading is the present state of a processor. A figure that the system does not show is 0.
type Reading struct {
	MHz     float64 `json:",omitempty"`
	Celsius float64 `json:",omitempty"`
}

// ReadSensors returns the mean clock of some of this host's CPUs, and the temperature
// of its hottest processor.
func ReadSensors(cpus []int) Reading { return readSensors(local, cpus) }

func readSensors(host files, cpus []int) Reading {
	var r Reading
	kHz := 0
	shown := 0
	for _, cpu := range cpus {
		if clock := number(host(cpuFile(cpu, "cpufreq/scaling_cur_freq"))); clock > 0 {
			kHz += clock
			shown++
		}
	}
	if shown > 0 {
		r.MHz = float64(kHz) / float64(shown) / 1000
	}
	// The numbers of the monitors may have gaps. A driver's first sensor is that of the package.
	const mostMonitors = 64
	for i := range mostMonitors {
		folder := fmt.Sprintf("/sys/class/hwmon/hwmon%d/", i)
		if slices.Contains(processorMonitors, host(folder+"name")) {
			r.Celsius = max(r.Celsius, float64(number(host(folder+"temp1_input")))/1000)
		}
	}
	return r
}

// processorMonitors are the drivers that read the temperature of a processor.
var processorMonitors = []string{"coretemp", "k10temp", "zenpower", "cpu_thermal", "apm_xgene"}
