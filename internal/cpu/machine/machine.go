// Package machine describes where cases run: the processor, the CPUs and the memory
// that a host grants, the batch system's allocation, and the job that started this
// process. It also places a worker's threads on its CPUs.
package machine

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
)

// CPUs returns how many CPUs the affinity mask and the cgroup's quota allow.
func CPUs() int { return min(runtime.GOMAXPROCS(0), len(Affinity())) }

// Host returns the host's name.
func Host() string {
	name, _ := os.Hostname()
	return cmp.Or(name, "localhost")
}

// CPU returns the name of this host's processor.
func CPU() string { return processorName(local) }

func processorName(host files) string {
	if name := host.field("/proc/cpuinfo", "model name"); name != "" {
		return name
	}
	if part := host.field("/proc/cpuinfo", "CPU part"); part != "" { // Arm gives numbers alone.
		return "implementer " + host.field("/proc/cpuinfo", "CPU implementer") + " part " + part
	}
	return cmp.Or(brand(), "unknown")
}

// Family returns the number of an x86 processor's family, or "". It tells
// generations apart where a virtual machine gives them all one name.
func Family() string { return local.field("/proc/cpuinfo", "cpu family") }

// Governor returns the policy that sets the clock of the compute node, if it has one.
func Governor() string { return compute().governor() }

// A MemoryLimit is one that ulimit sets on each process.
type MemoryLimit struct {
	Flag string // of ulimit
	// Bytes is the limit, and Left what this process has yet to use of it.
	Bytes, Left float64
}

func (l MemoryLimit) String() string { return fmt.Sprintf("ulimit %s %.0f", l.Flag, l.Bytes/1024) }
