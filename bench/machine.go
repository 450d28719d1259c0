package bench

import (
	"strconv"
	"strings"
)

// A Machine is the description that presets choose their cases from. It holds
// nothing that was timed, so two runs on one machine list the same cases.
type Machine struct {
	// Cores is the CPUs that the job may use on one host.
	Cores int `json:"cores"`
	// NUMANodes is the memory domains that those CPUs belong to.
	NUMANodes int `json:"numa_nodes"`
	// Cache is the bytes in the second and later caches of those CPUs together.
	Cache int `json:"cache"`
	// Memory is the bytes that the job may use on one host.
	Memory int `json:"memory"`
	// GPUs counts those that the job may use on one host.
	GPUs int `json:"gpus,omitempty"`
	// Hosts and Ranks are the size of the job.
	Hosts int `json:"hosts"`
	Ranks int `json:"ranks"`
}

// Large returns the bytes of data that are out of every cache of a host, and
// that give each of its cores enough to do.
func (m Machine) Large() int {
	const eachCore = 8 << 20
	return max(2*m.Cache, m.Cores*eachCore)
}

// Curve returns the sizes first, first·step, first·step² and so on, up to the least
// whose data is [Machine.Large]. All machines thus climb one ladder, and differ only
// in where they stop. The function bytes gives the data of a size, in all of a
// case's buffers. A curve stops early rather than take over a quarter of the memory.
func (m Machine) Curve(first, step int, bytes func(n int) int) []int {
	sizes := []int{first}
	for n := first; bytes(n) < m.Large() && bytes(n*step) <= m.Memory/4; n *= step {
		sizes = append(sizes, n*step)
	}
	return sizes
}

// Threads returns the values of the axis threads that a preset sweeps: one and all,
// and in the full preset the powers of two between them.
func (m Machine) Threads(p Preset) string {
	counts := []int{1}
	for n := 2; p == Full && n < m.Cores; n *= 2 {
		counts = append(counts, n)
	}
	return List(counts) + ",all"
}

// List spells numbers as the values of an axis in a [Sweep].
func List(numbers []int) string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = strconv.Itoa(n)
	}
	return strings.Join(words, ",")
}
