package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
	"github.com/hpcbench/hpcbench/internal/report"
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

// newSession checks the flags and selects the cases. It starts no process.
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
	if s.task.Tasks == machine.UnknownSize && cmd.Name() != "list" {
		if err := s.countTasks(); err != nil {
			return nil, err
		}
	}
	if cases.resumes() {
		return s, s.resume(cases)
	}
	return s, s.selectCases()
}

// selectCases finds the cases of the session's selection that can run where it does.
func (s *session) selectCases() (err error) {
	selection := s.selection
	selection.Settings = slices.Clone(selection.Settings)
	switch {
	case s.eachNode:
		// The ranks are those of the job, which no case runs on.
		selection.Settings = slices.DeleteFunc(selection.Settings, func(s sweep.Setting) bool { return s.Axis == "ranks" })
		selection.Only, selection.Why = func(t *sweep.Target) bool { return !t.Impl.Distributed() }, "--each-node runs the single-node cases"
	case s.inJob():
		if err := s.fitToJob(&selection); err != nil {
			return err
		}
	case !selection.Check && s.Launcher == nil:
		selection.MostRanks = machine.CPUs()
	}
	if s.selected, err = s.Catalog.Select(selection); err != nil {
		return err
	}
	if s.task.Rank == 0 {
		for _, note := range s.selected.Notes {
			s.progress.Say(note)
		}
	}
	if s.eachNode { // an MPI that the user names only gathers the results
		maps.DeleteFunc(s.selected.Named, func(t *sweep.Target, _ bool) bool { return t.Impl.Distributed() })
	}
	return nil
}

// resume selects what is left of a check that was cut short. The flags may repeat
// its selection, and --suite and --impl may narrow it.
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
	given := s.selection
	s.selection = recorded
	if err := s.selectCases(); err != nil {
		return err
	}
	return cases.file.narrow(s.Catalog, s.selected, given)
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

// buffered calls emit with a buffer in front of a stream, and reports a failed write.
func buffered(w io.Writer, emit func(io.Writer) error) error {
	b := bufio.NewWriter(w)
	return cmp.Or(emit(b), b.Flush())
}
