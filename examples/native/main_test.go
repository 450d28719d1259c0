package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// With this variable, the test binary is the program, and so its workers too.
const asProgram = "HPCBENCH_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	m.Run()
}

func TestTimesAndVerifiesMemcpy(t *testing.T) {
	short := benchtest.SharedLibrary(t, "libshort.so", "testdata/short.c")
	for _, c := range []struct {
		command string
		status  int
		want    string
	}{
		{"run --count 1 --preset quick", 0, `BenchmarkVector/impl=libc/op=copy/type=u32/n=\d+\s.* B/s`},
		{"check --preset quick", 0, `\d\d verified, 0 failed`},
		{"check --preset quick --libc " + short, 1, `out\[\d+\] = \d+, want`},
		{"run --count 1 --preset quick --libc " + short, 1, `--- FAIL`},
		{"run --libc /nowhere/libc.so", 2, `not found`},
	} {
		args := strings.Fields(c.command + " --suite vector --impl libc")
		r := benchtest.Command(t, []string{asProgram + "=1"}, os.Args[0], args...)
		if r.Status != c.status || !regexp.MustCompile(c.want).MatchString(r.Stdout+r.Stderr) {
			t.Errorf("%s: want exit status %d and %s, got %v", c.command, c.status, c.want, r)
		}
	}
}
