package impl

import (
	"os"
	"regexp"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/mpi"
)

func TestTransportIsTheOneInUse(t *testing.T) {
	const variable = "HPCBENCH_TEST_TRANSPORT"
	if mpitest.RunIfRank(t, func(t *testing.T, world *mpi.Comm) {
		got := (&mpiLibrary{Library: world.Library()}).Info().Facts[transportFact]
		if want := os.Getenv(variable); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("got %q, want %s", got, want)
		}
	}) {
		return
	}
	benchtest.Slow(t)
	// Open MPI opens openib as it is told, but finds no such device, and so does not use it.
	for _, c := range []struct {
		library   mpitest.Library
		btl, want string
	}{
		{mpitest.OpenMPI4, "self,tcp", "^pml ob1, btl self tcp$"},
		{mpitest.OpenMPI4, "self,vader,openib", "^pml ob1, btl self vader$"},
		{mpitest.OpenMPI5, "self,sm", "^pml ob1, btl self sm$"},
		{mpitest.MPICH4, "", "^ch4:ucx$"},
	} {
		c.library.Job(t, 2, c.library.Path(t), "OMPI_MCA_btl="+c.btl, variable+"="+c.want)
	}
}
