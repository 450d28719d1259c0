package machine

import (
	"testing"

	"github.com/hpcbench/hpcbench/bench"
)

func TestSensorsGiveTheMeanClockAndTheHottestProcessor(t *testing.T) {
	host := recorded(`/sys/devices/system/cpu/cpu0/cpufreq/scaling_cur_freq:3000000
/sys/devices/system/cpu/cpu1/cpufreq/scaling_cur_freq:2000000
/sys/devices/system/cpu/cpu2/cpufreq/scaling_cur_freq:400000
/sys/class/hwmon/hwmon0/name:nvme
/sys/class/hwmon/hwmon0/temp1_input:99000
/sys/class/hwmon/hwmon2/name:k10temp
/sys/class/hwmon/hwmon2/temp1_input:71500
/sys/class/hwmon/hwmon3/name:k10temp
/sys/class/hwmon/hwmon3/temp1_input:64000
`)
	if got, want := readSensors(host, []int{0, 1}), (bench.Reading{Clock: 2500, Celsius: 71}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := readSensors(recorded(""), []int{0}); got != (bench.Reading{}) {
		t.Errorf("a host without sensors shows %+v", got)
	}
}
