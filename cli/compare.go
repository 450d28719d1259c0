package cli

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/report/compare"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

func compareCommand(all []*bench.Suite) *cobra.Command {
	var cases selectionFlags
	format, by := "table", ""
	cmd := &cobra.Command{
		Use:   "compare [LABEL=]FILE...",
		Short: "Set machines or libraries side by side",
		Long: `Compare puts results files in columns, each with its ratio to the first. For one file, or
files with no case in common, the columns are implementations. A folder stands for the
.txt files in it.`,
		Example: `  hpcbench compare results/
  hpcbench compare epyc=a.txt xeon=b.txt --suite gemm,fft --format markdown
  hpcbench compare results/ --format html >report.html`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("compare needs a results file or a folder of them; hpcbench run -o FILE writes one")
			}
			selection, err := cases.selection()
			if err != nil {
				return err
			}
			machines, err := compare.Load(args)
			if err != nil {
				return err
			}
			if err := (compare.Filter{Selection: selection, Spell: speller(all)}).Apply(machines); err != nil {
				return err
			}
			c, err := compare.New(machines, compare.Columns(by))
			if err != nil {
				return err
			}
			writers := map[string]func(io.Writer) error{"table": c.Text, "markdown": c.Markdown, "csv": c.CSV, "html": c.HTML}
			return buffered(cmd.OutOrStdout(), writers[format])
		},
	}
	cases.addFilters(cmd, all)
	choiceFlag(cmd, &by, "by", "what the columns are (default: machines, if they share a case)", string(compare.ByMachine), string(compare.ByImpl))
	choiceFlag(cmd, &format, "format", "of standard output", "table", "markdown", "csv", "html")
	return cmd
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
