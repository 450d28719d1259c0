// Package machine describes the host: its processor, the CPUs and memory that
// this process may use, and the job that started it.
package machine

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
)

// CPUs returns how many CPUs the affinity mask and the cgroup's quota allow.
func CPUs() int { return min(runtime.GOMAXPROCS(0), len(Affinity())) }

// Host returns the host's name.
func Host() string {
	name, _ := os.Hostname()
	return cmp.Or(name, "localhost")
}

// field returns the first value of a key in a file of "key: value" lines.
func field(path, key string) string {
	text, _ := os.ReadFile(path)
	if m := regexp.MustCompile(`(?m)^` + key + `\s*:[ \t]*(.*)$`).FindSubmatch(text); m != nil {
		return strings.TrimSpace(string(m[1]))
	}
	return ""
}

// CPU returns the processor's name.
func CPU() string {
	if name := field("/proc/cpuinfo", "model name"); name != "" {
		return name
	}
	if part := field("/proc/cpuinfo", "CPU part"); part != "" { // Arm gives numbers alone
		return "implementer " + field("/proc/cpuinfo", "CPU implementer") + " part " + part
	}
	return cmp.Or(brand(), "unknown")
}

// Family returns the number of an x86 processor's family, or "". It tells
// generations apart where a virtual machine gives them all one name.
func Family() string { return field("/proc/cpuinfo", "cpu family") }

// Governor returns the policy that sets the clock of the first CPU, if it has one.
func Governor() string {
	text, _ := os.ReadFile("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")
	return strings.TrimSpace(string(text))
}

// A MemoryLimit is one that ulimit sets on each process.
type MemoryLimit struct {
	Flag string // of ulimit
	// Bytes is the limit, and Left what this process has yet to use of it.
	Bytes, Left float64
}

func (l MemoryLimit) String() string { return fmt.Sprintf("ulimit %s %.0f", l.Flag, l.Bytes/1024) }
