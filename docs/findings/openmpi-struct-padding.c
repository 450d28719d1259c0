// A struct is padded after each member, so its extent depends on their order.
// mpicc openmpi-struct-padding.c && mpiexec -n 1 ./a.out
//
// Input: struct { char a, b; int c; }, listed as c, b, a. Observed: extent 12. Right: 8.
//
// MPI 4.1, 5.1: ε is the least increment that aligns the extent of the whole type map.
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>

struct s { char a, b; int c; };

int main(void) {
    int lengths[] = {1, 1, 1};
    MPI_Aint places[] = {offsetof(struct s, c), offsetof(struct s, b), offsetof(struct s, a)}, lb, extent;
    MPI_Datatype types[] = {MPI_INT, MPI_CHAR, MPI_CHAR}, reversed;
    MPI_Init(NULL, NULL);
    MPI_Type_create_struct(3, lengths, places, types, &reversed);
    MPI_Type_get_extent(reversed, &lb, &extent);
    printf("got the extent %ld, want %zu\n", (long)extent, sizeof(struct s));
    MPI_Finalize();
    return extent != sizeof(struct s);
}
