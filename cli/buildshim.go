package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/hpcbench/hpcbench/internal/native/cache"
	"github.com/hpcbench/hpcbench/suites"
)

func buildShimCommand() *cobra.Command {
	var targets []string
	cmd := &cobra.Command{
		Use:   "build-shim --target sm_NN",
		Short: "Compile the Thrust shim for GPU nodes that have no nvcc",
		Long: `Build-shim compiles what thrust and cub need for the quick and standard presets, and keeps
it in the cache. It needs nvcc and no GPU. Nodes that see that cache then need no nvcc.`,
		Example: `  hpcbench build-shim --target sm_90
  HPCBENCH_CACHE=/scratch/$USER/hpcbench hpcbench build-shim --target sm_80,sm_90`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			capabilities, err := parseTargets(targets)
			if err != nil {
				return err
			}
			dir, hindrance := cache.Dir()
			if hindrance != nil { // The spare folder is on this host alone.
				return fmt.Errorf("set %s to a folder that the nodes share: %w", cache.Variable, hindrance)
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "compiling into %s, which takes a few minutes for each target\n", dir)
			for _, capability := range capabilities {
				if err := suites.BuildShim(capability, func(what string) { fmt.Fprintln(cmd.OutOrStdout(), "built", what) }); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().StringSliceVar(&targets, "target", nil, "the GPUs' compute capabilities, as in `sm_80,sm_90`; hpcbench doctor shows that of a node")
	return cmd
}

var targetSyntax = regexp.MustCompile(`^sm_([1-9]\d\d?)$`)

func parseTargets(targets []string) (capabilities []int, err error) {
	if len(targets) == 0 {
		return nil, errors.New("give the GPUs' compute capability, as in --target sm_90 for an H100")
	}
	for _, target := range targets {
		match := targetSyntax.FindStringSubmatch(target)
		if match == nil {
			return nil, fmt.Errorf("--target %q is no compute capability; write sm_90 for 9.0", target)
		}
		capability, _ := strconv.Atoi(match[1])
		capabilities = append(capabilities, capability)
	}
	return capabilities, nil
}
