package cli

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/report/compare"
	"github.com/hpcbench/hpcbench/internal/report/history"
	"github.com/hpcbench/hpcbench/internal/report/results"
	"github.com/hpcbench/hpcbench/suites"
)

type compareFlags struct {
	cases      selectionFlags
	format, by string
	history    bool
}

// A comparison writes itself in each of compare's formats.
type comparison interface {
	Text(io.Writer) error
	Markdown(io.Writer) error
	CSV(io.Writer) error
	HTML(io.Writer) error
}

func compareCommand(all []*bench.Suite) *cobra.Command {
	f := &compareFlags{format: "table"}
	cmd := &cobra.Command{
		Use:   "compare [LABEL=]FILE...",
		Short: "Set machines or libraries side by side, or follow one machine over time",
		Long: `Compare opens with a scorecard of the machines, and ends with all cases. There the files
are in columns, each with its ratio to the first. For one file, or files with no case in
common, the columns are implementations. A folder stands for the .txt files in it. A log
of OSU's benchmarks or of nccl-tests is read as the matching cases, marked as unverified.

With --history, compare finds the run at which each case stepped, and slow creep.`,
		Example: `  hpcbench compare results/
  hpcbench compare epyc=a.txt xeon=b.txt --suite gemm,fft --format markdown
  hpcbench compare results/ --format html >report.html
  hpcbench compare ours.txt vendor=osu_latency.log vendor=osu_bw.log
  hpcbench compare --history nightly/`,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := f.load(args, all)
			if err != nil {
				return err
			}
			writers := map[string]func(io.Writer) error{"table": c.Text, "markdown": c.Markdown, "csv": c.CSV, "html": c.HTML}
			return buffered(cmd.OutOrStdout(), writers[f.format])
		},
	}
	f.cases.addFilters(cmd, all)
	cmd.Flags().BoolVar(&f.history, "history", false, "the files are one machine over time, oldest first")
	choiceFlag(cmd, &f.by, "by", "what the columns are (default: machines, if they share a case)", string(compare.ByMachine), string(compare.ByImpl))
	choiceFlag(cmd, &f.format, "format", "of standard output", "table", "markdown", "csv", "html")
	return cmd
}

func (f *compareFlags) load(args []string, all []*bench.Suite) (comparison, error) {
	if len(args) == 0 {
		return nil, errors.New("compare needs a results file or a folder of them; hpcbench run -o FILE writes one")
	}
	selection, err := f.cases.selection()
	if err != nil {
		return nil, err
	}
	filter := compare.NewFilter(selection, speller(all))
	if f.history {
		return f.loadHistory(args, filter)
	}
	machines, err := compare.Load(args)
	if err != nil {
		return nil, err
	}
	if err := filter.Apply(machines); err != nil {
		return nil, err
	}
	return compare.New(machines, compare.Columns(f.by), suites.Scorecard())
}

func (f *compareFlags) loadHistory(args []string, filter *compare.Filter) (comparison, error) {
	if f.by != "" {
		return nil, errors.New("--by chooses columns, and --history has none; leave one of them out")
	}
	h, err := history.Load(args, filter.Selects)
	if err != nil {
		return nil, err
	}
	if err := filter.Check(); err != nil {
		return nil, err
	}
	if len(h.Series) == 0 {
		return nil, errors.New("the selection holds no timed case of these files; a history follows times")
	}
	return h, nil
}

// speller returns the function that adds to a recorded case's name the axes
// that it leaves at their defaults.
func speller(all []*bench.Suite) func(string) string {
	axes := map[string][]bench.Axis{}
	for _, suite := range all {
		axes[strings.ToLower(suite.Name)] = suiteAxes(suite)
	}
	return func(text string) string {
		name := results.SplitName(text)
		for _, axis := range axes[strings.ToLower(name.Suite())] {
			if axis.Default != "" && name.Get(axis.Name) == "" {
				name = append(name, axis.Name+"="+axis.Default)
			}
		}
		return name.String()
	}
}
