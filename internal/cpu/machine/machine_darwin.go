package machine

import (
	"runtime"

	"golang.org/x/sys/unix"
)

func brand() string {
	name, _ := unix.Sysctl("machdep.cpu.brand_string")
	return name
}

// Affinity returns all CPUs: macOS binds no thread.
func Affinity() []int {
	cpus := make([]int, runtime.NumCPU())
	for i := range cpus {
		cpus[i] = i
	}
	return cpus
}

// Bind does nothing, since macOS binds no thread.
func Bind([]int) {}

func bindToAll() error { return nil }

func allowedCPUs() []int { return Affinity() }

func memoryCap() int {
	size, _ := unix.SysctlUint64("hw.memsize")
	return int(size)
}

// Memory returns the size of memory, as the limit for all processes and for each.
func Memory() (together, each float64) {
	size := float64(memoryCap())
	return size, size
}

// MemoryLimits returns none, since this system enforces none.
func MemoryLimits() []MemoryLimit { return nil }
