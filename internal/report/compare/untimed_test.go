package compare_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

func TestAResultWithNoTimeIsListed(t *testing.T) {
	const untimed = "BenchmarkSize/impl=go/n=8 1 512 text-bytes 3 rows/s\n"
	for _, text := range []string{untimed, untimed + "BenchmarkSize/impl=go/n=9 1 5 ns/op\n"} {
		path := filepath.Join(t.TempDir(), "a.txt")
		if err := os.WriteFile(path, []byte(text+"PASS\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, format := range []string{"table", "markdown", "csv", "html"} {
			r := benchtest.Hpcbench(t, nil, "compare", path, "b="+path, "--format", format)
			if r.Status != 0 || !strings.Contains(r.Stdout, "no time") {
				t.Errorf("%s: %v", format, r)
			}
		}
	}
}
