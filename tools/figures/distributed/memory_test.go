package figures

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

// idleCase has next to no data, and so shows the memory of the process alone.
const idleCase = "Scan/impl=mpi/op=sum/type=u32/n=1"

var largeCases = []string{
	"Sort/impl=mpi/type=u32/n=32M",
	"Sort/impl=mpi/type=u32/n=16M/dist=equal/op=pairs",
	"Scan/impl=mpi/op=sum/type=u32/n=32M",
	"FFT/impl=mpi/type=c64/n=4Kx4K",
	"FFT/impl=mpi/type=c64/n=256x256x256",
}

func memoryTable(t *table.Table) {
	wrapper := mpitest.MPICH5.Wrapper(t, "testdata/peaks.c")
	t.Uses("MPICH 5")
	t.Header("case", "1 rank", "2 ranks", "4 ranks")
	for _, name := range append([]string{idleCase}, largeCases...) {
		row := []string{"`" + name + "`"}
		for _, peak := range peaks(t, wrapper, name) {
			row = append(row, fmt.Sprint(peak, " MiB"))
		}
		t.Row(row...)
	}
}

func TestTwiceTheRanksSaveAThirdOfTheMemory(t *testing.T) {
	benchtest.Long(t)
	wrapper := mpitest.MPICH5.Wrapper(t, "testdata/peaks.c")
	idle := slices.Min(peaks(t, wrapper, idleCase))
	for _, name := range largeCases {
		p := peaks(t, wrapper, name)
		if 3*(p[1]-idle) > 2*(p[0]-idle) || 3*(p[2]-idle) > 2*(p[1]-idle) {
			t.Errorf("%s takes %v MiB on 1, 2 and 4 ranks, of which %d are the idle process", name, p, idle)
		}
	}
}

// peaks returns the resident MiB of the largest rank when a case is checked on 1, 2 and 4 ranks.
func peaks(t testing.TB, wrapper, name string) []int {
	var all []int
	for _, ranks := range []int{1, 2, 4} {
		file := filepath.Join(t.TempDir(), "peaks")
		r := benchtest.Hpcbench(t, []string{"PEAKS=" + file}, "check", "--mpi", wrapper, "--case", fmt.Sprint(name, "/ranks=", ranks))
		text, err := os.ReadFile(file)
		if r.Status != 0 || err != nil {
			t.Fatal(r, err)
		}
		most := 0
		for word := range strings.FieldsSeq(string(text)) {
			kib, _ := strconv.Atoi(word)
			most = max(most, kib>>10)
		}
		all = append(all, most)
	}
	return all
}
