package worker

import (
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/hpcbench/hpcbench/internal/cpu/machine"
)

// mpichSegment matches the shared memory of an MPICH 5 job, which only MPI_Finalize removes.
var mpichSegment = regexp.MustCompile(`(?m)/dev/shm/mpich_shm_\w+$`)

// leftovers returns the files of this process that may outlive it and hold memory:
// MPICH's segments, and the mark that Intel's and LLVM's OpenMP remove only in
// C's exit, which Go does not call.
func leftovers() []string {
	maps, _ := os.ReadFile("/proc/self/maps")
	mark := fmt.Sprintf("/dev/shm/__KMP_REGISTERED_LIB_%d_%d", os.Getpid(), os.Getuid())
	return append(slices.Compact(mpichSegment.FindAllString(string(maps), -1)), mark)
}

// removeLeftovers removes the files that an ended worker has left, if its rank 0 was on this host.
func (h *Hello) removeLeftovers() {
	if len(h.Places) == 0 || h.Places[0].Host != machine.Host() {
		return
	}
	for _, path := range h.Leftovers {
		_ = os.Remove(path) // most are gone
	}
}
