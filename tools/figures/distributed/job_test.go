package figures

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

// These variables make the test binary a rank that measures a table.
const (
	tableVariable   = "HPCBENCH_FIGURES_TABLE"
	libraryVariable = "HPCBENCH_FIGURES_MPI"
)

// resultMarker starts the line in which rank 0 prints the table.
const resultMarker = "table: "

func TestMain(m *testing.M) {
	if name := os.Getenv(tableVariable); name != "" {
		beRank(name)
		return
	}
	m.Run()
}

// A job is what one of the two ranks that measure a table knows. Both ranks run the
// table's function, and what rank 0 has put in the fields becomes the table.
type job struct {
	world *mpi.Comm

	Libraries []string // each with its version
	Header    []string
	Rows      [][]string
}

// onTwoRanks fills a table by a job of Debian's Open MPI, which Debian's other
// parallel libraries link.
func onTwoRanks(t *table.Table, name string) {
	library := mpitest.OpenMPI4
	r := library.Run(t, 2, nil, "env", tableVariable+"="+name, libraryVariable+"="+library.Path(t), os.Args[0])
	_, result, found := strings.Cut(r.Stdout, resultMarker)
	if r.Status != 0 || !found {
		t.Fatal(r)
	}
	var j job
	t.Check(json.NewDecoder(strings.NewReader(result)).Decode(&j))
	t.Uses(j.Libraries...)
	t.Header(j.Header...)
	for _, row := range j.Rows {
		t.Row(row...)
	}
}

func beRank(name string) {
	runtime.LockOSThread()
	library := must(mpi.Open(os.Getenv(libraryVariable)))
	version, _, _ := strings.Cut(library.Version(), ",")
	j := &job{world: must(library.Init()), Libraries: []string{version}}
	jobTables[name](j)
	if j.world.Rank() == 0 {
		fmt.Printf("%s%s\n", resultMarker, must(json.Marshal(j)))
	}
	check(library.Finalize())
}

// check ends a rank that has an error. The launcher then ends the job.
func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// allocate returns n zeroed elements that start on a page, outside the Go heap, where a
// C library may keep their address. They last until free is called.
func allocate[T any](n int) (elements []T, free func()) {
	memory := must(syscall.Mmap(-1, 0, max(n*cast.Size[T](), 1), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON))
	return cast.Slice[T](memory), func() { check(syscall.Munmap(memory)) }
}
