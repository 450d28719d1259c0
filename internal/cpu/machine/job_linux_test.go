package machine

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// TestMain lets the test binary stand in for hpcbench inside a job.
func TestMain(m *testing.M) {
	if os.Getenv("PRINT_TASK") != "" {
		fmt.Printf("task %v\n", ThisTask())
		return
	}
	m.Run()
}

// terminal returns the slave side of a new pseudo-terminal.
func terminal(t *testing.T) *os.File {
	t.Helper()
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = master.Close() })
	number, err := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)
	if err == nil {
		err = unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	slave, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = slave.Close() })
	return slave
}

// The variables and processes are those that Slurm 22.05 gives. The step slurm of
// scripts/cluster-acceptance tries the real ones.
func TestThisTask(t *testing.T) {
	const (
		step     = "SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4 "
		ptyStep  = step + "SLURM_PTY_PORT=1 "
		pmi2     = "PMI_RANK=0 PMI_SIZE=4 PMI_FD=9 "
		hydra    = "PMI_RANK=0 PMI_SIZE=4 PMI_FD=9 MPI_LOCALNRANKS=4 "
		commands = "set -m; " // as in an interactive shell
	)
	for _, c := range []struct {
		name, variables string
		// script is Slurm's task, if there is one. In it, $SELF stands for hpcbench.
		script, file string
		pty          bool
		want         Task
	}{
		{name: "no job"},
		{name: "salloc", variables: "SLURM_JOB_ID=7 SLURM_NTASKS=4"},
		{name: "srun", variables: step, script: "exec $SELF", want: Task{0, 4}},
		{name: "srun of a wrapper", variables: step + pmi2, script: "$SELF", want: Task{0, 4}},
		{name: "srun --pty of a shell", variables: ptyStep, script: commands + "$SELF", pty: true},
		{name: "srun --pty of a shell, with PMI", variables: ptyStep + pmi2, script: commands + "$SELF", pty: true},
		{name: "srun --pty of hpcbench", variables: ptyStep, script: "exec $SELF", pty: true, want: Task{0, 4}},
		{name: "srun in that shell", variables: ptyStep, script: "exec $SELF", want: Task{0, 4}},
		{name: "its later task, with the shell's PMI", variables: ptyStep + pmi2 + "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2", script: "exec $SELF", want: Task{1, 2}},
		{name: "Hydra in that shell", variables: ptyStep + pmi2, script: commands + hydra + "$SELF", pty: true, want: Task{0, 4}},
		{name: "Open MPI in a step", variables: step, script: "OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=8 $SELF", want: Task{5, 8}},
		{name: "sbatch", variables: "SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_NTASKS=4", script: "$SELF", file: "slurm_script"},
		{name: "sbatch from that shell", variables: ptyStep + pmi2, script: "$SELF", file: "slurm_script"},
		{name: "Hydra in that batch script", variables: ptyStep + pmi2, script: hydra + "$SELF", file: "slurm_script", want: Task{0, 4}},
		{name: "Hydra on another host", variables: ptyStep + hydra + "PMI_RANK=3 SLURM_TASK_PID=1", want: Task{3, 4}},
		{name: "PALS with PMI", variables: "PALS_RANKID=2 PMI_RANK=2 PMI_SIZE=4", want: Task{2, 4}},
		{name: "PALS alone", variables: "PALS_RANKID=2", want: Task{2, UnknownSize}},
		{name: "PALS in a batch script", variables: "SLURM_PROCID=0", script: "PALS_RANKID=2 $SELF", file: "slurm_script", want: Task{2, UnknownSize}},
	} {
		t.Run(c.name, func(t *testing.T) {
			self, err := os.Executable()
			if err != nil {
				t.Fatal(err)
			}
			cmd := exec.CommandContext(t.Context(), self)
			if c.script != "" {
				script := filepath.Join(t.TempDir(), cmp.Or(c.file, "task"))
				if err := os.WriteFile(script, []byte(c.script+"\ntrue\n"), 0o600); err != nil {
					t.Fatal(err)
				}
				cmd = exec.CommandContext(t.Context(), "sh", "-c", `SLURM_TASK_PID=$$ exec sh "$0"`, script)
			}
			cmd.Env = slices.Concat([]string{"PRINT_TASK=1", "SELF=" + self, "PATH=" + os.Getenv("PATH")}, strings.Fields(c.variables))
			cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: c.pty}
			if c.pty {
				cmd.Stdin = terminal(t)
			}
			out, err := cmd.CombinedOutput()
			if got := regexp.MustCompile(`task .*`).Find(out); err != nil || string(got) != fmt.Sprint("task ", c.want) {
				t.Errorf("got %s (%v), want %v", out, err, c.want)
			}
		})
	}
}
