// MPI_SUM of 17 equal pairs of 8-bit and of 16-bit unsigned integers. One rank.
//
// With its SIMD operators Open MPI's sum saturates in whole vectors and wraps around in the tail: seventeen
// times 200 + 100 gives 255 sixteen times, then 44.
//
// MPI 4.1, "Predefined Reduction Operations", defines the operator as the sum on C integers, and
// unsigned sums in C wrap around.
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 17 };

int main(int argc, char **argv)
{
	uint8_t in8[N], inout8[N];
	uint16_t in16[N], inout16[N];
	for (int i = 0; i < N; i++)
		in8[i] = 200, inout8[i] = 100, in16[i] = 60000, inout16[i] = 10000;
	MPI_Init(&argc, &argv);
	MPI_Reduce_local(in8, inout8, N, MPI_UINT8_T, MPI_SUM);
	MPI_Reduce_local(in16, inout16, N, MPI_UINT16_T, MPI_SUM);
	printf("200 + 100: got %d first and %d last, want 44\n", inout8[0], inout8[N - 1]);
	printf("60000 + 10000: got %d first and %d last, want 4464\n", inout16[0], inout16[N - 1]);
	MPI_Finalize();
	return inout8[0] != 44 || inout16[0] != 4464;
}
