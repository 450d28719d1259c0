package transfer

import (
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
)

const (
	messageBytes  = "bytes of a message"
	messageStatus = "status of a message"
	barrierWaits  = "a barrier waits for every rank"
	refusal       = "the call returned an error"
)

// A mutant is a fault of testdata/mpi_mutants.c, with cases of the default preset that show it.
type mutant struct{ name, where, property string }

// These run on MPICH 4, which is the quickest to start.
var mutants = []mutant{
	{"between-protocols", "call=pingpong/n=1????/ranks=2", messageBytes},
	{"scratch-sendbuf", "call=pingpong/n=1048577", inputsProperty},
	{"short-large-send", "call=pingpong/n=9/counts=large", messageBytes},
	{"copied-at-init", "call=pingpong/n=5/mode=persistent/ranks=2", messageBytes},
	{"cleared-gaps", "call=pingpong/n=50/layout=" + gappedLayout + "/ranks=2", gapsProperty},
	{"whole-words", "call=pingpong/n=7/ranks=2", "guard zones"},
	{"byte-sequence", "call=pingpong/repeat=300", messageBytes},
	{"rounded-count", "call=pingpong/n=5/ranks=2", messageStatus},
	{"world-source", "call=pingpong/n=9/comm=reversed/ranks=3", messageStatus},
	{"overtaking", "call=stream/n=5/ranks=2", messageBytes},
	{"few-statuses", "call=bistream/n=5/ranks=2", messageStatus},

	{"idle-barrier", "call=barrier/ranks=2", barrierWaits},
	{"odd-rank-out", "call=barrier/ranks=3", barrierWaits},
	{"local-ibarrier", "call=barrier/mode=nonblocking/ranks=2", barrierWaits},

	{"two-bit-root", "call=bcast/n=3/root=4/ranks=5", "bytes of bcast"},
	{"world-root", "call=bcast/n=7/comm=reversed/ranks=3", "bytes of bcast"},
	{"scattered-tail", "call=bcast/n=40000/ranks=3", "bytes of bcast"},
	{"segments-by-count", "call=bcast/n=12000/types=mixed/ranks=3", "bytes of bcast"},
	{"sixth-call", "call=bcast/n=5/repeat=8", "bytes of bcast"},
	{"waits-for-peers", "call=bcast/n=20000/mode=nonblocking/ranks=2", "no answer"},

	{"checks-recvtype", "call=gather/n=7/ignored=garbage/ranks=3", refusal},
	{"size-for-extent", "call=gather/n=2/layout=" + paddedLayout + "/ranks=2", "bytes of gather"},
	{"order-from-root", "call=gather/n=3/root=1/ranks=2", "bytes of gather"},
	{"cleared-own-block", "call=gather/n=5/place=in/ranks=2", "bytes of gather"},
	{"reads-counts", "call=gatherv/n=7/ignored=garbage/ranks=3", "the process died"},
	{"adjacent-gatherv", "call=gatherv/n=3000/parts=ragged/ranks=2", "bytes of gatherv"},
	{"checks-recvcount", "call=scatter/n=7/place=in/ignored=garbage/ranks=1", refusal},
	{"data-at-origin", "call=scatter/n=2/layout=" + shiftedLayout + "/ranks=2", "bytes of scatter"},
	{"rotated-iscatter", "call=scatter/n=3/mode=nonblocking/root=1/ranks=2", "bytes of scatter"},
	{"adjacent-scatterv", "call=scatterv/n=3000/parts=ragged/ranks=2", "bytes of scatterv"},
	{"empty-in-place", "call=allgather/n=5/place=in/ranks=2", "bytes of allgather"},
	{"unrotated-bruck", "call=allgather/n=3/ranks=5", "bytes of allgather"},
	{"sendcount-for-own-block", "call=allgather/n=2/layout=" + tripleLayout + "/types=mixed/ranks=2", "bytes of allgather"},
	{"first-count-decides", "call=allgatherv/n=3/parts=single/ranks=2", "bytes of allgatherv"},
	{"whole-span", "call=allgatherv/n=3/parts=ragged/ranks=2", gapsProperty},

	{"long-skips-self", "call=alltoall/n=32769/ranks=2", "bytes of alltoall"},
	{"swap-buffer", "call=alltoall/n=20000/place=in/ranks=2", "bytes of alltoall"},
	{"one-schedule", "call=alltoall/pending=70", "bytes of alltoall"},
	{"packed-at-init", "call=alltoall/n=5/mode=persistent/ranks=2", "bytes of alltoall"},
	{"adjacent-alltoallv", "call=alltoallv/n=3000/parts=ragged/ranks=2", "bytes of alltoallv"},
	{"checks-sendtype", "call=alltoallv/n=7/ignored=garbage/ranks=1", refusal},
	{"narrow-displacements", "call=alltoallv/counts=large", "bytes of alltoallv"},
	{"first-type-for-all", "call=alltoallw/n=2/layout=" + gappedLayout + "/types=mixed/ranks=2", "bytes of alltoallw"},

	{"short-queue", "call=put/n=8/pending=70/sync=fence", "bytes of put"},
	{"idle-flush", "call=put/n=9/ranks=2", "bytes of put"},
	{"reordered", "call=accumulate/n=8/pending=3/op=replace", "bytes of accumulate"},
	{"put-by-words", "call=put/n=65/ranks=2", "bytes of put"},
	{"dense-target", "call=put/n=1/layout=" + gappedLayout + "/ranks=2", "bytes of put"},
	{"cached-get", "call=get/n=4/repeat=2/ranks=2", "bytes of get"},
	{"lost-update", "call=accumulate/n=1/layout=f64/target=root/ranks=2", "bytes of accumulate"},
	{"no-carry", "call=accumulate/n=3000/layout=u64/ranks=2", "bytes of accumulate"},
}

// These need many ranks, on which MPICH 4 spins, or windows that it gets wrong itself.
var mutantsOfMPICH5 = []mutant{
	{"seventh-rank", "call=bcast/n=3/ranks=7", "bytes of bcast"},
	{"many-ranks-long", "call=alltoall/n=16385/ranks=13", "bytes of alltoall"},
	{"one-unit", "call=put/n=1/layout=" + tripleLayout + "/types=mixed/ranks=2", "bytes of put"},
	{"aligned-base", "call=get/n=4/flavor=create/align=element/ranks=2", "bytes of get"},
}

func TestMutantsOfMPI(t *testing.T) {
	benchtest.Slow(t)
	catches(t, mpitest.MPICH4, mutants)
	catches(t, mpitest.MPICH5, mutantsOfMPICH5)
}

// catches requires that the default preset finds each mutant, and passes the same cases without them.
func catches(t *testing.T, l mpitest.Library, mutants []mutant) {
	wrapper := l.Wrapper(t, "testdata/mpi_mutants.c")
	cases := benchtest.PresetCases(t, "transfer", "mpi")
	var everywhere []string
	for _, m := range mutants {
		everywhere = append(everywhere, m.where)
		t.Run(m.name, func(t *testing.T) {
			benchtest.LongUnlessSampled(t)
			limit := "1m"
			if m.property == "no answer" {
				limit = "1s"
			}
			r := onMPI.CheckMutant(t, l, wrapper, m.name, "--cases", cases(t, m.where), "--new-only", "--timeout", limit)
			if r.Status != 1 || !strings.Contains(r.Stdout, "      "+m.property) {
				t.Errorf("want a failure of %q, got %v", m.property, r)
			}
		})
	}
	if r := onMPI.Check(t, []string{"MUTANT=legal"}, wrapper, "--cases", cases(t, everywhere...), "--new-only"); r.Status != 0 {
		t.Errorf("with no fault on %s: %v", l.Name, r)
	}
}

func TestWrongCallsGetNoTiming(t *testing.T) {
	benchtest.Slow(t)
	wrapper := mpitest.MPICH4.Wrapper(t, "testdata/mpi_mutants.c")
	for fault, name := range map[string]string{
		"overtaking":       "call=stream/n=8",
		"idle-barrier":     "call=barrier/n=0",
		"idle-bcast":       "call=bcast/n=8",
		"swap-buffer":      "call=alltoall/n=20000/place=in",
		"rotated-iscatter": "call=scatter/n=8/mode=overlapped/root=1",
		"put-by-words":     "call=put/n=65",
	} {
		r := benchtest.Hpcbench(t, []string{"MUTANT=" + fault}, "run", "--count", "1", "--mpi", wrapper, "--case", "Transfer/impl=mpi/"+name)
		if r.Status != 1 || !strings.Contains(r.Stderr, "wrong on rank") {
			t.Errorf("with the mutant %s: %v", fault, r)
		}
	}
}
