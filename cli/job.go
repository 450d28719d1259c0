package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// This file has a session's part in a job that spans the whole command: one that
// the user started, or one that --each-node starts.

// countTasks joins the job of a launcher that does not say how many tasks it has started.
func (s *session) countTasks() (err error) {
	if s.rank, err = s.open(); err != nil {
		return err
	}
	s.task.Tasks = s.rank.Group().Size()
	if s.inJob() {
		return nil
	}
	if s.task.Rank > 0 {
		// Only the later tasks can know this, so they must not leave it to the first.
		fmt.Fprintf(s.stderr, "hpcbench: task %d: %v: it does not belong to %s\n", s.task.Rank, worker.ErrSeparateJobs, s.rank.Hello().Info.Version)
		return exitStatus(2)
	}
	return s.rank.Leave()
}

func (s *session) inJob() bool { return s.task.Tasks > 1 }

func (s *session) fitToJob(selection *sweep.Selection) error {
	tasks := strconv.Itoa(s.task.Tasks)
	if set := selection.Setting("ranks"); set == nil {
		selection.Settings = append(selection.Settings, sweep.Setting{Axis: "ranks", Values: []string{tasks}})
	} else if !slices.Equal(set.Values, []string{tasks}) {
		return fmt.Errorf("this job has %s ranks, which --set cannot change; for several counts, start one hpcbench with --launcher", tasks)
	}
	selection.Only = func(t *sweep.Target) bool { return t.Impl.Distributed() }
	selection.Why = "started as " + tasks + " tasks, hpcbench runs the MPI cases; --each-node runs the others"
	return nil
}

// jobTarget returns the one MPI of a job that spans the whole command.
func (s *session) jobTarget() (*sweep.Target, error) {
	targets := slices.DeleteFunc(slices.Clone(s.Catalog.Targets), func(t *sweep.Target) bool { return !t.Impl.Distributed() })
	if len(targets) != 1 {
		return nil, errors.New("a job runs on one MPI; give --mpi once")
	}
	return targets[0], nil
}

// open loads the MPI of the user's job, and enters the job unless this task has done so.
func (s *session) open() (*worker.Rank, error) {
	if s.rank != nil {
		return s.rank, nil
	}
	target, err := s.jobTarget()
	if err != nil {
		return nil, onceInJob(err)
	}
	machine.ForgetOuterStep()
	stdout, err := worker.ShieldStdout()
	if err != nil {
		return nil, err
	}
	s.stdout = stdout
	rank, err := worker.Open(s.Catalog, target, 0, s.task.Tasks)
	if restart, ok := errors.AsType[*bench.Restart](err); ok {
		err = restart.Exec(stdout)
	}
	if errors.Is(err, worker.ErrSeparateJobs) || errors.Is(err, worker.ErrMixedLibraries) {
		return nil, onceInJob(err)
	} else if err != nil {
		return nil, fmt.Errorf("task %d on %s: %w", s.task.Rank, machine.Host(), err)
	}
	return rank, nil
}

// join enters the user's job. If rank 0 has met an obstacle, all tasks leave
// again: had it left alone, the others would wait in MPI_Init for ever.
func (s *session) join(obstacle error) (*worker.Rank, error) {
	rank, err := s.open()
	if err != nil {
		return nil, err
	}
	hindered, err := worker.Share(rank.Group(), obstacle != nil)
	if err == nil && slices.Contains(hindered, true) {
		return nil, cmp.Or(errors.Join(obstacle, rank.Leave()), error(exitStatus(0)))
	}
	return rank, err
}

// refuse ends the command for an obstacle that, in a job, only rank 0 meets.
func (s *session) refuse(obstacle error) error {
	if s.inJob() {
		_, obstacle = s.join(obstacle)
	}
	return obstacle
}

// relaunch runs this same command as a job, under the user's launcher. Its
// tasks cannot tell a terminal, so they are told the format.
func (s *session) relaunch(ctx context.Context, format string) error {
	target, err := s.jobTarget()
	if err != nil {
		return err
	}
	ranks := 2
	if set := s.selection.Setting("ranks"); set != nil {
		if ranks, err = strconv.Atoi(set.Values[0]); err != nil || ranks < 1 || len(set.Values) > 1 {
			return errors.New("with --each-node, --set ranks takes one number: the tasks to start")
		}
	} else if strings.Contains(strings.Join(s.Launcher, " "), "{ranks}") {
		s.progress.Say("starting 2 tasks; --set ranks=N starts one for each of N hosts")
	}
	info, err := s.Probe(ctx, target)
	if err != nil {
		return fmt.Errorf("--each-node gathers its results by MPI: %w", err)
	}
	launch, err := s.Launch(harness.Library{Target: target, Info: info}, ranks)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	words := slices.Concat(launch.Command, []string{self}, os.Args[1:], []string{"--" + launchedFlag, "--format", cmp.Or(format, "bench")})
	job := exec.CommandContext(ctx, words[0], words[1:]...)
	job.Env, job.Stdout, job.Stderr = append(machine.EnvironOutsideJob(), launch.Env...), s.stdout, s.stderr
	job.SysProcAttr, job.Cancel = worker.Attributes(), func() error { return job.Process.Signal(syscall.SIGTERM) }
	err = job.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		err = exitStatus(exit.ExitCode())
	}
	return cmp.Or(context.Cause(ctx), err)
}

// launchedFlag marks the command that relaunch starts.
const launchedFlag = "launched"
