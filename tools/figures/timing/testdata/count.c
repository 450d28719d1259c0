/* A profiling library that counts a rank's nonblocking messages of bytes, which are
 * the harness's own. At MPI_Finalize each rank appends a line to the file that COUNTS
 * names: its rank, its messages, their bytes, and its private memory in KiB. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static long messages, bytes;

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request *request) {
  messages++;
  bytes += count;
  return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Request *request) {
  messages++;
  bytes += count;
  return PMPI_Irecv(buffer, count, type, from, tag, comm, request);
}

/* private_memory returns the KiB that this process shares with no other. */
static long private_memory(void) {
  long kib = 0;
  char line[256];
  FILE *status = fopen("/proc/self/status", "r");
  while (fgets(line, sizeof line, status)) sscanf(line, "RssAnon: %ld", &kib);
  fclose(status);
  return kib;
}

int MPI_Finalize(void) {
  int rank;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  FILE *file = fopen(getenv("COUNTS"), "a");
  if (file) {
    fprintf(file, "%d %ld %ld %ld\n", rank, messages, bytes, private_memory());
    fclose(file);
  }
  return PMPI_Finalize();
}
