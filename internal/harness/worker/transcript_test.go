package worker

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestASummaryKeepsTheAssertionAndDropsTheStacks(t *testing.T) {
	for cause, frame := range map[string]string{
		"Assertion failed in file src/mpi/coll/allreduce.c at line 31: count > 0": "/opt/lib/libmpi.so.12(+0x%x) [0x7f0000001234]",
		"hpcbench: convertor.c:88: opal_convertor_pack: Assertion `done' failed.": "[n1:00123] [%2d] /lib/libmpi.so.40(MPI_Pack+0x1b)[0x7f0000001234]",
		"[n1:123:0:123] ucp_request.c:212  Fatal: unexpected completion":          "%2d 0x000000000002b1c4 ucp_worker_progress()  ???:0",
		"free(): double free detected in tcache 2":                                "00007fe76291b%03x: 00007fe7 aaf6de70  00007fe7 aadbf472  p.......r.......",
		"\tAssertion(ld>=m)": "#%d  0x7f0000001234 in ???",
		"terminate called after throwing an instance of 'thrust::system::bad_launch'": "\t/src/runtime/cgocall.go:%d +0x4b",
	} {
		var n transcript
		n.add(cause)
		for i := range 500 {
			n.add(fmt.Sprintf(frame, i))
			n.add(fmt.Sprint("the launcher has ended process ", i))
		}
		summary := n.summary()
		if summary[0] != cause || slices.ContainsFunc(summary[1:], func(line string) bool { return !strings.HasPrefix(line, "the launcher") }) {
			t.Errorf("for %q:%s", cause, indented(summary))
		}
	}
}

func TestSlurmsWordOnMemoryIsNoVerdict(t *testing.T) {
	for said, want := range map[string]bool{
		"srun: error: n7: task 3: Out Of Memory":                      true,
		"slurmstepd: error: Detected 1 oom_kill event in StepId=12.0": true,
		"srun: error: n7: task 3: Segmentation fault":                 false,
	} {
		if got := slurmOutOfMemory.MatchString(said); got != want {
			t.Errorf("%q: got %v", said, got)
		}
	}
}
