// MPI_Allreduce of no elements aborts if the operator does not commute.
// mpicc mvapich-empty-allreduce.c && mpiexec -n 2 ./a.out
//
// The job ends on the assertion is_commutative in reduce_intra_smp.c.
//
// MPI 4.1, "All-Reduce", allows any count that is not negative.
#include <mpi.h>
#include <stdio.h>

// The later operand wins, which is associative and needs no work.
static void last(void *in, void *inout, int *n, MPI_Datatype *type) {}

int main(void) {
    int send = 1, recv = 2;
    MPI_Op op;
    MPI_Init(NULL, NULL);
    MPI_Op_create(last, 0, &op);
    int status = MPI_Allreduce(&send, &recv, 0, MPI_INT, op, MPI_COMM_WORLD);
    printf("got the status %d and recv %d, want %d and 2\n", status, recv, MPI_SUCCESS);
    MPI_Op_free(&op);
    MPI_Finalize();
    return status != MPI_SUCCESS || recv != 2;
}
