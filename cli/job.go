package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// This file has a session's part in a job that spans the whole command: one that
// the user started, or one that --each-node has started.

// countTasks joins the job of a launcher that does not say how many tasks it has started.
func (s *session) countTasks() (err error) {
	s.rank, err = s.open()
	if err != nil {
		return err
	}
	s.task.Tasks = s.rank.Job().Size()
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
	if s.RanksGiven && s.Machine.Ranks != s.task.Tasks {
		return fmt.Errorf("this job has %s ranks, which --ranks cannot change; start one hpcbench, which then starts its own ranks", tasks)
	}
	s.Machine.Ranks = s.task.Tasks
	selection.Only = func(t *sweep.Target) bool { return t.Impl.Distributed() }
	selection.Why = "started as " + tasks + " tasks, hpcbench runs the MPI cases; --each-node runs the others"
	return nil
}

// jobTarget returns the one MPI of a job that spans the whole command.
func (s *session) jobTarget() (*sweep.Target, error) {
	targets := slices.DeleteFunc(slices.Clone(s.Catalog.Targets), func(t *sweep.Target) bool { return t.Impl.Launch == nil })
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
	hindered, err := bench.Any(rank.Job(), obstacle != nil)
	if err == nil && hindered {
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

// performInJob is the part of one task in an action.
func (s *session) performInJob(a action) error {
	rank, err := s.join(nil)
	if err != nil {
		return err
	}
	first := rank.Job().Rank() == 0
	if s.eachNode {
		o, cut := s.EachNode(rank.Job(), s.selected, a.work)
		var verdict error
		if first {
			verdict = s.conclude(a, o, cut)
		}
		s.saved, err = bench.Any(rank.Job(), s.saved)
		return errors.Join(verdict, err, rank.Leave())
	}
	if !first {
		return rank.Follow()
	}
	s.Job = rank
	rank.Trace = s.Echo
	if s.selection.Check {
		s.progress.Say("in a job, a crash or a hang ends the check, and --verbose names the case; without srun or mpiexec it costs one case")
	}
	o, cut := a.work()
	return errors.Join(s.conclude(a, o, cut), rank.Close())
}
