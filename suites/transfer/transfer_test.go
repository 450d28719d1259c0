package transfer

import (
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
)

const onMPI mpitest.Suite = "transfer"

func TestMPIQuick(t *testing.T) {
	benchtest.Slow(t)
	mpitest.Each(t, mpitest.All, func(t *testing.T, l mpitest.Library) { onMPI.FailsOnlyKnown(t, l, "--preset", "quick") })
}

func TestMPITwentySeeds(t *testing.T) {
	benchtest.Long(t)
	onMPI.TwentySeeds(t)
}

// A timed batch repeats a call on the same buffers, which changes what an accumulate or a
// swap in place must leave there.
func TestEachFormIsTimed(t *testing.T) {
	benchtest.Slow(t)
	names := []string{
		"call=pingpong/n=8/mode=persistent", "call=bistream/n=8", "call=messagerate/n=0/mode=persistent",
		"call=barrier/n=0/mode=overlapped", "call=alltoallw/n=9/layout=record/types=mixed/place=in",
		"call=gatherv/n=100/mode=nonblocking/parts=ragged/pending=2", "call=allgather/n=8/mode=overlapped",
		"call=get/n=8/sync=lock", "call=accumulate/n=8/layout=f64/target=root", "call=accumulate/n=8/sync=fence/flavor=create",
	}
	args := []string{"run", "--count", "1", "--preset", "quick", "--format", "bench", "--mpi", mpitest.MPICH5.Path(t)}
	for _, name := range names {
		args = append(args, "--case", "Transfer/impl=mpi/"+name)
	}
	r := benchtest.Hpcbench(t, nil, args...)
	if r.Status != 0 || strings.Count(r.Stdout, " ns/op") != len(names) {
		t.Error(r)
	}
}

// caseOf returns the case of a name such as call=bcast/n=8/ranks=4.
func caseOf(t *testing.T, name string) bench.Case {
	t.Helper()
	values := map[string]string{"ranks": "2"}
	for setting := range strings.SplitSeq(name, "/") {
		axis, value, _ := strings.Cut(setting, "=")
		values[axis] = value
	}
	c, err := bench.NewCase(Suite.Name, "mpi", Suite.AxesOf(&Suite.Adapters[0]), values)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestWork(t *testing.T) {
	for name, want := range map[string]bench.Work{
		"call=pingpong/n=100/ranks=8":                      {Amount: 100, Unit: "B/s"},
		"call=stream/n=100/ranks=9":                        {Amount: 400, Unit: "B/s"},
		"call=messagerate/n=0/ranks=8":                     {Amount: 4, Unit: "msg/s"},
		"call=bcast/n=10/layout=f64/ranks=8":               {Amount: 80, Unit: "B/s"},
		"call=alltoall/n=100/ranks=8":                      {Amount: 700, Unit: "B/s"},
		"call=accumulate/n=100/target=root/ranks=3":        {Amount: 300, Unit: "B/s"},
		"call=put/n=100/pending=64":                        {Amount: 100, Unit: "B/s"},
		"call=barrier/n=0":                                 {},
		"call=allgatherv/n=100/parts=ragged":               {},
		"call=get/n=2/layout=" + gappedLayout + "/ranks=1": {Amount: 48, Unit: "B/s"},
	} {
		if got := Suite.Work(caseOf(t, name)); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for name, reason := range map[string]string{
		"call=stream/n=1/ranks=1":                           "needs a second rank",
		"call=barrier/n=1":                                  "no data",
		"call=gather/n=1/parts=ragged":                      "v and w calls",
		"call=bcast/n=1/place=in":                           "place and ignored",
		"call=alltoall/n=1/ignored=garbage":                 "only with place=in",
		"call=alltoall/n=1/root=1":                          "root is for",
		"call=bcast/n=1/root=2":                             "none of 2 ranks",
		"call=stream/n=1/pending=2":                         "pending is for",
		"call=bcast/n=1/sync=fence":                         "are for put, get and accumulate",
		"call=put/n=1/op=replace":                           "op is for",
		"call=put/n=1/mode=persistent":                      "has no mode",
		"call=pingpong/n=1/mode=overlapped":                 "for collectives",
		"call=accumulate/n=6":                               "multiple of 4",
		"call=accumulate/n=1/layout=i32":                    "u32, u64 or f64",
		"call=accumulate/n=1/layout=record/op=replace":      "one basic type",
		"call=bcast/n=1/layout=resized_0_-8:f64":            "positive extent",
		"call=bcast/n=1/layout=bool":                        "no bool",
		"call=gather/n=2000/ranks=3/layout=" + columnLayout: "overlap",
	} {
		if err := Suite.Validate(caseOf(t, name)); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: got the error %v, want one that says %q", name, err, reason)
		}
	}
}

func TestLargeCountsAreAskedForOnlyWhereNeeded(t *testing.T) {
	for name, want := range map[string]bool{
		"call=bcast/n=2147483647":                            false,
		"call=bcast/n=2G":                                    true,
		"call=bcast/n=1G/layout=u64":                         false,
		"call=alltoall/n=1G/ranks=4":                         false,
		"call=alltoallv/n=1G/ranks=4":                        true,
		"call=alltoallw/n=128M/layout=u64":                   true,
		"call=bcast/n=1G/types=mixed/layout=" + tripleLayout: true,
	} {
		if got := parse(caseOf(t, name)).needsLargeCounts(); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
