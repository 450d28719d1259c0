package impl

import (
	"path/filepath"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/suites/internal/program"
)

// MPIToolchain returns how to build a program on the MPI that failed. It does without mpicc,
// which may belong to another MPI, or name a compiler that is not installed.
func MPIToolchain(f *program.Frame) bench.Toolchain {
	libraries := []string{f.Library.Path}
	if filepath.IsAbs(f.Config.Path) { // It may be a wrapper.
		libraries = []string{f.Config.Path, f.Library.Path}
	}
	t := f.C(libraries...)
	t.Anywhere = bench.Build{Compiler: []string{"mpicc"}, Libraries: []string{"-lm"}}
	abi := f.Library.Facts[abiFact]
	folder := program.FindHeader("mpi.h", f.Library.Path, []string{"include", "openmpi/include"}, systemHeaders, func(text string) bool {
		return strings.Contains(text, headerMarks[abi])
	})
	if folder == "" {
		t.Lacks = "there is no mpi.h of " + f.Library.Version + "; install its development package, or put its folder on C_INCLUDE_PATH"
	}
	t.Here.Compiler = append(t.Here.Compiler, "-I"+folder)
	if abi == mpi.Standard.String() {
		t.Here.Compiler = append(t.Here.Compiler, "-DMPI_ABI")
		t.Anywhere.Compiler = []string{"mpicc_abi"}
	}
	return t
}

// systemHeaders are where Debian and RHEL put mpi.h. Any header of a library's ABI will do.
var systemHeaders = []string{"/usr/lib/*/openmpi/include", "/usr/include/*/mpich", "/usr/include/openmpi*", "/usr/include/mpich*"}

// headerMarks has a word that only the mpi.h of an ABI holds.
var headerMarks = map[string]string{
	mpi.OpenMPI.String():  "ompi_mpi_comm_world",
	mpi.MPICH.String():    "0x44000000", // its MPI_COMM_WORLD
	mpi.Standard.String(): "MPI_ABI",
}
