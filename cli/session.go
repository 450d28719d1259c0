package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/faults"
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
	eachLink  bool
	// saved is set once the results file is written. On each node, every rank learns of that.
	saved          bool
	progress       *report.Progress
	stdout, stderr io.Writer
}

// A purpose is what a session's cases are for.
type purpose struct {
	// check is set for the cases of check, and eachNode if every host is to run them.
	check, eachNode bool
	// eachLink is set if pairs of hosts are to run them.
	eachLink bool
	// listing is set if the cases are only printed.
	listing bool
}

// newSession checks the flags and selects the cases. Only --device all makes it start a process.
func newSession(cmd *cobra.Command, cases *selectionFlags, libraries *libraryFlags, p purpose) (*session, error) {
	s := &session{task: machine.ThisTask(), eachNode: p.eachNode, eachLink: p.eachLink, stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr()}
	s.progress = report.NewProgress(s.stderr)
	var err error
	s.Harness, err = libraries.harness(cmd, s.progress)
	if err != nil {
		return nil, err
	}
	if cmd.Flags().Changed("ranks") {
		if err := s.resizeJob(cases.ranks); err != nil {
			return nil, err
		}
	}
	cases.resumable = p.check || p.listing
	s.selection, err = cases.selection()
	if err != nil {
		return nil, err
	}
	if libraries.device.all {
		if err := s.useEveryDevice(cmd.Context()); err != nil {
			return nil, err
		}
	}
	s.selection.Check = p.check
	if p.check {
		s.Faults = faults.All()
	}
	s.selection.Machine = s.Machine
	s.Seed = cases.seed
	if cases.file != nil && cases.file.record != nil && !cmd.Flags().Changed("seed") {
		s.Seed = cases.file.record.Seed
	}
	if s.task.Tasks == machine.UnknownSize && !p.listing {
		if err := s.countTasks(); err != nil {
			return nil, err
		}
	}
	// A listing loads no library, unless its cases depend on one.
	if !p.listing || cases.resumes() || s.selection.Setting(bench.AlgorithmAxis) != nil {
		s.findAlgorithms()
	}
	if cases.resumes() {
		return s, s.resume(cases)
	}
	return s, s.selectCases()
}

// findAlgorithms lets the cases have the algorithms of their libraries. Those need workers of
// their own, which a job that the user started cannot have.
func (s *session) findAlgorithms() {
	if !s.inJob() {
		s.AskForAlgorithms(context.Background())
		return
	}
	for _, t := range s.Catalog.Targets {
		t.Algorithms = func() []bench.Algorithm {
			if s.task.Rank == 0 {
				s.progress.Say("in a job no algorithm is forced; for that, start one hpcbench without srun or mpiexec")
			}
			return nil
		}
	}
}

// resizeJob follows --ranks.
func (s *session) resizeJob(ranks int) error {
	if ranks < 1 || ranks > bench.MaxRanks {
		return fmt.Errorf("--ranks must be from 1 to %d", bench.MaxRanks)
	}
	s.Machine.Ranks = ranks
	s.RanksGiven = true
	return nil
}

// selectCases finds the cases of the session's selection that can run where it does.
func (s *session) selectCases() (err error) {
	selection := s.selection
	selection.Settings = slices.Clone(selection.Settings)
	switch {
	case s.eachLink:
		s.selected, err = s.selectOnLinks()
		return err
	case s.eachNode:
		// The ranks are those of the job, which no case runs on.
		selection.Settings = slices.DeleteFunc(selection.Settings, func(s sweep.Setting) bool { return s.Axis == "ranks" })
		selection.Only = func(t *sweep.Target) bool { return !t.Impl.Distributed() }
		selection.Why = "--each-node runs the single-node cases"
	case s.inJob():
		if err := s.fitToJob(&selection); err != nil {
			return err
		}
	case !selection.Check && s.Launcher == nil:
		selection.MostRanks = s.Machine.Ranks
	}
	nodes := largest(selection.Setting("nodes"))
	if nodes > s.Machine.Hosts && s.Launcher == nil {
		return fmt.Errorf("--set nodes=%d: the job has %s; run in a larger allocation", nodes, report.Count(s.Machine.Hosts, "host"))
	}
	// Presets choose sizes for the job's hosts and ranks, which the user's settings replace.
	if nodes > 0 && nodes < s.Machine.Hosts {
		selection.Machine.Hosts = nodes
		selection.Machine.Ranks = nodes * s.Machine.Job().RanksPerHost()
	}
	if ranks := largest(selection.Setting("ranks")); ranks > 0 {
		selection.Machine.Ranks = ranks
	}
	s.selected, err = s.Catalog.Select(selection)
	if err != nil {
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

// largest returns the greatest valid count of ranks or hosts in a setting, or 0.
func largest(setting *sweep.Setting) (most int) {
	if setting == nil {
		return 0
	}
	for _, value := range setting.Values {
		if n, err := bench.ParseSize(value); err == nil && n <= bench.MaxRanks {
			most = max(most, n)
		}
	}
	return most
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

// An action is what a command does with its cases: work gives an outcome, and finish
// reports it, with the error that cut the work short.
type action struct {
	work   func() (*harness.Outcome, error)
	finish func(o *harness.Outcome, cut error) error
}

// perform does the work where the cases are to run: here, on rank 0 of the user's
// job, or on each node. In a job, the other ranks return without a word.
func (s *session) perform(a action) error {
	switch {
	case s.inJob():
		return s.performInJob(a)
	case s.eachNode:
		s.progress.Say("--each-node has this host alone; for more, run it in an allocation, or give a --launcher")
		o, err := s.EachNode(bench.Alone{}, s.selected, a.work)
		return s.conclude(a, o, err)
	}
	o, err := a.work()
	return s.conclude(a, o, err)
}

// conclude reports an outcome, if there is one, and returns the error for its exit status.
func (s *session) conclude(a action, o *harness.Outcome, cut error) error {
	s.progress.End()
	if o == nil {
		return cut
	}
	err := errors.Join(cut, a.finish(o, cut))
	switch {
	case err == nil && o.Failed():
		return errFailed
	case err == nil && o.Unjudged():
		return errUnjudged
	}
	return err
}

// buffered calls emit with a buffer in front of a stream, and reports a failed write.
func buffered(w io.Writer, emit func(io.Writer) error) error {
	b := bufio.NewWriter(w)
	return cmp.Or(emit(b), b.Flush())
}
