package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// plainBLAS returns the library of testdata/blas.c.
func plainBLAS(t *testing.T) string {
	t.Helper()
	return benchtest.SharedLibrary(t, "lib plain.so", "testdata/blas.c", "-lm")
}

// briefRun returns the words of a short run of dgemm at some sizes.
func briefRun(sizes string, more ...string) []string {
	return slices.Concat([]string{"run", "--count", "2", "--sample-time", "1ms", "--impl", "blas"}, dgemms(sizes), more)
}

func dgemms(sizes string) (words []string) {
	for n := range strings.SplitSeq(sizes, ",") {
		words = append(words, "--case", "Gemm/type=f64/n="+n)
	}
	return words
}

// expect fails the test unless a command had the status, and printed each text on either stream.
func expect(t *testing.T, r benchtest.Result, status int, texts ...string) {
	t.Helper()
	if r.Status != status {
		t.Fatalf("want exit status %d, got %v", status, r)
	}
	flat := strings.Join(strings.Fields(r.Stdout+r.Stderr), " ")
	for _, text := range texts {
		if !strings.Contains(flat, text) {
			t.Fatalf("want %q, got %v", text, r)
		}
	}
}

// samplesOf counts the lines of a case in a results file.
func samplesOf(text, name string) (n int) {
	for line := range strings.Lines(text) {
		if fields := strings.Fields(line); len(fields) > 3 && fields[0] == "Benchmark"+name {
			n++
		}
	}
	return n
}

func entriesOf(t *testing.T, r benchtest.Result) map[string]report.Entry {
	t.Helper()
	entries := map[string]report.Entry{}
	for line := range strings.Lines(r.Stdout) {
		var e report.Entry
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatalf("%v in %v", err, r)
		}
		entries[e.Name] = e
	}
	return entries
}

func fileWith(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func textOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
