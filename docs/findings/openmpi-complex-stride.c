// The stride of complex numbers is rounded down to a multiple of their size.
// mpicc openmpi-complex-stride.c && mpiexec -n 1 ./a.out
//
// Input: an hvector of 2 double complex, 24 bytes apart. Observed: offsets 0, 16. Right: 0, 24.
//
// MPI 4.1, 5.1.2: the stride of an hvector is in bytes.
#include <complex.h>
#include <mpi.h>
#include <stdio.h>

int main(void) {
    struct { double complex z; double weight; } points[] = {{1 + 2 * I, 3}, {4 + 5 * I, 6}};
    double complex packed[2];
    int position = 0;
    MPI_Datatype zs;
    MPI_Init(NULL, NULL);
    MPI_Type_create_hvector(2, 1, sizeof points[0], MPI_C_DOUBLE_COMPLEX, &zs);
    MPI_Type_commit(&zs);
    MPI_Pack(points, 1, zs, packed, sizeof packed, &position, MPI_COMM_SELF);
    printf("got %g%+gi, want 4+5i\n", creal(packed[1]), cimag(packed[1]));
    MPI_Finalize();
    return packed[1] != points[1].z;
}
