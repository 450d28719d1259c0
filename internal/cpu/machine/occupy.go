package machine

import (
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// hasQuota is set if this process may use more CPUs than it gets time for, as in a
// container. Other programs then share those CPUs, so no thread is tied to one.
var hasQuota = runtime.GOMAXPROCS(0) < runtime.NumCPU()

// Occupy makes some CPUs the home of a worker that runs cases on a number of threads.
// Call it on the worker's locked thread, before a library is loaded, and again
// whenever the CPUs change.
//
// Thread i of the Go kernels, and of an OpenMP library, then has one CPU: the i-th in
// an order that spreads them over NUMA nodes and cores. On a host of several nodes,
// a timed buffer is first touched by the threads that will work on it.
//
// The calling thread keeps all the CPUs, since the threads that a library starts inherit
// its affinity, and the library counts them by it. [parallel.ReturnCaller] moves it back
// to the first CPU.
func Occupy(cpus []int, threads int) {
	Bind(cpus)
	if hasQuota {
		return
	}
	t := localTopology()
	order := t.spread(cpus)
	parallel.Pin(order, t.hasSeveralNodes())
	if threads > 1 && threads <= len(cpus) {
		bindOpenMP(order)
	}
}

// Share is [Occupy] for CPUs that other ranks use too. No thread is then tied to one.
func Share(cpus []int) {
	Bind(cpus)
	parallel.Pin(nil, false)
}

func (t topology) hasSeveralNodes() bool {
	nodes := map[int]bool{}
	for _, p := range t {
		nodes[p.node] = true
	}
	return len(nodes) > 1
}

// openMPPlacement lists the variables by which OpenMP's runtimes place their threads.
var openMPPlacement = []string{"OMP_PLACES", "OMP_PROC_BIND", "GOMP_CPU_AFFINITY", "KMP_AFFINITY", "KMP_HW_SUBSET"}

// boundOpenMP is set while OMP_PLACES and OMP_PROC_BIND are ours.
var boundOpenMP bool

// bindOpenMP does nothing if the placement is set already. A runtime reads it only once.
func bindOpenMP(order []int) {
	if slices.ContainsFunc(openMPPlacement, func(name string) bool { return os.Getenv(name) != "" }) {
		return
	}
	// Setenv fails only for a bad name.
	_ = os.Setenv("OMP_PLACES", openMPPlaces(order))
	_ = os.Setenv("OMP_PROC_BIND", "close") // Thread i takes place i.
	boundOpenMP = true
}

// openMPPlaces has a place for each CPU. The runtime binds the calling thread to the
// first place, so that one holds every CPU.
func openMPPlaces(order []int) string {
	places := []string{bench.List(order)}
	for i := 1; i < len(order); i++ {
		places = append(places, bench.List(order[i:i+1]))
	}
	return "{" + strings.Join(places, "},{") + "}"
}

// Unbind undoes [Occupy] and a launcher's binding. The calling thread, and the
// processes that it starts, may then use every CPU of the cgroup.
func Unbind() error {
	parallel.Pin(nil, false)
	if boundOpenMP {
		_ = os.Unsetenv("OMP_PLACES")
		_ = os.Unsetenv("OMP_PROC_BIND")
		boundOpenMP = false
	}
	defer runtime.SetDefaultGOMAXPROCS()
	return bindToAll()
}
