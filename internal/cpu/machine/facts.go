package machine

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// A Fact is a line of a results file's provenance.
type Fact struct{ Key, Value string }

// ComputeCPU returns the name of the processor that runs the cases. Under salloc that
// is not the processor of this host.
func ComputeCPU() string { return processorName(compute().files) }

// Facts describes the host that runs the cases, as far as the job may use it. It
// leaves out what the host does not tell, and names no user, path or host.
//
//	cores           256, the CPUs
//	physical-cores  128
//	cpu-family      25
//	clock           3700 MHz, at its peak
//	governor        performance
//	memory          251.5 GiB
//	numa            128,128: the CPUs in each NUMA node
//	caches          L1d=128x32KiB L1i=128x32KiB L2=128x512KiB L3=16x32768KiB
//	kernel          6.1.0-18-amd64
//	huge-pages      always, madvise or never
func Facts() []Fact { return compute().facts() }

func (n computeNode) facts() []Fact {
	var nodes []int
	for _, cpus := range n.topology.byNode(n.cpus) {
		nodes = append(nodes, len(cpus))
	}
	var caches []string
	for _, c := range readCaches(n.files, n.cpus) {
		caches = append(caches, fmt.Sprintf("%s=%dx%dKiB", c.name, c.count, c.bytes>>10))
	}
	facts := []Fact{
		{"cores", strconv.Itoa(n.quota)},
		{"physical-cores", strconv.Itoa(min(len(n.topology.byCore(n.cpus)), n.quota))},
		{"cpu-family", n.files.field("/proc/cpuinfo", "cpu family")},
		{"clock", n.clock()},
		{"governor", n.governor()},
		{"memory", fmt.Sprintf("%.1f GiB", float64(n.memory)/(1<<30))},
		{"numa", bench.List(nodes)},
		{"caches", strings.Join(caches, " ")},
		{"kernel", n.files("/proc/sys/kernel/osrelease")},
		{"huge-pages", strings.Trim(chosen.FindString(n.files("/sys/kernel/mm/transparent_hugepage/enabled")), "[]")},
	}
	return slices.DeleteFunc(facts, func(f Fact) bool { return f.Value == "" })
}

func (n computeNode) governor() string {
	return n.files(cpuFile(n.cpus[0], "cpufreq/scaling_governor"))
}

// chosen matches the present one among the settings that a file of /sys lists.
var chosen = regexp.MustCompile(`\[\w+\]`)

// clock spells the peak clock. A virtual machine has no driver for that, and then
// /proc/cpuinfo has the nominal clock, which is rounded since it is measured at each boot.
func (n computeNode) clock() string {
	kHz := 0
	for _, cpu := range n.cpus {
		kHz = max(kHz, number(n.files(cpuFile(cpu, "cpufreq/cpuinfo_max_freq"))))
	}
	if kHz > 0 {
		return fmt.Sprintf("%d MHz", kHz/1000)
	}
	mhz, err := strconv.ParseFloat(n.files.field("/proc/cpuinfo", "cpu MHz"), 64)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%d MHz", (int(mhz)+25)/50*50)
}
