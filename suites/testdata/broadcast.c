// A profiling library whose MPI_Ibcast goes wrong among seven ranks or more: the last
// element never reaches the last rank.
#include <mpi.h>
#include <string.h>

int MPI_Ibcast(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm, MPI_Request *request) {
	int rank, ranks, size;
	PMPI_Comm_rank(comm, &rank);
	PMPI_Comm_size(comm, &ranks);
	PMPI_Type_size(type, &size);
	int code = PMPI_Ibcast(data, count, type, root, comm, request);
	if (ranks >= 7 && rank == ranks - 1 && rank != root && count > 0) {
		PMPI_Wait(request, MPI_STATUS_IGNORE);
		memset((char *)data + (size_t)(count - 1) * size, 0, size);
	}
	return code;
}
