package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/compare"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// mostRounds is the limit of --count.
const mostRounds = 10_000

type runFlags struct {
	cases         selectionFlags
	libraries     libraryFlags
	schedule      harness.Schedule
	output, label string
	format        string
	eachNode      eachNodeFlags
	eachLink      eachLinkFlags
}

func runCommand(all []*bench.Suite) *cobra.Command {
	f := &runFlags{}
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Verify and time cases",
		Long: `Run verifies and times each case on every implementation that is present. A case that
is wrong in any round has no timing. The output is a table on a terminal or with -o,
and otherwise the Go benchmark format, which benchstat reads.`,
		Example: `  hpcbench run --suite all -o new.txt
  hpcbench run --suite sort --impl go --set type=u32 --set n=1K..32M
  hpcbench run --suite gemm --blas mkl=/opt/mkl/lib/libmkl_rt.so --blas blis=libblis.so.4
  hpcbench run --case FFT/impl=fftw/type=c128/n=256
  hpcbench run --each-node -o nodes.txt
  hpcbench run --each-link -o links.txt`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.cases.add(cmd, all)
	f.libraries.add(cmd, all)
	flags := cmd.Flags()
	flags.IntVar(&f.schedule.Rounds, "count", 10, "`N` rounds, each with fresh workers and one sample of each case; by default a large case has 6")
	flags.DurationVar(&f.schedule.Sample, "sample-time", 0, "measure for `D` in each sample (default: by the preset)")
	flags.StringVarP(&f.output, "output", "o", "", "write the results to `FILE`; - is standard output")
	flags.StringVar(&f.label, "label", "", "`TEXT` that names this run in comparisons")
	f.eachNode.add(cmd)
	f.eachLink.add(cmd)
	choiceFlag(cmd, &f.format, "format", "of standard output", "table", "bench", "json")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command) error {
	f.schedule.SparesLarge = !cmd.Flags().Changed("count")
	if err := f.settleLinks(cmd); err != nil {
		return onceInJob(err)
	}
	s, err := newSession(cmd, &f.cases, &f.libraries, purpose{eachNode: f.eachNode.on, eachLink: f.eachLink.on})
	if err == nil {
		err = f.settle(s)
	}
	if err != nil {
		return onceInJob(err)
	}
	var file *outputFile
	if f.output != "" && s.task.Rank == 0 {
		file, err = newOutputFile(f.output)
		if err != nil {
			return s.refuse(err)
		}
	}
	ctx := interruptible()
	if f.eachNode.needsTasks(s) {
		return s.relaunch(ctx, cmp.Or(f.format, "bench"))
	}
	provenance := report.Provenance{Version: version(), Label: f.label, Date: time.Now(), Seed: s.Seed, Job: s.Machine.Job()}
	partial := newPartialFile(s, f.output, f.schedule.Rounds, provenance)
	if partial != nil {
		s.Checkpoint = partial.save
	}
	err = s.perform(action{
		work: func() (*harness.Outcome, error) {
			if f.eachLink.on {
				return f.runOnLinks(ctx, s)
			}
			return s.Run(ctx, s.selected, f.schedule)
		},
		finish: func(o *harness.Outcome, cut error) error {
			if cut != nil && !worthKeeping(o, ctx.Err() != nil) {
				return nil
			}
			text := report.File(o, provenance, cut == nil)
			unsaved := f.save(text, file)
			s.saved = unsaved == nil
			return errors.Join(unsaved, f.deliver(s, o, text))
		},
	})
	if s.saved {
		partial.remove()
	}
	return err
}

// worthKeeping reports whether a run that was cut short is to be written. A fault of
// the environment in the first round is a refusal, and replaces no file.
func worthKeeping(o *harness.Outcome, interrupted bool) bool {
	ran := slices.ContainsFunc(o.Results, func(r *harness.Result) bool { return len(r.Samples) > 0 || r.Status.Failed() })
	return ran && (o.Rounds > 0 || o.Links != nil || interrupted)
}

// settle fills in the flags that depend on the preset, the output and the gate.
func (f *runFlags) settle(s *session) error {
	if f.schedule.Rounds < 1 || f.schedule.Rounds > mostRounds {
		return fmt.Errorf("--count must be from 1 to %d", mostRounds)
	}
	if text := os.Getenv(results.SampleTimeVariable); text != "" && f.schedule.Sample == 0 {
		sample, err := time.ParseDuration(text)
		if err != nil {
			return fmt.Errorf("%s: %w", results.SampleTimeVariable, err)
		}
		f.schedule.Sample = sample
	}
	if f.schedule.Sample < 0 || f.schedule.Sample > 10*time.Second {
		return errors.New("--sample-time must be from 1ns to 10s")
	}
	if f.schedule.Sample == 0 {
		f.schedule.Sample = bench.Pick(s.selection.Preset, 4*time.Millisecond, 15*time.Millisecond, 50*time.Millisecond)
	}
	if f.output == "-" {
		f.output = ""
		f.format = cmp.Or(f.format, "bench")
	}
	// Open MPI gives its tasks a terminal, wherever its own output goes.
	if f.format == "" && (f.output != "" || s.task.Tasks == 0 && report.IsTerminal(s.stdout)) {
		f.format = "table"
	}
	if list := os.Getenv(results.CasesVariable); list != "" {
		f.schedule = f.gatedSchedule()
		f.format = "bench"
		f.output = ""
		return keepWanted(s, list)
	}
	return nil
}

// save writes the results file, if there is one. If it cannot, the results go to the standard output.
func (f *runFlags) save(text []byte, file *outputFile) error {
	if file == nil {
		return nil
	}
	if err := file.write(text); err != nil {
		f.format = "bench"
		return fmt.Errorf("cannot write %s, so the results are on the standard output: %w", f.output, err)
	}
	return nil
}

// deliver writes the standard output.
func (f *runFlags) deliver(s *session, o *harness.Outcome, text []byte) error {
	if f.eachLink.on {
		return f.deliverLinks(s, o, text)
	}
	again := f.libraries.again("run", s.Seed)
	var suspects []string
	recorded, unread := results.Read(bytes.NewReader(text), "the results")
	if unread == nil {
		suspects = compare.Suspects(recorded)
	}
	err := buffered(s.stdout, func(w io.Writer) error {
		switch f.format {
		case "table":
			if err := errors.Join(report.Timings(w, o), report.Algorithms(w, o), report.Hosts(w, o)); err != nil {
				return err
			}
			report.Summary(w, o, again, suspects...)
			return nil
		case "json":
			return report.JSONLines(w, report.Entries(o, again))
		}
		_, err := w.Write(text)
		return err
	})
	if f.format != "table" {
		err = errors.Join(err, report.Algorithms(s.stderr, o))
		report.Summary(s.stderr, o, again, suspects...)
	}
	return errors.Join(unread, err)
}
