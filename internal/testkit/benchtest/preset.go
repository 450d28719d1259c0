package benchtest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/harness/pattern"
)

// PresetCases returns the function that writes a file, for --cases, of those
// cases of the default preset of hpcbench check which match any of some patterns.
// What they find, the preset finds. The patterns leave out the suite, and only one that
// names the axis algorithm matches the cases that force algorithms.
func PresetCases(t testing.TB, suite, impl string) func(t testing.TB, patterns ...string) string {
	t.Helper()
	all := strings.Fields(Hpcbench(t, nil, "list", "--check", "--suite", suite, "--impl", impl).Stdout)
	return func(t testing.TB, patterns ...string) string {
		t.Helper()
		var names []string
		for _, text := range patterns {
			forces := strings.Contains(text, "algorithm=")
			p, err := pattern.Parse(suite + "/" + text)
			if err != nil {
				t.Fatal(err)
			}
			names = append(names, slices.DeleteFunc(slices.Clone(all), func(name string) bool {
				return !p.MatchName(name) || !forces && strings.Contains(name, "/algorithm=")
			})...)
		}
		file := filepath.Join(t.TempDir(), "cases")
		if err := os.WriteFile(file, []byte(strings.Join(names, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		return file
	}
}
