package mpi

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/native"
)

// crayModuleDirs returns the folders of Cray's loaded modules, which leave
// LD_LIBRARY_PATH alone.
func crayModuleDirs() []string {
	dirs := filepath.SplitList(os.Getenv("CRAY_LD_LIBRARY_PATH"))
	if dir := os.Getenv("CRAY_MPICH_DIR"); dir != "" {
		dirs = slices.Insert(dirs, 0, filepath.Join(dir, "lib"))
	}
	return dirs
}

// loadCrayTransport loads what Cray's compilers link beside MPI for its GPU
// support, if the environment asks for that. Only the build for the host's GPUs
// loads. If none does, MPI_Init says what it lacks.
func loadCrayTransport() {
	if os.Getenv("MPICH_GPU_SUPPORT_ENABLED") != "1" {
		return
	}
	for _, dir := range append(crayModuleDirs(), "") {
		for _, name := range []string{"libmpi_gtl_cuda.so.0", "libmpi_gtl_hsa.so.0", "libmpi_gtl_ze.so.0"} {
			if _, err := native.Open(filepath.Join(dir, name), native.Global); err == nil {
				return
			}
		}
	}
}

// crayDefaults is the folder of the default version of each Cray library.
const crayDefaults = "/opt/cray/pe/lib64"

// crayName matches Cray MPICH, whose name has the compiler that built it and
// perhaps the compiler's version: libmpi_cray.so.12, libmpi_gnu_123.so.12.
var crayName = regexp.MustCompile(`^libmpi_(amd|aocc|cray|gnu|intel|nvidia)(?:_(\d+))?\.so(?:\.12)?$`)

// crayFiles returns the best build of Cray MPICH in each folder that has one.
func crayFiles(dirs ...string) []string {
	var files []string
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // The loader also skips a folder that it cannot read.
		var builds []crayBuild
		for _, entry := range entries {
			if parts := crayName.FindStringSubmatch(entry.Name()); parts != nil {
				version, _ := strconv.Atoi(parts[2])
				builds = append(builds, crayBuild{entry.Name(), parts[1], version})
			}
		}
		if builds != nil {
			files = append(files, filepath.Join(dir, slices.MaxFunc(builds, crayBuild.compare).name))
		}
	}
	return files
}

// A crayBuild is one file of Cray MPICH.
type crayBuild struct {
	name, compiler string
	version        int
}

// compare ranks the compiler of the loaded programming environment highest,
// then GNU, whose run-time libraries every host has, then the later version.
func (b crayBuild) compare(other crayBuild) int {
	preferred := []string{"gnu", strings.ToLower(os.Getenv("PE_ENV"))}
	return cmp.Or(
		cmp.Compare(slices.Index(preferred, b.compiler), slices.Index(preferred, other.compiler)),
		cmp.Compare(b.version, other.version),
		cmp.Compare(b.name, other.name),
	)
}
