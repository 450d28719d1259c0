package machine

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
)

// taskShape lists the variables by which a job's request for tasks passes to its
// steps. They would hold a step to one task a host, or a task to a few CPUs.
var taskShape = []string{
	"SLURM_CPUS_PER_TASK", "SRUN_CPUS_PER_TASK", "SLURM_TRES_PER_TASK", "SLURM_GPUS_PER_TASK", "SLURM_CPUS_PER_GPU",
	"SLURM_NTASKS_PER_NODE", "SLURM_NTASKS_PER_SOCKET", "SLURM_NTASKS_PER_CORE", "SLURM_NTASKS_PER_GPU", "SLURM_NTASKS_PER_TRES",
	"SLURM_EXACT", "SLURM_DISTRIBUTION", "SLURM_CPU_BIND_TYPE", "SLURM_CPU_BIND_LIST", "SLURM_LABELIO",
}

// WholeStep wraps a command that starts a step of Slurm, as srun and mpiexec do. The
// step gets all the job's CPUs on its hosts, unbound, even while a shell's step holds
// them. These are variables and not flags, so that an older Slurm ignores them.
func WholeStep(command ...string) []string {
	words := []string{"env"}
	for _, name := range taskShape {
		if _, set := os.LookupEnv(name); set {
			words = append(words, "-u", name)
		}
	}
	return slices.Concat(words, []string{"SLURM_OVERLAP=1", "SLURM_CPU_BIND=none", "SLURM_EXPORT_ENV=ALL"}, command)
}

// Srun returns the command that starts tasks on some hosts of the allocation, and
// passes standard input to the first. A step on one host always gets the same host:
// this one, if it is a compute node.
func Srun(tasks, hosts int, options ...string) []string {
	words := []string{"srun", "--quiet", "--nodes=" + strconv.Itoa(hosts), "--ntasks=" + strconv.Itoa(tasks), "--input=0"}
	switch here := os.Getenv("SLURMD_NODENAME"); {
	case hosts > 1:
	case here != "":
		words = append(words, "--nodelist="+here)
	default:
		words = append(words, "--relative=0")
	}
	return WholeStep(append(words, options...)...)
}

// SrunOn returns the command that starts one task, of no MPI job, on a host of the allocation.
func SrunOn(host string) []string {
	return WholeStep("srun", "--quiet", "--nodes=1", "--ntasks=1", "--input=0", "--mpi=none", "--nodelist="+host)
}

// ComputeCommand returns the words that start a program on a compute node, with all
// the job's CPUs there. It returns nil if this process already has those.
func ComputeCommand() []string {
	a := ThisAllocation()
	if a.Scheduler != Slurm || ThisTask().Tasks != 0 { // A task stays where the user has put it.
		return nil
	}
	if _, err := exec.LookPath("srun"); err != nil {
		return nil
	}
	onLoginNode := os.Getenv("SLURMD_NODENAME") == ""
	lacksCPUs := len(Affinity()) < min(a.cpus, len(localTopology()))
	if !onLoginNode && (!lacksCPUs || findSlurmTask().hasMoreCPUs()) {
		return nil
	}
	return Srun(1, 1, "--mpi=none")
}

// hasMoreCPUs reports whether Slurm's task has CPUs that this process lacks. The user
// has then chosen this process's CPUs, as with taskset.
func (t slurmTask) hasMoreCPUs() bool {
	return t.pid != "" && len(parseList(local.field("/proc/"+t.pid+"/status", "Cpus_allowed_list"))) > len(Affinity())
}
