package machine

import (
	"math"
	"runtime"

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

func bindToAll() error {
	var all unix.CPUSet
	all.Fill()
	return unix.SchedSetaffinity(0, &all)
}

// allowedCPUs returns those of this process's cgroup, however a launcher has bound it.
func allowedCPUs() []int {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer Bind(Affinity())
	_ = bindToAll() // After a refusal, the present CPUs are all that it may use.
	return Affinity()
}

// memoryCap returns the bytes that this process's cgroup may use, or 0 if it has no limit.
func memoryCap() int {
	limit, err := memlimit.FromCgroup()
	if err != nil {
		return 0
	}
	return int(min(limit, math.MaxInt))
}

// Memory returns the bytes that all of a case's processes on the compute node may
// take together, and those that each may.
func Memory() (together, each float64) {
	node := compute()
	together = float64(node.files.bytes("/proc/meminfo", "MemAvailable"))
	if together == 0 {
		together = math.Inf(1)
	}
	if node.memory > 0 {
		// The coordinator and a worker's runtime count against the limit too.
		together = min(together, float64(node.memory-3*local.bytes("/proc/self/status", "VmRSS")))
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
			limits = append(limits, MemoryLimit{l.flag, float64(limit.Cur), float64(limit.Cur) - float64(local.bytes("/proc/self/status", l.used))})
		}
	}
	return limits
}
