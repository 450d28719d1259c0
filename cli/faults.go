package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/report"
)

// listFaults prints the catalogue, or those of its entries that some names of faults or suites choose.
func listFaults(cmd *cobra.Command, suites []*bench.Suite, names []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "faults" && flag.Name != "suite" {
			err = fmt.Errorf("--faults lists the catalogue, to which --%s does not apply; hpcbench check shows the faults of a library", flag.Name)
		}
	})
	if err != nil {
		return err
	}
	listed := faults.All()
	if !slices.Contains(names, "all") {
		listed, err = chooseFaults(suites, names)
	}
	if err != nil {
		return err
	}
	return buffered(cmd.OutOrStdout(), func(w io.Writer) error {
		report.Catalogue(w, listed)
		return nil
	})
}

// chooseFaults returns the faults that have one of some names, or show in a suite that has.
func chooseFaults(suites []*bench.Suite, names []string) ([]*faults.Fault, error) {
	chosenSuites := map[string]bool{}
	for _, name := range names {
		if faults.Named(name) != nil {
			continue
		}
		suite, err := (&sweep.Catalog{Suites: suites}).Suite(name)
		if err != nil {
			return nil, fmt.Errorf("no fault and no suite is called %q; hpcbench list --faults shows all faults", name)
		}
		chosenSuites[suite.Name] = true
	}
	return slices.DeleteFunc(faults.All(), func(f *faults.Fault) bool {
		inSuite := slices.ContainsFunc(f.Triggers, func(t faults.Trigger) bool { return chosenSuites[t.Suite()] })
		return !inSuite && !slices.Contains(names, f.Name)
	}), nil
}
