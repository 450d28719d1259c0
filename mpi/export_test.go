package mpi

import (
	"fmt"
	"slices"
)

// Assumptions returns all that the binding takes for granted of an ABI, as
// conditions in C.
func Assumptions(abi ABI) []string {
	a := abis[abi]
	all := []string{
		"MPI_SUCCESS == 0", "sizeof(MPI_Aint) == 8", "sizeof(MPI_Count) == 8",
		fmt.Sprintf("sizeof(MPI_Status) <= %d", statusBytes),
		fmt.Sprintf("sizeof(MPI_Status) == 4 * %d", a.statusInts),
		fmt.Sprintf("offsetof(MPI_Status, MPI_ERROR) == 4 * %d + 8", a.statusSource),
		fmt.Sprintf("offsetof(MPI_Status, MPI_SOURCE) == 4 * %d", a.statusSource),
		fmt.Sprintf("offsetof(MPI_Status, MPI_TAG) == 4 * %d + 4", a.statusSource),
	}
	for _, text := range []string{"LIBRARY_VERSION_STRING", "ERROR_STRING", "PROCESSOR_NAME"} {
		all = append(all, fmt.Sprintf("MPI_MAX_%s <= %d", text, textBytes))
	}
	for _, kind := range []string{"Comm", "Datatype", "Op", "Request", "Errhandler", "Win", "Info"} {
		all = append(all, fmt.Sprintf("sizeof(MPI_%s) == %d", kind, a.handleBytes))
	}
	for name, value := range integers {
		all = append(all, fmt.Sprintf("(intptr_t)%s == %d", name, value[abi]))
	}
	for name, h := range handles {
		switch abi {
		case OpenMPI:
			all = append(all, fmt.Sprintf("(void *)%s == (void *)&%s", name, h.openMPI))
		case MPICH:
			all = append(all, fmt.Sprintf("(uint32_t)%s == %#x", name, h.mpich))
		case Standard:
			all = append(all, fmt.Sprintf("(intptr_t)%s == %#x", name, h.standard))
		}
	}
	slices.Sort(all)
	return all
}

// Assumed returns the measures that the binding has for a datatype.
func Assumed(t *Datatype) Measures {
	return Measures{Size: t.size, Extent: t.extent, TrueLowerBound: t.low, TrueExtent: t.high - t.low}
}
