/* A profiling library that prints the size of each job as it ends. */
#include <mpi.h>
#include <stdio.h>

int MPI_Finalize(void) {
  int rank, size;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0) fprintf(stderr, "a job of %d\n", size);
  return PMPI_Finalize();
}
