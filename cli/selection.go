package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

// selectionFlags are the flags that choose cases.
type selectionFlags struct {
	suites, impls []string
	sets, cases   []string
	casesFile     string
	preset        string
	seed          uint64
	ranks         int

	// resumable is set for a command that can go on with a check that was cut short.
	resumable bool
	file      *casesFile // once selection has read it
}

// addFilters adds the flags that also choose among recorded cases.
func (f *selectionFlags) addFilters(cmd *cobra.Command, all []*bench.Suite) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&f.suites, "suite", []string{"all"}, "`SUITES`, such as sort,fft")
	flags.StringSliceVar(&f.impls, "impl", nil, "`IMPLS` or labels, such as go,blas (default: all that are present)")
	flags.StringArrayVar(&f.sets, "set", nil, "`AXIS=V1,V2`; n=1K..32M doubles (repeatable)")
	flags.StringArrayVar(&f.cases, "case", nil, "one case, by its `NAME` (repeatable)")
	flags.StringVar(&f.casesFile, "cases", "", "`FILE` with a case's name on each line, or the output of --format json; - is standard input")

	completeFilters(cmd, all)
}

// completeFilters gives the flags of addFilters their shell completion.
func completeFilters(cmd *cobra.Command, all []*bench.Suite) {
	suites := []string{"all"}
	var impls []string
	for _, suite := range all {
		suites = append(suites, strings.ToLower(suite.Name))
	}
	for _, impl := range sweep.Implementations(all) {
		impls = append(impls, impl.Name)
	}
	complete(cmd, "suite", func(typed string) []string { return continued(typed, ",", suites) })
	complete(cmd, "impl", func(typed string) []string { return continued(typed, ",", impls) })
	complete(cmd, "set", func(typed string) []string {
		name, _, hasValue := strings.Cut(typed, "=")
		var words []string
		for _, suite := range all {
			for _, axis := range suiteAxes(suite) {
				if !hasValue {
					words = append(words, axis.Name+"=")
				} else if axis.Name == name {
					words = append(words, axis.Values...)
				}
			}
		}
		return continued(typed, "=,", words)
	})
}

func (f *selectionFlags) add(cmd *cobra.Command, all []*bench.Suite) {
	f.addFilters(cmd, all)
	f.preset = string(bench.Standard)
	choiceFlag(cmd, &f.preset, "preset", "how much to run", string(bench.Quick), string(bench.Standard), string(bench.Full))
	cmd.Flags().IntVar(&f.ranks, "ranks", 0, "the size `N` of the MPI job that presets fill (default: the allocation, or this host's cores)")
	cmd.Flags().Uint64Var(&f.seed, "seed", 1, "seed `N` of the inputs and of the random cases")
}

// selection reads the flags, and the file that they name.
func (f *selectionFlags) selection() (sweep.Selection, error) {
	s := sweep.Selection{Suites: f.suites, Impls: f.impls, Preset: bench.Preset(f.preset), Seed: f.seed, Names: f.cases}
	for _, text := range f.sets {
		setting, err := sweep.ParseSetting(text)
		if err != nil {
			return s, fmt.Errorf("--set: %w", err)
		}
		if setting.Axis == "impl" {
			s.Impls = append(s.Impls, setting.Values...)
		} else if earlier := s.Setting(setting.Axis); earlier != nil {
			earlier.Values = append(earlier.Values, setting.Values...)
		} else {
			s.Settings = append(s.Settings, setting)
		}
	}
	if f.casesFile == "" {
		return s, nil
	}
	file, err := readCasesFile(f.casesFile)
	if err != nil {
		return s, err
	}
	f.file = file
	names := f.file.unsettled()
	if names == nil && !f.resumes() {
		return s, fmt.Errorf("%s names no case, so nothing is selected", f.casesFile)
	}
	s.Names = append(s.Names, names...)
	s.Origins = f.file.origins
	return s, nil
}

// resumes reports whether the cases are those that a check did not reach. It follows selection.
func (f *selectionFlags) resumes() bool { return f.resumable && f.file != nil && f.file.cutShort() }
