package machine

import (
	"math"
	"runtime"
	"strconv"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"golang.org/x/sys/unix"
)

func brand() string { return "" }

// Affinity returns the CPUs on which the calling thread may run.
func Affinity() []int {
	var set unix.CPUSet
	count := runtime.NumCPU()
	if unix.SchedGetaffinity(0, &set) == nil {
		count = set.Count()
	}
	var cpus []int
	for cpu := 0; len(cpus) < count; cpu++ {
		if set.IsSet(cpu) || set.Count() == 0 { // The set stays empty if the call failed.
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

// Bind keeps the calling thread to some CPUs, if the system allows that.
func Bind(cpus []int) {
	var set unix.CPUSet
	for _, cpu := range cpus {
		set.Set(cpu)
	}
	_ = unix.SchedSetaffinity(0, &set)
}

// Unbind lets the calling thread, and the processes that it starts, use every
// CPU of the cgroup, even if a launcher has bound it to a few.
func Unbind() error {
	var all unix.CPUSet
	all.Fill()
	defer runtime.SetDefaultGOMAXPROCS()
	return unix.SchedSetaffinity(0, &all)
}

// procBytes reads a field of /proc that counts KiB.
func procBytes(path, key string) float64 {
	kib, _ := strconv.ParseFloat(strings.TrimSuffix(field(path, key), " kB"), 64)
	return kib * 1024
}

// Memory returns the bytes that all of a case's processes on this host may
// take together, and those that each may.
func Memory() (together, each float64) {
	together = procBytes("/proc/meminfo", "MemAvailable")
	if together == 0 {
		together = math.Inf(1)
	}
	if limit, err := memlimit.FromCgroup(); err == nil && limit > 0 {
		// The coordinator and a worker's runtime count against the limit too.
		together = min(together, float64(limit)-3*procBytes("/proc/self/status", "VmRSS"))
	}
	each = together
	for _, limit := range MemoryLimits() {
		each = min(each, limit.Left)
	}
	return max(together, 0), max(each, 0)
}

// MemoryLimits returns those that are set on this process.
func MemoryLimits() (limits []MemoryLimit) {
	for _, l := range []struct {
		resource   int
		flag, used string
	}{{unix.RLIMIT_AS, "-v", "VmSize"}, {unix.RLIMIT_DATA, "-d", "VmData"}} {
		var limit unix.Rlimit
		if unix.Getrlimit(l.resource, &limit) == nil && limit.Cur != unix.RLIM_INFINITY {
			limits = append(limits, MemoryLimit{l.flag, float64(limit.Cur), float64(limit.Cur) - procBytes("/proc/self/status", l.used)})
		}
	}
	return limits
}
