package machine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// A place is where a CPU lies. Each field is the same for all CPUs that share that part.
type place struct{ node, cache, core int }

// A topology holds the place of each CPU of a host, by the CPU's number.
type topology map[int]place

var localTopology = sync.OnceValue(func() topology { return readTopology(local) })

// readTopology gives a host without these files one node, and a core for each CPU.
func readTopology(host files) topology {
	cpus := parseList(host("/sys/devices/system/cpu/online"))
	if len(cpus) == 0 {
		cpus = allowedCPUs()
	}
	nodes := map[int]int{}
	for _, node := range parseList(host("/sys/devices/system/node/online")) {
		for _, cpu := range parseList(host(fmt.Sprintf("/sys/devices/system/node/node%d/cpulist", node))) {
			nodes[cpu] = node
		}
	}
	cores := firstSharers(host, cpus, "topology/thread_siblings_list")
	caches := firstSharers(host, cpus, "cache/index3/shared_cpu_list") // the third level
	t := topology{}
	for _, cpu := range cpus {
		core, known := cores[cpu]
		if !known {
			core = cpu
		}
		t[cpu] = place{nodes[cpu], caches[cpu], core}
	}
	return t
}

// firstSharers maps each CPU to the first of cpus that shares some part with it. The
// named file of a CPU lists the sharers, and is read once for each part.
func firstSharers(host files, cpus []int, name string) map[int]int {
	first := map[int]int{}
	for _, cpu := range cpus {
		if _, known := first[cpu]; known {
			continue
		}
		for _, sharer := range parseList(host(cpuFile(cpu, name))) {
			first[sharer] = cpu
		}
	}
	return first
}

// compact returns CPUs in the order that keeps each core, cache and node together.
func (t topology) compact(cpus []int) []int {
	return slices.SortedFunc(slices.Values(cpus), func(a, b int) int {
		return cmp.Or(t[a].node-t[b].node, t[a].cache-t[b].cache, t[a].core-t[b].core, a-b)
	})
}

func (t topology) byNode(cpus []int) [][]int {
	return runs(t.compact(cpus), func(cpu int) int { return t[cpu].node })
}

func (t topology) byCache(cpus []int) [][]int {
	return runs(t.compact(cpus), func(cpu int) int { return t[cpu].cache })
}

func (t topology) byCore(cpus []int) [][]int {
	return runs(t.compact(cpus), func(cpu int) int { return t[cpu].core })
}

// runs cuts a list wherever its key changes.
func runs(list []int, key func(int) int) [][]int {
	var all [][]int
	for i, item := range list {
		if i == 0 || key(item) != key(list[i-1]) {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], item)
	}
	return all
}

// spread returns CPUs in the order in which threads take them. Any number of threads
// then lies evenly on the NUMA nodes and on their caches, and no core gets a second
// thread while another has none.
func (t topology) spread(cpus []int) []int {
	var order []int
	for _, round := range transpose(t.byCore(cpus)) { // one CPU of each core
		var nodes [][]int
		for _, node := range t.byNode(round) {
			nodes = append(nodes, interleave(t.byCache(node)))
		}
		order = append(order, interleave(nodes)...)
	}
	return order
}

// transpose returns the first items of some lists, then their second items, and so on.
func transpose(lists [][]int) [][]int {
	var columns [][]int
	for _, list := range lists {
		for i, item := range list {
			if i == len(columns) {
				columns = append(columns, nil)
			}
			columns[i] = append(columns[i], item)
		}
	}
	return columns
}

func interleave(lists [][]int) []int { return slices.Concat(transpose(lists)...) }

// Divide gives each of n ranks its share of some CPUs of this host. A share is
// neighbouring cores, whole if there are enough. With more ranks than CPUs, every
// share is all the CPUs.
func Divide(cpus []int, n int) [][]int { return localTopology().divide(cpus, n) }

func (t topology) divide(cpus []int, n int) [][]int {
	if n > len(cpus) {
		return slices.Repeat([][]int{cpus}, n)
	}
	units := t.byCore(cpus)
	if n > len(units) {
		units = slices.Collect(slices.Chunk(t.compact(cpus), 1))
	}
	shares := make([][]int, n)
	for i := range shares {
		shares[i] = slices.Concat(units[len(units)*i/n : len(units)*(i+1)/n]...)
	}
	return shares
}

// A cacheKind is all the caches of one level, use and size.
type cacheKind struct {
	name         string // L1d, L1i, L2
	level        int
	bytes, count int
}

// readCaches returns the caches that some CPUs have, by level.
func readCaches(host files, cpus []int) []cacheKind {
	var kinds []cacheKind
	for index := 0; ; index++ {
		folder := fmt.Sprintf("cache/index%d/", index)
		first := firstSharers(host, cpus, folder+"shared_cpu_list")
		if len(first) == 0 {
			return kinds
		}
		for _, cpu := range cpus {
			if owner, known := first[cpu]; known && owner == cpu {
				kinds = countCache(kinds, readCache(host, cpuFile(cpu, folder)))
			}
		}
	}
}

func readCache(host files, folder string) cacheKind {
	level := host(folder + "level")
	use := map[string]string{"Data": "d", "Instruction": "i"}[host(folder+"type")]
	kib := number(strings.TrimSuffix(host(folder+"size"), "K"))
	return cacheKind{name: "L" + level + use, level: number(level), bytes: kib << 10, count: 1}
}

// countCache adds one cache to a list. Some firmware tells no size, and that cache is left out.
func countCache(kinds []cacheKind, c cacheKind) []cacheKind {
	i := slices.IndexFunc(kinds, func(k cacheKind) bool { return k.name == c.name && k.bytes == c.bytes })
	switch {
	case c.bytes == 0:
	case i < 0:
		kinds = append(kinds, c)
	default:
		kinds[i].count++
	}
	return kinds
}
