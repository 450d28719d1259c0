// Package reprotest measures how often the programs of check --reproduce prove a fault.
//
// The step reproducers of .ci/full names a file in a variable. The tests of the mutants and
// of the catalogue then add a row to it for each fault, and TestTargets judges all the rows.
package reprotest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// Variable names the file of rows.
const Variable = "HPCBENCH_TEST_REPRODUCERS"

// Measuring reports whether that variable is set.
func Measuring() bool { return os.Getenv(Variable) != "" }

// Only skips a test that does nothing but measure.
func Only(t *testing.T) {
	t.Helper()
	if !Measuring() {
		t.Skip("a measurement: run .ci/full reproducers")
	}
}

// A Row is the outcome of one fault on one library.
type Row struct {
	// Fault is set for an entry of the catalogue. Name is that of the test.
	Fault, Name string
	Lines       int
	// Unsteady is set if the case passed when it was run alone.
	Unsteady bool
	// Flaw says why the program is no proof. It is empty if it is one.
	Flaw string
}

// Strict are the options under which a program must compile.
var Strict = []string{"-Wall", "-Wextra", "-Werror"}

// A Check is a finished hpcbench check --reproduce.
type Check struct {
	benchtest.Result
	// Programs has the file of each entry of the report, in their order.
	Programs []string
}

var reproducerLine = regexp.MustCompile(`(?m)^ +reproducer: (.*)$`)

// Run runs hpcbench check with --reproduce, and with env added to the environment.
func Run(t *testing.T, env []string, args ...string) Check {
	t.Helper()
	env = append(slices.Clip(env), "CC=cc "+strings.Join(Strict, " "))
	c := Check{Result: benchtest.Hpcbench(t, env, slices.Concat([]string{"check", "--reproduce", t.TempDir()}, args)...)}
	for _, match := range reproducerLine.FindAllStringSubmatch(c.Stdout, -1) {
		c.Programs = append(c.Programs, match[1])
	}
	return c
}

// A Sound builds a program on a library without the fault, and runs it on some ranks.
type Sound func(t *testing.T, file string, ranks int) benchtest.Result

// OnHost returns the sound library that a compiler links by some options.
func OnHost(compiler string, options ...string) Sound {
	return func(t *testing.T, file string, _ int) benchtest.Result {
		t.Helper()
		program := benchtest.Compile(t, compiler, "program", slices.Concat([]string{"-O1", "-fopenmp", file}, options, []string{"-lm"})...)
		return benchtest.Command(t, []string{"OMP_NUM_THREADS=2"}, program)
	}
}

// OnThrust is Debian's Thrust, on OpenMP.
var OnThrust = OnHost("c++", append(slices.Clip(Strict), "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP")...)

// RecordMutant adds the row of a mutant. Its entry is the first, since it is a new fault.
func (c Check) RecordMutant(t *testing.T, sound Sound) {
	t.Helper()
	if len(c.Programs) == 0 {
		write(t, Row{Name: t.Name(), Unsteady: true, Flaw: "the check passes"})
		return
	}
	c.Record(t, "", c.Programs[0], sound)
}

// Record adds the row of a program, which must pass on one of the sound libraries if there are any.
func (c Check) Record(t *testing.T, fault, file string, sounds ...Sound) {
	t.Helper()
	source := read(t, file)
	page := read(t, strings.TrimSuffix(file, filepath.Ext(file))+".md")
	row := Row{Fault: fault, Name: t.Name(), Lines: strings.Count(source, "\n"), Unsteady: strings.Contains(page, "passed when it was run again alone")}
	ranks := 0
	if match := regexp.MustCompile(`mpiexec -n (\d+)`).FindStringSubmatch(source); match != nil {
		ranks, _ = strconv.Atoi(match[1]) // It is digits.
	}
	var last benchtest.Result
	passes := func(sound Sound) bool {
		last = sound(t, file, ranks)
		return last.Status == 0
	}
	switch {
	case !strings.Contains(page, "confirms the failure"):
		_, verdict, _ := strings.Cut(c.Stdout, file)
		verdict, _, _ = strings.Cut(verdict, "\n\n")
		row.Flaw = strings.Join(strings.Fields(verdict), " ")
	case len(sounds) > 0 && !slices.ContainsFunc(sounds, passes):
		row.Flaw = fmt.Sprintf("it fails on a sound library too: %.300s", last.Stdout)
	}
	if row.Flaw != "" {
		t.Logf("%s\n%s", row.Flaw, page)
	}
	write(t, row)
}

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, row Row) {
	t.Helper()
	file, err := os.OpenFile(os.Getenv(Variable), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.NewEncoder(file).Encode(row); err != nil {
		t.Error(err)
	}
	if err := file.Close(); err != nil {
		t.Error(err)
	}
}
