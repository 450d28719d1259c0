package machine

import (
	"os"
	"regexp"
	"slices"
	"strconv"
)

// A Task is this process's place among those that a launcher started.
type Task struct {
	Rank int
	// Tasks is 0 if there was no launcher, or [UnknownSize].
	Tasks int
}

// UnknownSize stands for the tasks of a launcher that leaves it to MPI to count them.
const UnknownSize = -1

// launcherVariables are those by which a launcher tells a task its place.
type launcherVariables struct {
	rank, size string
	// others tell this launcher's tasks from those of a Slurm step that has the same rank and size.
	others []string
}

func (l launcherVariables) all() []string { return append([]string{l.rank, l.size}, l.others...) }

var (
	openMPILauncher = launcherVariables{rank: "OMPI_COMM_WORLD_RANK", size: "OMPI_COMM_WORLD_SIZE"}
	// pmiLauncher is Hydra, or any other that speaks PMI.
	pmiLauncher = launcherVariables{rank: "PMI_RANK", size: "PMI_SIZE", others: []string{"PMI_FD", "MPI_LOCALNRANKS", "PALS_APID"}}
	// palsLauncher is Cray's, which need not give a size.
	palsLauncher = launcherVariables{rank: "PALS_RANKID", size: "PALS_WORLD_SIZE", others: []string{"PALS_APID"}}
)

// ThisTask finds the launcher that started this process, from its variables.
//
// Variables are inherited, so they may be those of an outer job. Under Slurm,
// another launcher counts only if it has changed them since Slurm started its
// task. And that task is no job if it is a batch script or an interactive shell.
func ThisTask() Task {
	slurm := findSlurmTask()
	for _, l := range []launcherVariables{openMPILauncher, pmiLauncher, palsLauncher} {
		rank, err := strconv.Atoi(os.Getenv(l.rank))
		if err != nil || slurm.passedOn(l.all()) {
			continue
		}
		if size, err := strconv.Atoi(os.Getenv(l.size)); err == nil {
			return Task{rank, size}
		}
		if os.Getenv(palsLauncher.rank) != "" {
			return Task{rank, UnknownSize}
		}
	}
	rank, rankErr := strconv.Atoi(os.Getenv("SLURM_PROCID"))
	size, sizeErr := strconv.Atoi(os.Getenv("SLURM_STEP_NUM_TASKS"))
	if rankErr != nil || sizeErr != nil || slurm.isBatchScript() || rank == 0 && slurm.isInteractive() {
		return Task{}
	}
	return Task{rank, size}
}

var (
	// jobVariable matches the variables that tie a process to its job.
	jobVariable = regexp.MustCompile(`^(PMI_|PMIX_[^M]|HYDI_|MPI_LOCAL|PRTE_LAUNCHED|OMPI_[^M=]|OMPI_MCA_(ess|orte_|pmix|num_procs|initial_wdir|shmem_RUNTIME)|` +
		`PALS_(RANKID|LOCAL_|WORLD_SIZE|NODEID|APID|APINFO|SPOOL_DIR))`)
	rankVariable = regexp.MustCompile(`^(OMPI_COMM_WORLD_RANK|PMI_RANK|PMIX_RANK|PALS_RANKID)=`)
)

// EnvironOutsideJob returns the environment for a process that is no part of the
// job that started this one, or its shell. A launcher would refuse to start inside
// another's job.
func EnvironOutsideJob() []string {
	if !slices.ContainsFunc(os.Environ(), rankVariable.MatchString) {
		return os.Environ()
	}
	return slices.DeleteFunc(os.Environ(), jobVariable.MatchString)
}
