package mpi

import (
	"os"
	"strings"

	"github.com/hpcbench/hpcbench/native"
)

// MVAPICH 2 reads variables with the first prefix, and MVAPICH 3 with either.
var mvapichPrefixes = []string{"MV2_", "MVP_"}

// mvapichBinding lists the variables by which a user asks for MVAPICH's binding.
var mvapichBinding = []string{
	"ENABLE_AFFINITY", "CPU_MAPPING", "CPU_BINDING_POLICY", "CPU_BINDING_LEVEL", "HYBRID_BINDING_POLICY", "THREADS_PER_PROCESS",
}

// leaveUnbound turns off the binding that MVAPICH 2 and 3 do inside MPI_Init,
// unless the user has set it up. That binding confines the calling thread to one
// core, whatever the launcher has granted, and it refuses more ranks than CPUs
// and every level of thread support.
func (l *Library) leaveUnbound() error {
	if !strings.HasPrefix(l.version, "MVAPICH") {
		return nil
	}
	for _, prefix := range mvapichPrefixes {
		for _, name := range mvapichBinding {
			if _, set := os.LookupEnv(prefix + name); set {
				return nil
			}
		}
	}
	for _, prefix := range mvapichPrefixes {
		if err := os.Setenv(prefix+"ENABLE_AFFINITY", "0"); err != nil {
			return err
		}
	}
	return nil
}

// Preload returns the file that must be in LD_PRELOAD for the library to run at
// full speed, or "" if there is none.
//
// MVAPICH2 learns of freed memory by replacing malloc and munmap, which a
// library that is loaded later cannot do. It then runs without its registration
// cache: its results are right, but it pins the pages of each long message anew.
func (l *Library) Preload() string {
	if l.missing() {
		return ""
	}
	for _, path := range []string{l.path, l.core} {
		file, err := native.Open(path, native.Local) // The file is loaded already.
		if err == nil && file.Defines("munmap") {
			return path
		}
	}
	return ""
}
