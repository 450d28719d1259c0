package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/report"
)

func listCommand(all []*bench.Suite) *cobra.Command {
	var cases selectionFlags
	var libraries libraryFlags
	var check, catalogue bool
	cmd := &cobra.Command{
		Use:   "list [SUITE...]",
		Short: "List suites and axes, the cases of a selection, or the known faults",
		Long: `With no flag, list describes the suites, their axes and their values. With a selection, it
prints the cases that run would time, a name on each line, as --cases reads them. It
loads no library, so it also lists the cases of those that are absent; only with
--set algorithm does it ask an MPI for its algorithms. With --faults it
prints the faults that check recognises: all, those of some suites, or some by name.`,
		Example: `  hpcbench list
  hpcbench list gemm
  hpcbench list --suite fft --impl go,fftw --preset quick
  hpcbench list --check --suite sort --impl go --seed 3
  hpcbench list --faults
  hpcbench list --faults struct-padding`,
		RunE: func(cmd *cobra.Command, names []string) error {
			if catalogue && len(names) == 0 {
				names = cases.suites
			}
			if catalogue {
				return listFaults(cmd, all, names)
			}
			selecting := false
			cmd.Flags().Visit(func(*pflag.Flag) { selecting = true })
			if !selecting {
				return buffered(cmd.OutOrStdout(), func(w io.Writer) error { return describe(w, all, names) })
			}
			if len(names) > 0 {
				cases.suites = names
			}
			s, err := newSession(cmd, &cases, &libraries, purpose{check: check, listing: true})
			if err != nil {
				return err
			}
			return buffered(s.stdout, func(w io.Writer) error {
				for item := range s.selected.All() {
					if _, err := fmt.Fprintln(w, item.Name()); err != nil {
						return err
					}
				}
				return s.selected.Err()
			})
		},
	}
	cases.add(cmd, all)
	libraries.add(cmd, all)
	cmd.Flags().BoolVar(&check, "check", false, "list the cases of check, not those of run")
	cmd.Flags().BoolVar(&catalogue, "faults", false, "list the known faults of libraries")
	return cmd
}

// suiteAxes returns the axes that any of a suite's cases have.
func suiteAxes(suite *bench.Suite) []bench.Axis {
	var axes []bench.Axis
	for i := range suite.Adapters {
		for _, axis := range suite.AxesOf(&suite.Adapters[i]) {
			if !slices.ContainsFunc(axes, func(a bench.Axis) bool { return a.Name == axis.Name }) {
				axes = append(axes, axis)
			}
		}
	}
	return axes
}

func describe(w io.Writer, all []*bench.Suite, names []string) error {
	chosen := all
	if len(names) > 0 && !slices.Contains(names, "all") {
		chosen = nil
		for _, name := range names {
			suite, err := (&sweep.Catalog{Suites: all}).Suite(name)
			if err != nil {
				return err
			}
			chosen = append(chosen, suite)
		}
	}
	var general []bench.Axis
	for _, suite := range chosen {
		var impls []string
		own := slices.Clone(suite.Axes)
		for _, impl := range sweep.Implementations([]*bench.Suite{suite}) {
			impls = append(impls, impl.Name)
		}
		for _, adapter := range suite.Adapters {
			own = append(own, adapter.Axes...)
		}
		report.Paragraph(w, strings.ToLower(suite.Name)+": ", suite.Doc)
		describeAxis(w, bench.Choice("impl", "", impls...))
		for _, axis := range suiteAxes(suite) {
			called := func(a bench.Axis) bool { return a.Name == axis.Name }
			if slices.ContainsFunc(own, called) {
				describeAxis(w, axis)
			} else if !slices.ContainsFunc(general, called) {
				general = append(general, axis)
			}
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, "Axes of every suite, on the implementations to which they apply:")
	for _, axis := range general {
		describeAxis(w, axis)
	}
	fmt.Fprintln(w, "\nImplementations:")
	for _, impl := range sweep.Implementations(chosen) {
		report.Paragraph(w, fmt.Sprintf("  %-11s ", impl.Name), impl.Doc)
	}
	return nil
}

func describeAxis(w io.Writer, axis bench.Axis) {
	parts := []string{axis.Doc, strings.Join(axis.Values, " ")}
	text := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
	if axis.Default != "" {
		text += " (default " + axis.Default + ")"
	}
	report.Paragraph(w, fmt.Sprintf("  %-11s ", axis.Name), text)
}
