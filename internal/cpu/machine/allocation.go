package machine

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// A Scheduler is a batch system.
type Scheduler string

// The schedulers that hpcbench knows.
const (
	Slurm Scheduler = "Slurm"
	PBS   Scheduler = "PBS"
	LSF   Scheduler = "LSF"
)

// An Allocation is the hosts that a scheduler has granted. Outside one, it is the zero value.
type Allocation struct {
	Scheduler Scheduler
	Hosts     int
	// HostFile lists the hosts for mpiexec, under PBS and LSF.
	HostFile string

	// These are for one host, the poorest if they differ. Each is 0 if it is not known.
	cpus, tasks, memory int
}

// ThisAllocation reads the variables of the scheduler that this process runs under.
func ThisAllocation() Allocation {
	return readAllocation(len(Affinity()), len(localTopology()))
}

// CheckAllocation returns an error if a scheduler has granted hosts that cannot be
// learnt, as in a container without PBS's spool folder.
func CheckAllocation() error {
	file := os.Getenv("PBS_NODEFILE")
	if os.Getenv("PBS_JOBID") == "" || file == "" {
		return nil
	}
	if _, err := os.ReadFile(file); err != nil {
		return fmt.Errorf("cannot learn the hosts of the PBS job: %w; unset PBS_NODEFILE to use this host alone", err)
	}
	return nil
}

// readAllocation is for a process that may use some of its host's online CPUs.
func readAllocation(usable, online int) Allocation {
	return cmp.Or(slurmAllocation(), pbsAllocation(usable, online), lsfAllocation(usable, online))
}

func slurmAllocation() Allocation {
	hosts := number(os.Getenv("SLURM_JOB_NUM_NODES"))
	if os.Getenv("SLURM_JOB_ID") == "" || hosts < 1 {
		return Allocation{}
	}
	// The variable reads like 128(x7),64.
	var counts []int
	for item := range strings.SplitSeq(os.Getenv("SLURM_JOB_CPUS_PER_NODE"), ",") {
		count, _, _ := strings.Cut(item, "(")
		counts = append(counts, number(count))
	}
	cpus := slices.Min(counts)
	mib := cmp.Or(number(os.Getenv("SLURM_MEM_PER_NODE")), cpus*number(os.Getenv("SLURM_MEM_PER_CPU")))
	return Allocation{Scheduler: Slurm, Hosts: hosts, cpus: cpus, tasks: number(os.Getenv("SLURM_NTASKS")) / hosts, memory: mib << 20}
}

// pbsAllocation reads the node file, which names a host once for each of its tasks.
func pbsAllocation(usable, online int) Allocation {
	if os.Getenv("PBS_JOBID") == "" {
		return Allocation{}
	}
	file := os.Getenv("PBS_NODEFILE")
	tasks := map[string]int{}
	for host := range strings.FieldsSeq(local(file)) {
		tasks[host]++
	}
	// NCPUS is the threads of a task if the job names those, and else the CPUs of a chunk.
	ncpus := number(os.Getenv("NCPUS"))
	a, even := allocationOf(PBS, file, tasks)
	switch {
	case !even:
	case usable < online: // PBS has confined this script to the job's CPUs.
		a.cpus = usable
	case a.tasks*ncpus == online && a.tasks != ncpus:
		a.cpus = online
	default:
		a.cpus = max(a.tasks, ncpus)
	}
	return a
}

// lsfAllocation reads LSB_MCPU_HOSTS, in which each host is followed by its slots.
func lsfAllocation(usable, online int) Allocation {
	if os.Getenv("LSB_JOBID") == "" {
		return Allocation{}
	}
	tasks := map[string]int{}
	for pair := range slices.Chunk(strings.Fields(os.Getenv("LSB_MCPU_HOSTS")), 2) {
		tasks[pair[0]] += number(pair[len(pair)-1])
	}
	a, even := allocationOf(LSF, os.Getenv("LSB_DJOB_HOSTFILE"), tasks)
	if even && (usable < online || os.Getenv("LSB_EXCLUSIVE") == "Y") {
		a.cpus = usable // A slot may be several CPUs.
	}
	return a
}

// allocationOf gives each task one CPU, and reports whether there are hosts and all
// have equal tasks. Only then does the first host, on which a script runs, speak for all.
func allocationOf(s Scheduler, hostFile string, tasks map[string]int) (a Allocation, even bool) {
	counts := slices.Collect(maps.Values(tasks))
	if len(counts) == 0 {
		return Allocation{}, false
	}
	least := slices.Min(counts)
	return Allocation{Scheduler: s, Hosts: len(counts), HostFile: hostFile, cpus: least, tasks: least}, least == slices.Max(counts)
}
