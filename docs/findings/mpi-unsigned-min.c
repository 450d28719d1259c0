// MPI_MIN of 0 and the greatest value of each unsigned type. One rank.
//
// MPI_MIN and MPI_MAX compare unsigned values as if they were signed: the least of ULONG_MAX and 0
// comes out as ULONG_MAX.
//
// MPI 4.1, "Predefined Reduction Operations", defines the two as minimum and maximum, and allows them
// on these types.
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>

#define TRY(T, TYPE) \
	do { \
		T in = (T)-1, inout = 0; \
		MPI_Reduce_local(&in, &inout, 1, TYPE, MPI_MIN); \
		printf("%s: got %llu, want 0\n", #TYPE, (unsigned long long)inout); \
		wrong |= inout != 0; \
	} while (0)

int main(int argc, char **argv)
{
	int wrong = 0;
	MPI_Init(&argc, &argv);
	TRY(unsigned char, MPI_UNSIGNED_CHAR);
	TRY(unsigned short, MPI_UNSIGNED_SHORT);
	TRY(unsigned, MPI_UNSIGNED);
	TRY(unsigned long, MPI_UNSIGNED_LONG);
	TRY(unsigned long long, MPI_UNSIGNED_LONG_LONG);
	TRY(uint8_t, MPI_UINT8_T);
	TRY(uint16_t, MPI_UINT16_T);
	TRY(uint32_t, MPI_UINT32_T);
	TRY(uint64_t, MPI_UINT64_T);
	MPI_Finalize();
	return wrong;
}
