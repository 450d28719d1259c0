package faults

// The releases that have been checked.
const (
	openMPI411  = "Open MPI 4.1.1"
	openMPI414  = "Open MPI 4.1.4"
	openMPI502  = "Open MPI 5.0.2"
	openMPI5011 = "Open MPI 5.0.11"
	mpich402    = "MPICH 4.0.2"
	mpich412    = "MPICH 4.1.2"
	mpich502    = "MPICH 5.0.2"
	mvapich41   = "MVAPICH 4.1"
	intel2021   = "Intel MPI 2021.17"
)
