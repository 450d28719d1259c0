package figures

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

// usage is what testdata/count.c reports of one rank.
type usage struct{ messages, bytes, kibibytes int }

// ranksTable shows how the harness's own cost on a rank grows with the job.
func ranksTable(t *table.Table) {
	const extraCases = 100
	wrapper := mpitest.OpenMPI4.Wrapper(t, "testdata/count.c")
	t.Uses("Open MPI 4")
	t.Header("ranks", "messages for a case", "bytes for a case", "bytes at the start, on rank 0", "memory of rank 0", "memory of any other rank")
	for _, ranks := range []int{8, 32, 128} {
		one := usageOfCheck(t, wrapper, ranks, 1)
		many := usageOfCheck(t, wrapper, ranks, 1+extraCases)
		var most usage
		for rank := range ranks {
			most.messages = max(most.messages, many[rank].messages-one[rank].messages)
			most.bytes = max(most.bytes, many[rank].bytes-one[rank].bytes)
			if rank > 0 {
				most.kibibytes = max(most.kibibytes, many[rank].kibibytes)
			}
		}
		t.Row(fmt.Sprint(ranks), fmt.Sprint(most.messages/extraCases), fmt.Sprint(most.bytes/extraCases),
			fmt.Sprint(one[0].bytes), mebibytes(many[0].kibibytes), mebibytes(most.kibibytes))
	}
}

func mebibytes(kibibytes int) string { return fmt.Sprintf("%.1f MiB", float64(kibibytes)/1024) }

// usageOfCheck checks some small cases on a job, and returns the usage of each rank.
func usageOfCheck(t *table.Table, wrapper string, ranks, cases int) []usage {
	sizes := make([]int, cases)
	for i := range sizes {
		sizes[i] = 100 + i
	}
	counts := filepath.Join(t.TempDir(), "counts")
	name := fmt.Sprint("Reduce/impl=mpi/call=allreduce/op=sum/type=f64/n=1/ranks=", ranks)
	r := benchtest.Hpcbench(t, []string{"COUNTS=" + counts}, "check", "--mpi", wrapper, "--case", name, "--set", "n="+bench.List(sizes))
	if r.Status != 0 {
		t.Fatal(r)
	}
	text, err := os.ReadFile(counts)
	t.Check(err)
	all := make([]usage, ranks)
	for line := range strings.Lines(string(text)) {
		var rank int
		var u usage
		_, err := fmt.Sscan(line, &rank, &u.messages, &u.bytes, &u.kibibytes)
		t.Check(err)
		all[rank] = u
	}
	return all
}
