package machine

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
)

// server returns the files of a host with 2 sockets, each a NUMA node of 2 caches of
// 4 cores. As on most servers, CPUs 16 to 31 are the second threads of 0 to 15. A third
// node has memory alone.
func server() files {
	var listing strings.Builder
	listing.WriteString(`/proc/meminfo:MemTotal:       67108864 kB
/proc/meminfo:MemAvailable:   1000 kB
/proc/cpuinfo:cpu family	: 25
/proc/cpuinfo:model		: 1
/proc/cpuinfo:model name	: Test CPU: large
/proc/cpuinfo:cpu MHz		: 1499.871
/proc/sys/kernel/osrelease:6.1.0-18-amd64
/sys/kernel/mm/transparent_hugepage/enabled:always [madvise] never
/sys/devices/system/cpu/online:0-31
/sys/devices/system/node/online:0-2
/sys/devices/system/node/node0/cpulist:0-7,16-23
/sys/devices/system/node/node1/cpulist:8-15,24-31
/sys/devices/system/node/node2/cpulist:
`)
	for cpu := range 32 {
		add := func(name, text string) { fmt.Fprintf(&listing, "%s:%s\n", cpuFile(cpu, name), text) }
		core := cpu % 16
		first := core / 4 * 4
		siblings := fmt.Sprintf("%d,%d", core, core+16)
		add("topology/thread_siblings_list", siblings)
		add("cpufreq/scaling_governor", "performance")
		add("cpufreq/cpuinfo_max_freq", "3700000")
		for index, cache := range [][4]string{
			{"1", "Data", "32K", siblings},
			{"1", "Instruction", "32K", siblings},
			{"2", "Unified", "1024K", siblings},
			{"3", "Unified", "32768K", fmt.Sprintf("%d-%d,%d-%d", first, first+3, first+16, first+19)},
		} {
			for i, name := range []string{"level", "type", "size", "shared_cpu_list"} {
				add(fmt.Sprintf("cache/index%d/%s", index, name), cache[i])
			}
		}
	}
	return recorded(listing.String())
}

// setScheduler replaces the variables of every scheduler by some, which semicolons separate.
func setScheduler(t *testing.T, variables string) {
	t.Helper()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		for _, prefix := range []string{"SLURM", "PBS_", "LSB_", "NCPUS"} {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "")
			}
		}
	}
	for variable := range strings.SplitSeq(variables, ";") {
		if name, value, found := strings.Cut(variable, "="); found {
			t.Setenv(name, value)
		}
	}
}

func TestDescribe(t *testing.T) {
	const (
		slurm = "SLURM_JOB_ID=7;SLURM_JOB_NUM_NODES=8;"
		full  = slurm + "SLURM_JOB_CPUS_PER_NODE=32(x8);"
		pbs   = "PBS_JOBID=7;"
		lsf   = "LSB_JOBID=7;"
	)
	// A size is the CPUs of a host, then the hosts, the ranks and a host's GiB.
	type size [4]int
	for _, c := range []struct {
		name, variables string
		nodeFile        string
		cpus            string // that the job may use, if not all
		task            Task
		want            size
	}{
		{name: "no scheduler", want: size{32, 1, 16, 64}},
		{name: "one core of two threads", cpus: "3,19", want: size{2, 1, 2, 64}},
		{name: "one CPU", cpus: "3", want: size{1, 1, 1, 64}},
		{name: "a stale job number", variables: "SLURM_JOB_ID=7;PBS_JOBID=7;LSB_JOBID=7", want: size{32, 1, 16, 64}},

		{name: "whole nodes", variables: full + "SLURM_MEM_PER_NODE=0", want: size{32, 8, 128, 64}},
		{name: "one task a node", variables: full + "SLURM_NTASKS=8;SLURM_CPUS_PER_TASK=32", want: size{32, 8, 128, 64}},
		{name: "a task on each thread", variables: full + "SLURM_NTASKS=256", want: size{32, 8, 256, 64}},
		{name: "a limit on memory", variables: full + "SLURM_MEM_PER_NODE=8192", want: size{32, 8, 128, 8}},
		{name: "uneven and unconfined", variables: slurm + "SLURM_JOB_CPUS_PER_NODE=32(x6),4,8;SLURM_MEM_PER_CPU=1024", want: size{4, 8, 32, 4}},
		{name: "a task of a step", variables: full + "SLURM_STEP_NUM_NODES=3", task: Task{1, 6}, want: size{32, 3, 6, 64}},
		{name: "the only task of a step", variables: full, task: Task{0, 1}, want: size{32, 1, 16, 64}},

		{name: "PBS, one task a node", variables: pbs + "NCPUS=32", nodeFile: "a b c", want: size{32, 3, 48, 64}},
		{name: "PBS, tasks with threads", variables: pbs + "NCPUS=16", nodeFile: "a a b b", want: size{32, 2, 32, 64}},
		{name: "PBS, part of a node", variables: pbs + "NCPUS=2", nodeFile: "a b a b", want: size{2, 2, 4, 64}},
		{name: "PBS, confined", variables: pbs + "NCPUS=1", nodeFile: "a b", cpus: "0-7", want: size{8, 2, 16, 64}},
		{name: "PBS, uneven", variables: pbs + "NCPUS=32", nodeFile: "a a a b b", want: size{2, 2, 4, 64}},

		{name: "LSF", variables: lsf + "LSB_MCPU_HOSTS=a 16 b 16 ", want: size{16, 2, 32, 64}},
		{name: "LSF, slots of several CPUs", variables: lsf + "LSB_MCPU_HOSTS=a 1 b 1", cpus: "0-7", want: size{8, 2, 16, 64}},
		{name: "LSF, exclusive", variables: lsf + "LSB_MCPU_HOSTS=a 1 b 1;LSB_EXCLUSIVE=Y", want: size{32, 2, 32, 64}},
	} {
		t.Run(c.name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "nodes")
			if err := os.WriteFile(file, []byte(strings.ReplaceAll(c.nodeFile+" ", " ", "\n")), 0o600); err != nil {
				t.Fatal(err)
			}
			setScheduler(t, c.variables+";PBS_NODEFILE="+file)
			cpus := parseList("0-31")
			if c.cpus != "" {
				cpus = parseList(c.cpus)
			}
			a := readAllocation(len(cpus), 32)
			m := describe(newComputeNode(server(), cpus, a.memory), a, c.task)
			if got := (size{m.Cores, m.Hosts, m.Ranks, m.Memory >> 30}); got != c.want {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestOnlyTheJobsCachesAndNodesCount(t *testing.T) {
	for cpus, want := range map[string][2]int{"0-31": {2, 16 + 4*32}, "1-2,17": {1, 2 + 32}, "7-8": {2, 2 + 2*32}} {
		m := describe(newComputeNode(server(), parseList(cpus), 0), Allocation{}, Task{})
		if got := [2]int{m.NUMANodes, m.Cache >> 20}; got != want {
			t.Errorf("CPUs %s: got %v nodes and MiB of cache, want %v", cpus, got, want)
		}
	}
}

func TestAHostThatTellsLittle(t *testing.T) {
	host := recorded("/sys/devices/system/cpu/online:0-3\n/proc/meminfo:MemTotal: 1048576 kB\n/proc/cpuinfo:cpu MHz : 2445.406\n")
	node := newComputeNode(host, parseList("0-3"), 0)
	want := bench.Machine{Cores: 4, NUMANodes: 1, Memory: 1 << 30, Hosts: 1, Ranks: 4}
	if got := describe(node, Allocation{}, Task{}); got != want {
		t.Errorf("got %+v", got)
	}
	if got := fmt.Sprint(node.facts()); got != "[{cores 4} {physical-cores 4} {clock 2450 MHz} {memory 1.0 GiB} {numa 4}]" {
		t.Errorf("got %s", got)
	}
}

func TestFacts(t *testing.T) {
	want := []Fact{
		{"cores", "32"}, {"physical-cores", "16"}, {"cpu-family", "25"}, {"clock", "3700 MHz"}, {"governor", "performance"},
		{"memory", "64.0 GiB"}, {"numa", "16,16"}, {"caches", "L1d=16x32KiB L1i=16x32KiB L2=16x1024KiB L3=4x32768KiB"},
		{"kernel", "6.1.0-18-amd64"}, {"huge-pages", "madvise"},
	}
	if got := newComputeNode(server(), parseList("0-31"), 0).facts(); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if got := processorName(server()); got != "Test CPU: large" {
		t.Errorf("got %q", got)
	}
}

// The listing must have every file that a description reads.
func TestAHostReadsTheSameThroughALauncher(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has these files")
	}
	facts := func(host files) []Fact {
		// Without a driver for the clock, its reading may change at any time.
		return slices.DeleteFunc(newComputeNode(host, Affinity(), 0).facts(), func(f Fact) bool { return f.Key == "clock" })
	}
	remote := readThrough([]string{"env"})
	if got, want := facts(remote), facts(local); !slices.Equal(got, want) || processorName(remote) != CPU() {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlyALoginNodeSendsItsWorkersAway(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "srun"), nil, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder)
	const job = "SLURM_JOB_ID=7;SLURM_JOB_NUM_NODES=2;SLURM_JOB_CPUS_PER_NODE=1(x2);"
	for variables, away := range map[string]bool{
		"":                        false,
		job:                       true,
		job + "SLURMD_NODENAME=a": false,
		job + "SLURM_PROCID=0;SLURM_STEP_NUM_TASKS=2": false,
	} {
		setScheduler(t, variables)
		if command := ComputeCommand(); slices.Contains(command, "srun") != away {
			t.Errorf("%s: got %v", variables, command)
		}
	}
}
