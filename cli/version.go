package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/hpcbench/hpcbench/native"
)

// release is set by the linker in a release archive.
var release string

// version returns the release, or the version that the Go toolchain recorded.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/hpcbench/hpcbench" && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  hpcbench version",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			limits := ""
			if !native.Supported {
				limits = ", built without cgo: it loads no libraries"
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "hpcbench %s, %s %s/%s%s\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, limits)
			return err
		},
	}
}
