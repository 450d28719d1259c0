package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// The test binary stands in for the program, and so for its workers too.
const asProgram = "HPCBENCH_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	m.Run()
}

func program(t *testing.T, command string) benchtest.Result {
	t.Helper()
	return benchtest.Command(t, []string{asProgram + "=1"}, os.Args[0], strings.Fields(command)...)
}

func TestRun(t *testing.T) {
	result := program(t, "run --suite gemm --impl gonum,go --set type=f64 --set n=32 --count 1")
	if result.Status != 0 || !regexp.MustCompile(`BenchmarkGemm/impl=gonum/type=f64/n=32\s.* GFLOP/s`).MatchString(result.Stdout) {
		t.Fatal(result)
	}
}

// gonum 0.17 has one fault: at α = 0 a NaN in A or B reaches C.
func TestCheck(t *testing.T) {
	benchtest.Slow(t)
	result := program(t, "check --suite gemm --impl gonum --preset quick --format json")
	if result.Status != 1 || !strings.Contains(result.Stdout, `"status":"pass"`) {
		t.Fatal(result)
	}
	for line := range strings.Lines(result.Stdout) {
		if !strings.Contains(line, `"status":"pass"`) && !strings.Contains(line, "alpha = 0 ignores A and B") {
			t.Error(line)
		}
	}
}
