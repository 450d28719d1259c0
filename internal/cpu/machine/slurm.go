package machine

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A slurmTask is the process that Slurm started, and from which this one descends.
// It is the zero value if there is none in sight.
type slurmTask struct {
	pid     string
	environ []string
}

func findSlurmTask() slurmTask {
	pid := os.Getenv("SLURM_TASK_PID")
	environ := procWords(pid, "environ")
	// On another host, or in a container, the number may be that of any process.
	if !slices.Contains(environ, "SLURM_TASK_PID="+pid) {
		return slurmTask{}
	}
	return slurmTask{pid, environ}
}

// passedOn reports whether some variables are here as they were in the task.
func (t slurmTask) passedOn(names []string) bool {
	return t.pid != "" && !slices.ContainsFunc(names, func(name string) bool {
		value, set := os.LookupEnv(name)
		return set && !slices.Contains(t.environ, name+"="+value)
	})
}

// isBatchScript reports whether the task is the script of sbatch, which has the
// variables of whichever step it was submitted from.
func (t slurmTask) isBatchScript() bool {
	if t.pid == "" {
		return false
	}
	isScript := func(word string) bool { return filepath.Base(word) == "slurm_script" }
	parent := strings.Join(procWords(statusOf(t.pid).parent, "cmdline"), "")
	return strings.Contains(parent, ".batch]") || slices.ContainsFunc(procWords(t.pid, "cmdline"), isScript)
}

// isInteractive reports whether the task is the shell of srun --pty or of salloc.
// SLURM_PTY_PORT alone does not show that, since the steps started there inherit it.
func (t slurmTask) isInteractive() bool {
	switch {
	case os.Getenv("SLURM_PTY_PORT") == "":
		return false
	case t.pid == "":
		return statusOf("self").hasTerminal
	}
	// An interactive shell gives each command a process group of its own.
	task := statusOf(t.pid)
	return task.hasTerminal && task.group != statusOf("self").group
}

// ForgetOuterStep removes the variables of PMI that a step of srun --mpi=pmix has
// inherited from the step of its shell. They would suggest the wrong MPI, and name
// a descriptor that is not open here.
func ForgetOuterStep() {
	thisStep := os.Getenv("SLURM_JOB_ID") + "." + os.Getenv("SLURM_STEP_ID")
	owner := os.Getenv("PMI_JOBID")
	if owner == "" || owner == thisStep || os.Getenv("PMIX_RANK") == "" || !findSlurmTask().passedOn(pmiLauncher.all()) {
		return
	}
	for _, name := range []string{"PMI_JOBID", "PMI_RANK", "PMI_SIZE", "PMI_FD"} {
		_ = os.Unsetenv(name) // it fails only for a bad name
	}
}

// SuspendedSince asks Slurm whether it has held a job suspended at any moment
// since a time. It reports false if there is no answer.
func SuspendedSince(ctx context.Context, job string, since time.Time) bool {
	if _, err := strconv.ParseUint(job, 10, 64); err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "scontrol", "show", "job", job)
	cmd.Env = append(os.Environ(), "SLURM_TIME_FORMAT=%s")
	text, _ := cmd.Output()
	if strings.Contains(string(text), "JobState=SUSPENDED") {
		return true
	}
	// SuspendTime is when the job was last suspended or resumed.
	match := suspendTime.FindSubmatch(text)
	if match == nil {
		return false
	}
	seconds, _ := strconv.ParseInt(string(match[1]), 10, 64)
	return seconds >= since.Unix()
}

var suspendTime = regexp.MustCompile(`\bSuspendTime=(\d+)\s`)
