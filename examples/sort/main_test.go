package main

import (
	"os"
	"regexp"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

const exampleVariable = "HPCBENCH_TEST_EXAMPLE"

func TestMain(m *testing.M) {
	if os.Getenv(exampleVariable) != "" {
		main()
	}
	m.Run()
}

func expect(t *testing.T, pattern string, args ...string) {
	t.Helper()
	result := benchtest.Command(t, []string{exampleVariable + "=1"}, os.Args[0], args...)
	if result.Status != 0 || !regexp.MustCompile(pattern).MatchString(result.Stdout) {
		t.Errorf("want %s, got %v", pattern, result)
	}
}

func TestChecks(t *testing.T) {
	expect(t, `\n[1-9]\d+ verified, 0 failed, 0 skipped`, "check", "--impl", "slices", "--preset", "quick")
}

func TestTimes(t *testing.T) {
	expect(t, `(?s)BenchmarkSort/impl=slices/type=f64/n=1024\s.* keys/s\n.*PASS\n$`,
		"run", "--suite", "sort", "--impl", "slices,go", "--preset", "quick", "--count", "1")
}
