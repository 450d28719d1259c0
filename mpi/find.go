package mpi

import (
	"os"
	"path/filepath"
	"slices"
)

// candidates lists what [Open] tries, in the order of preference among the
// files of one folder. A name without a folder is for the loader to find.
func candidates() []string {
	// Hydra and srun --mpi=pmi2 speak PMI, which only MPICH's family understands.
	preferred := slices.Concat(abis[OpenMPI].sonames, abis[MPICH].sonames)
	if os.Getenv("PMI_RANK") != "" && os.Getenv("OMPI_COMM_WORLD_RANK") == "" {
		preferred = slices.Concat(abis[MPICH].sonames, abis[OpenMPI].sonames)
	}
	var onPath []string
	for _, file := range crayFiles(filepath.SplitList(os.Getenv("LD_LIBRARY_PATH"))...) {
		onPath = append(onPath, filepath.Base(file))
	}
	return slices.Concat(crayFiles(crayModuleDirs()...), onPath, preferred, abis[Standard].sonames, crayFiles(crayDefaults))
}
