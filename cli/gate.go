package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/gate"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

type gateFlags struct {
	gate.Gate
	old, new   string
	thresholds []string
	budget     time.Duration
	save       string
	format     string
}

func gateCommand(all []*bench.Suite) *cobra.Command {
	f := &gateFlags{format: "table"}
	cmd := &cobra.Command{
		Use:   "gate {OLD NEW | --old COMMAND --new COMMAND}",
		Short: "Fail on a slowdown, and pass only what does not look slower",
		Long: `Gate fails if a case is slower beyond its threshold and beyond doubt, or has failed, or is
missing. If a case looks slower and cannot be decided, there is no verdict: exit status 2.
Gate judges two results files, or runs two commands in turn. Use the commands on a machine
that is shared, as in CI. Either may print the Go benchmark format or Google Benchmark's JSON.`,
		Example: `  hpcbench gate old.txt new.txt --threshold 3% --threshold 'Reduce/impl=mpi=20%'
  hpcbench gate old.json new.json --threshold allocs/op=0%
  hpcbench gate --old 'hpcbench run --impl blas --blas old/libblas.so' \
                --new 'hpcbench run --impl blas --blas new/libblas.so' --save samples
  hpcbench gate --old './old.test -test.bench .' --new './new.test -test.bench .'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			f.Thresholds.Spell = speller(all)
			return f.run(cmd, args)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.old, "old", "", "shell `COMMAND` that measures the baseline")
	flags.StringVar(&f.new, "new", "", "shell `COMMAND` that measures the change")
	flags.StringArrayVar(&f.thresholds, "threshold", nil, "slowdown to allow, as `[PATTERN=]N%` (repeatable; default 5%); PATTERN may be a unit")
	flags.BoolVar(&f.Strict, "strict", false, "fail on an undecided case too")
	flags.BoolVar(&f.AllowUndecided, "allow-undecided", false, "exit with 0 even if an undecided case looks slower")
	flags.DurationVar(&f.budget, "budget", 0, fmt.Sprintf("run the commands for at most `D` (default: the time of %d full rounds)", gate.DefaultRounds))
	flags.StringVar(&f.save, "save", "", "keep the commands' samples for benchstat, as old.txt and new.txt in `FOLDER`")
	choiceFlag(cmd, &f.format, "format", "of standard output", "table", "markdown", "json", "junit")
	return cmd
}

func (f *gateFlags) run(cmd *cobra.Command, args []string) error {
	if f.Strict && f.AllowUndecided {
		return errors.New("--strict fails an undecided case, and --allow-undecided lets it through; choose one")
	}
	for _, text := range f.thresholds {
		if err := f.Thresholds.Add(text); err != nil {
			return err
		}
	}
	r, err := f.judge(cmd, args)
	if err != nil {
		return err
	}
	writers := map[string]func(io.Writer) error{"table": r.Text, "markdown": r.Markdown, "json": r.JSON, "junit": r.JUnit}
	if err := buffered(cmd.OutOrStdout(), writers[f.format]); err != nil {
		return err
	}
	if f.format != "table" {
		fmt.Fprintln(cmd.ErrOrStderr(), r.Headline())
	}
	switch r.Outcome() {
	case gate.Fails:
		return errFailed
	case gate.NoVerdict:
		return fmt.Errorf("no verdict on %s; --allow-undecided lets it through", r.Advice())
	}
	return nil
}

// judge gates either two commands or two files.
func (f *gateFlags) judge(cmd *cobra.Command, args []string) (*gate.Report, error) {
	given := cmd.Flags().Changed
	switch {
	case len(args) == 0 && strings.TrimSpace(f.old) != "" && strings.TrimSpace(f.new) != "":
		return f.commands(cmd)
	case len(args) != 2 || given("old") || given("new"):
		return nil, errors.New("gate takes either two results files, OLD NEW, or both of --old COMMAND and --new COMMAND")
	case given("budget") || given("save"):
		return nil, errors.New("--budget and --save are for --old and --new; two files already hold their samples")
	}
	return f.files(args[0], args[1])
}

func (f *gateFlags) files(oldPath, newPath string) (*gate.Report, error) {
	before, err := results.ReadFile(oldPath)
	if err != nil {
		return nil, err
	}
	after, err := results.ReadFile(newPath)
	if err != nil {
		return nil, err
	}
	return f.Files(before, after)
}

func (f *gateFlags) commands(cmd *cobra.Command) (*gate.Report, error) {
	if f.budget <= 0 && cmd.Flags().Changed("budget") {
		return nil, errors.New("--budget must be positive, such as 90s or 10m")
	}
	samples, err := newGateSamples(f.save)
	if err != nil {
		return nil, fmt.Errorf("--save: %w", err)
	}
	progress := &gateProgress{w: cmd.ErrOrStderr(), lastShown: time.Now()}
	r, err := f.Commands(interruptible(), gate.Experiment{
		Old:      gate.Shell("the old command", f.old, &samples.old),
		New:      gate.Shell("the new command", f.new, &samples.new),
		Budget:   f.budget,
		Rand:     rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())),
		Progress: progress.show,
	})
	return r, errors.Join(err, samples.save())
}

// gateSamples collects what the two commands print, for --save.
type gateSamples struct {
	old, new bytes.Buffer
	// The files are nil if the samples are not to be saved.
	oldFile, newFile *outputFile
}

// newGateSamples checks that the folder can be written, unless it is "".
func newGateSamples(folder string) (*gateSamples, error) {
	if folder == "" {
		return &gateSamples{}, nil
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	oldFile, err := newOutputFile(filepath.Join(folder, "old.txt"))
	if err != nil {
		return nil, err
	}
	newFile, err := newOutputFile(filepath.Join(folder, "new.txt"))
	return &gateSamples{oldFile: oldFile, newFile: newFile}, err
}

// save writes the files. A gate without one whole round replaces no earlier samples.
func (s *gateSamples) save() error {
	if s.oldFile == nil || s.old.Len() == 0 || s.new.Len() == 0 {
		return nil
	}
	return errors.Join(s.oldFile.write(s.old.Bytes()), s.newFile.write(s.new.Bytes()))
}

// gateProgress prints a line every few seconds, which suits a CI log.
type gateProgress struct {
	w         io.Writer
	lastShown time.Time
}

func (p *gateProgress) show(round, open, cases int) {
	if time.Since(p.lastShown) >= 5*time.Second {
		p.lastShown = time.Now()
		fmt.Fprintf(p.w, "round %d: still sampling %d of %s\n", round, open, report.Count(cases, "case"))
	}
}
