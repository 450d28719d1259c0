package machine

import (
	"fmt"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
)

// ReadSensors returns the mean clock of some of this host's CPUs, and the temperature
// of its hottest processor. A figure that the system does not show is 0.
func ReadSensors(cpus []int) bench.Reading { return readSensors(local, cpus) }

func readSensors(host files, cpus []int) bench.Reading {
	var r bench.Reading
	kHz := 0
	shown := 0
	for _, cpu := range cpus {
		if clock := number(host(cpuFile(cpu, "cpufreq/scaling_cur_freq"))); clock > 0 {
			kHz += clock
			shown++
		}
	}
	if shown > 0 {
		r.Clock = kHz / shown / 1000
	}
	// The numbers of the monitors may have gaps. A driver's first sensor is that of the package.
	const mostMonitors = 64
	for i := range mostMonitors {
		folder := fmt.Sprintf("/sys/class/hwmon/hwmon%d/", i)
		if slices.Contains(processorMonitors, host(folder+"name")) {
			r.Celsius = max(r.Celsius, number(host(folder+"temp1_input"))/1000)
		}
	}
	return r
}

// processorMonitors are the drivers that read the temperature of a processor.
var processorMonitors = []string{"coretemp", "k10temp", "zenpower", "cpu_thermal", "apm_xgene"}
