package mpi_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/mpi"
)

var abiOf = map[string]mpi.ABI{
	"openmpi4": mpi.OpenMPI, "openmpi5": mpi.OpenMPI, "mpich4": mpi.MPICH, "mpich5": mpi.MPICH, "mvapich": mpi.MPICH, "abi": mpi.Standard,
}

func source(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "source.c")
	ok(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestConstantsAgreeWithHeaders(t *testing.T) {
	benchtest.Slow(t)
	mpitest.Each(t, mpitest.All, func(t *testing.T, l mpitest.Library) {
		if !l.HasHeader() {
			t.Skip("the library's package has no header")
		}
		var c strings.Builder
		c.WriteString("#include <mpi.h>\n#include <stddef.h>\n#include <stdint.h>\n#include <stdio.h>\nint main(void) {\nint held = 0;\n")
		assumptions := mpi.Assumptions(abiOf[l.Name])
		for _, condition := range assumptions {
			fmt.Fprintf(&c, "if (%s) held++; else puts(%[1]q);\n", condition)
		}
		c.WriteString("printf(\"%d\", held);\n}\n")
		if result := benchtest.Command(t, nil, l.Compile(t, source(t, c.String()))); result.Stdout != fmt.Sprint(len(assumptions)) {
			t.Errorf("of %d assumptions, these are false: %v", len(assumptions), result)
		}
	})
}

func TestOpenRefuses(t *testing.T) {
	if _, err := mpi.Open(filepath.Join(t.TempDir(), "libmpi.so")); !errors.Is(err, mpi.ErrNotFound) {
		t.Errorf("a file that is absent: %v", err)
	}
	_, err := mpi.Open(benchtest.SharedLibrary(t, "libother.so", source(t, "int other;")))
	refused(t, err, "does not define MPI_Init")
	_, err = mpi.Open(benchtest.SharedLibrary(t, "libstub.so", source(t, "int MPI_Init(void) { return 0; }")))
	refused(t, err, "none of the known ABIs")
}
