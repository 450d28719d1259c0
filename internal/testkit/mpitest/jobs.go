package mpitest

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/mpi"
)

// libraryVariable holds the library's path in a test binary that is a rank.
const libraryVariable = "HPCBENCH_TEST_MPI"

// Jobs runs body on every rank of a job, for each library and number of ranks.
// The ranks are copies of the test binary that run the calling test alone,
// which must be a top-level test that does nothing else. A rank whose body
// fails aborts its job.
func Jobs(t *testing.T, libraries []Library, ranks []int, body func(t *testing.T, world *mpi.Comm)) {
	t.Helper()
	if RunIfRank(t, body) {
		return
	}
	Each(t, libraries, func(t *testing.T, l Library) {
		for _, n := range ranks {
			t.Run(fmt.Sprint("ranks=", n), func(t *testing.T) { l.Job(t, n, l.Path(t)) })
		}
	})
}

// Job starts ranks that run the top-level test of t, which begins with [RunIfRank].
// They open the library at path, and they alone have env added to their environment.
func (l Library) Job(t *testing.T, ranks int, path string, env ...string) {
	t.Helper()
	test, _, _ := strings.Cut(t.Name(), "/")
	// With -test.v a failure is printed at once, and so before the abort.
	command := slices.Concat([]string{"env", libraryVariable + "=" + path}, env, []string{os.Args[0], "-test.v", "-test.run=^" + test + "$"})
	result := l.Run(t, ranks, nil, command...)
	if result.Status != 0 || strings.Count(result.Stdout, finished(ranks)) != ranks {
		t.Fatal(result)
	}
}

// RunIfRank runs body if this process is a rank that [Library.Job] has started,
// and reports whether it is.
func RunIfRank(t *testing.T, body func(t *testing.T, world *mpi.Comm)) bool {
	path := os.Getenv(libraryVariable)
	if path == "" {
		return false
	}
	runRank(t, path, body)
	return true
}

func finished(ranks int) string { return fmt.Sprintf("one rank of %d has finished\n", ranks) }

// runRank joins the job, runs body, and says so once this rank has left the job.
func runRank(t *testing.T, path string, body func(*testing.T, *mpi.Comm)) {
	library, err := mpi.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	world, err := library.InitThread(mpi.Serialized) // Subtests have goroutines of their own.
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if t.Failed() {
			t.Fatal(world.Abort(1))
		}
	}()
	body(t, world)
	if t.Failed() {
		return
	}
	if err := library.Finalize(); err != nil {
		t.Fatal(err)
	}
	fmt.Print(finished(world.Size()))
}
