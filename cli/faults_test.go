package cli_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// readsAtZero gives the plain BLAS a fault that the catalogue knows from another vendor.
const readsAtZero = "READS_AT_ZERO=1"

const specialAtZero = "9/alpha=0/data=special"

func TestListFaults(t *testing.T) {
	all := benchtest.Hpcbench(t, nil, "list", "--faults")
	for _, f := range faults.All() {
		expect(t, all, 0, f.Name+" ("+f.Harm()+") "+f.Summary, f.Workaround, f.Upstream, strings.Join(f.With, ", "), strings.Join(f.Without, ", "))
	}
	some := benchtest.Hpcbench(t, nil, "list", "--faults", "gemm", "struct-padding")
	expect(t, some, 0, "struct-padding", "alpha-zero-reads")
	if strings.Contains(some.Stdout, "signed-zeros") {
		t.Errorf("it lists a fault of another suite: %v", some)
	}
	expect(t, benchtest.Hpcbench(t, nil, "list", "--faults", "padding"), 2, `no fault and no suite is called "padding"`)
	expect(t, benchtest.Hpcbench(t, nil, "list", "--faults", "--impl", "mpi"), 2, "--impl does not apply")
}

func TestAKnownFaultIsNamedInAnyLibrary(t *testing.T) {
	env := []string{readsAtZero}
	words := briefCheck(plainBLAS(t), "8,"+specialAtZero)
	expect(t, benchtest.Hpcbench(t, env, words...), 1, "FAIL alpha-zero-reads (unusual programs, silent)", "workaround: Scale C", "no new fault; 1 known")
	words = append(words, "--new-only")
	expect(t, benchtest.Hpcbench(t, env, words...), 0, "KNOWN alpha-zero-reads", "which --new-only lets pass")
	expect(t, benchtest.Hpcbench(t, env, append(words, "--each-node")...), 0, "KNOWN alpha-zero-reads", "on 1 host")
	expect(t, benchtest.Hpcbench(t, env, append(words, "--format", "junit")...), 0, `failures="0" errors="0" skipped="1"`, "known fault: alpha-zero-reads")
}

func TestNewFaultsComeFirstAndFailNewOnly(t *testing.T) {
	r := benchtest.Hpcbench(t, []string{readsAtZero, "WRONG=12"}, briefCheck(plainBLAS(t), specialAtZero+",12", "--new-only")...)
	expect(t, r, 1, "FAIL Gemm/impl=blas/type=f64/n=12")
	lines := strings.Split(strings.TrimSpace(r.Stdout), "\n")
	if strings.Index(r.Stdout, "New faults") > strings.Index(r.Stdout, "Known faults") || !strings.Contains(lines[len(lines)-1], "1 NEW fault; 1 known") {
		t.Error(r)
	}
}

func TestASecondFaultInTheCaseOfAKnownOneIsNew(t *testing.T) {
	r := benchtest.Hpcbench(t, []string{readsAtZero, "WRONG_LAST=9"}, briefCheck(plainBLAS(t), specialAtZero, "--new-only")...)
	expect(t, r, 1, "the known fault alpha-zero-reads, which does not explain it")
}

// A reader that ignores the later objects of a name must not take a known fault for a new one.
func TestEveryObjectOfAKnownFailureHasItsFault(t *testing.T) {
	r := benchtest.Hpcbench(t, []string{readsAtZero, "WRONG=12"}, briefCheck(plainBLAS(t), specialAtZero+",12", "--format", "json")...)
	expect(t, r, 1, `"fault":"alpha-zero-reads"`)
	for line := range strings.Lines(r.Stdout) {
		var e report.Entry
		err := json.Unmarshal([]byte(line), &e)
		if err != nil || e.Status != "fail" || (e.Fault != "") != strings.Contains(e.Name, "alpha=0") {
			t.Errorf("%s: %v", line, err)
		}
	}
}
