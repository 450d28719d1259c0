package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/machine"
	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/sweep"
	"github.com/hpcbench/hpcbench/internal/worker"
)

// A session is what run and check have in common: a harness, its cases, and
// perhaps the job that the user started them in.
type session struct {
	*harness.Harness
	selection sweep.Selection
	selected  *sweep.Selected
	task      machine.Task
	rank      *worker.Rank // this task, once it has joined the user's job
	eachNode  bool
	// saved is set once the results file is written. On each node, every rank learns of that.
	saved          bool
	progress       *report.Progress
	stdout, stderr io.Writer
}

// newSession checks the flags and selects the cases. It starts nothing.
func newSession(cmd *cobra.Command, cases *selectionFlags, libraries *libraryFlags, check, eachNode bool) (*session, error) {
	s := &session{task: machine.ThisTask(), eachNode: eachNode, stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr()}
	s.progress = report.NewProgress(s.stderr)
	var err error
	if s.Harness, err = libraries.harness(cmd, s.progress); err != nil {
		return nil, err
	}
	cases.resumable = check || cmd.Name() == "list"
	if s.selection, err = cases.selection(); err != nil {
		return nil, err
	}
	s.Seed, s.selection.Check = cases.seed, check
	if cases.file != nil && cases.file.record != nil && !cmd.Flags().Changed("seed") {
		s.Seed = cases.file.record.Seed
	}
	given := s.selection
	if cases.resumes() {
		if err := s.resume(cases); err != nil {
			return nil, err
		}
	}
	if s.task.Tasks == machine.UnknownSize && cmd.Name() != "list" {
		if err := s.countTasks(); err != nil {
			return nil, err
		}
	}
	selection := s.selection
	selection.Settings = slices.Clone(selection.Settings)
	switch {
	case eachNode:
		// The ranks are those of the job, which no case runs on.
		selection.Settings = slices.DeleteFunc(selection.Settings, func(s sweep.Setting) bool { return s.Axis == "ranks" })
		selection.Only, selection.Why = func(t *sweep.Target) bool { return !t.Impl.Distributed() }, "--each-node runs the single-node cases"
	case s.inJob():
		if err := s.fitToJob(&selection); err != nil {
			return nil, err
		}
	case !check && s.Launcher == nil:
		selection.MostRanks = machine.CPUs()
	}
	if s.selected, err = s.Catalog.Select(selection); err != nil {
		return nil, err
	}
	if s.task.Rank == 0 {
		for _, note := range s.selected.Notes {
			s.progress.Say(note)
		}
	}
	if eachNode { // an MPI that the user names only gathers the results
		maps.DeleteFunc(s.selected.Named, func(t *sweep.Target, _ bool) bool { return t.Impl.Distributed() })
	}
	if cases.resumes() {
		err = cases.file.narrow(s.Catalog, s.selected, given)
	}
	return s, err
}

// resume takes the selection of a check that was cut short. The flags
// may repeat that selection, and --suite and --impl may narrow it.
func (s *session) resume(cases *selectionFlags) error {
	recorded := cases.file.record.Selection()
	otherCase := slices.ContainsFunc(cases.cases, func(name string) bool { return recorded.Origins[name] == "" })
	otherSetting := slices.ContainsFunc(s.selection.Settings, func(given sweep.Setting) bool {
		earlier := recorded.Setting(given.Axis)
		return earlier == nil || !slices.Equal(earlier.Values, given.Values)
	})
	if otherCase || otherSetting {
		return fmt.Errorf("%s is the output of a check that was cut short, and holds its own selection; leave out --case and --set", cases.file.path)
	}
	s.selection = recorded
	return nil
}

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

// conduct calls work where the cases are to run: here, on rank 0 of the user's
// job, or on each node. It hands the outcome, if there is one, to finish.
// In a job, the other ranks return without a word.
func (s *session) conduct(work func() (*harness.Outcome, error), finish func(*harness.Outcome, error) error) error {
	deliver := func(o *harness.Outcome, err error) error {
		if s.progress.End(); o == nil {
			return err
		}
		err = errors.Join(err, finish(o, err))
		switch {
		case err == nil && o.Failed():
			return errFailed
		case err == nil && o.Unjudged():
			return errUnjudged
		}
		return err
	}
	if !s.inJob() && s.eachNode {
		s.progress.Say("--each-node has this host alone; for more, start a task on each with srun, mpiexec or --launcher")
		return deliver(s.EachNode(bench.Alone{}, s.selected, work))
	} else if !s.inJob() {
		return deliver(work())
	}

	rank, err := s.join(nil)
	if err != nil {
		return err
	}
	first := rank.Group().Rank() == 0
	if s.eachNode {
		o, err := s.EachNode(rank.Group(), s.selected, work)
		var outcome error
		if first {
			outcome = deliver(o, err)
		}
		saved, err := worker.Share(rank.Group(), s.saved)
		s.saved = slices.Contains(saved, true)
		return errors.Join(outcome, err, rank.Leave())
	}
	if !first {
		return rank.Follow()
	}
	if s.Job, rank.Trace = rank, s.Echo; s.selection.Check {
		s.progress.Say("in a job, a crash or a hang ends the check, and --verbose names the case; with --launcher it costs one case")
	}
	return errors.Join(deliver(work()), rank.Close())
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

// buffered calls emit with a buffer in front of a stream, and reports a failed write.
func buffered(w io.Writer, emit func(io.Writer) error) error {
	b := bufio.NewWriter(w)
	return cmp.Or(emit(b), b.Flush())
}
