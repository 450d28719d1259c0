package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/report"
)

type checkFlags struct {
	cases     selectionFlags
	libraries libraryFlags
	known     []string
	newOnly   bool
	format    string
	eachNode  eachNodeFlags
	reproduce reproduceFlag
}

func checkCommand(all []*bench.Suite) *cobra.Command {
	f := &checkFlags{format: "table"}
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Hunt for wrong results",
		Long: `Check runs worked examples, designed edges and seeded random cases on every implementation
that is present, untimed. It groups the failures by cause, names the known faults among them
(see list --faults), and shrinks a failure of each new one.`,
		Example: `  hpcbench check
  hpcbench check --suite reduce,datatype --mpi /opt/mpich/lib/libmpi.so --new-only
  hpcbench check --each-node
  hpcbench check --format json >last.json; hpcbench check --cases last.json
  hpcbench check --preset full --seed 7 --format junit >report.xml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.check(cmd) },
	}
	f.cases.add(cmd, all)
	f.libraries.add(cmd, all)
	cmd.Flags().BoolVar(&f.newOnly, "new-only", false, "let the faults of the catalogue pass, and fail only for new ones")
	cmd.Flags().StringArrayVar(&f.known, "known", nil, "`FILE` of expected failures: PATTERN | VERSION | reason (repeatable)")
	f.reproduce.add(cmd)
	f.eachNode.add(cmd)
	choiceFlag(cmd, &f.format, "format", "of standard output", "table", "json", "junit")
	return cmd
}

func (f *checkFlags) check(cmd *cobra.Command) error {
	s, err := newSession(cmd, &f.cases, &f.libraries, purpose{check: true, eachNode: f.eachNode.on})
	if err == nil {
		err = errors.Join(f.readKnown(s.Harness), f.reproduce.open(cmd))
	}
	if err != nil {
		return onceInJob(err)
	}
	s.NewOnly = f.newOnly
	ctx, cancel := context.WithCancelCause(interruptible())
	defer cancel(nil)
	if f.eachNode.needsTasks(s) {
		return s.relaunch(ctx, f.format)
	}
	again := f.libraries.again("check", s.Seed)
	var stream *report.Stream
	if f.format == "json" && !s.eachNode {
		stream = report.NewStream(resultsStream{s}, s.selected, again)
		s.Decided = func(o *harness.Outcome, r *harness.Result) {
			if err := stream.Add(o, r); err != nil {
				cancel(errors.New("the check has stopped, since its verdicts cannot be written"))
			}
		}
	} else if s.task.Rank == 0 { // the other hosts would mostly repeat it
		s.Decided = announceFailures(s.progress)
	}
	return s.perform(f.reproduce.before(ctx, s, action{
		work: func() (*harness.Outcome, error) { return s.Check(ctx, s.selected) },
		finish: func(o *harness.Outcome, cut error) error {
			// A fault of the environment is a refusal, unless there is something to report.
			if cut != nil && !o.Failed() && o.Hosts == nil && ctx.Err() == nil {
				return nil
			}
			if f.cases.file != nil {
				f.cases.file.noteOtherLibraries(o, s.progress)
			}
			if f.format != "table" {
				report.Summary(s.stderr, o, again)
			}
			if stream != nil {
				return stream.Finish(o)
			}
			return buffered(s.stdout, func(w io.Writer) error { return f.write(w, o, again) })
		},
	}))
}

// readKnown gives the harness the expected failures of the files of --known.
func (f *checkFlags) readKnown(h *harness.Harness) error {
	axes := h.Catalog.Axes()
	for _, path := range f.known {
		err := eachLine(path, func(where, line string) error {
			known, err := harness.ParseKnown(where, line)
			if err != nil {
				return err
			}
			if err := known.Cases.Vet(axes); err != nil {
				return fmt.Errorf("%s: %w", where, err)
			}
			h.Known = append(h.Known, known)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// write prints the whole outcome in the chosen format.
func (f *checkFlags) write(w io.Writer, o *harness.Outcome, again report.Again) error {
	switch f.format {
	case "json":
		return report.JSONLines(w, append(report.Entries(o, again), report.Omitted(o)...))
	case "junit":
		return report.JUnit(w, "hpcbench check", slices.Concat(report.Entries(o, again), report.Omitted(o), report.Unexplained(o)))
	}
	err := errors.Join(report.Tallies(w, o), report.Hosts(w, o))
	report.Summary(w, o, again)
	return err
}

// A resultsStream writes to a session's standard output, which changes as it joins a job.
type resultsStream struct{ *session }

func (s resultsStream) Write(text []byte) (int, error) { return s.stdout.Write(text) }

// announceFailures names the first case of each cause as it fails, so that the log
// of a check that is killed before its report still has them.
func announceFailures(progress harness.Progress) func(*harness.Outcome, *harness.Result) {
	type cause struct{ suite, impl, property, fault string }
	announced := map[cause]bool{}
	return func(_ *harness.Outcome, r *harness.Result) {
		key := cause{suite: r.Item.Suite(), impl: r.Item.Impl(), property: r.Property}
		message := "failed: " + r.Name
		if r.Fault != "" {
			key = cause{impl: r.Item.Impl(), fault: r.Fault}
			message = r.Item.Impl() + " has the known fault " + r.Fault
		}
		if r.Status.Failed() && !announced[key] {
			announced[key] = true
			progress.Say(message)
		}
	}
}
