// MPI_Waitall never returns if one of its requests has already failed, in a process
// that has asked for a thread level above MPI_THREAD_SINGLE. The standard has it return
// MPI_ERR_IN_STATUS ("Multiple Completions").
//
//   mpicc openmpi-waitall-error.c && mpiexec -n 2 ./a.out
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void hung(int signal) {
  (void)signal;
  static const char text[] = "MPI_Waitall has not returned after 3 s\n";
  _exit(write(1, text, sizeof text - 1) < 0 ? 2 : 1);
}

int main(int argc, char **argv) {
  int provided, rank, out[2] = {1, 2}, in[1];
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 1) MPI_Send(out, 2, MPI_INT, 0, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    MPI_Request request;
    MPI_Status status;
    // The message has arrived, so the receive fails at once: its buffer is too short.
    MPI_Probe(1, 0, MPI_COMM_WORLD, &status);
    MPI_Irecv(in, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    signal(SIGALRM, hung);
    alarm(3);
    int code = MPI_Waitall(1, &request, &status);
    alarm(0);
    printf("MPI_Waitall returned %d\n", code);
  }
  MPI_Finalize();
  return 0;
}
