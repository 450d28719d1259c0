/* Faults that show when an algorithm is forced. Run on 2 ranks, with a fault's name as the
 * argument. The program sets the variables that force the algorithm, unless a second
 * argument is given, and exits 0 only if the call is right. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank;

static int expect(const int *got, const int *want, int count)
{
	int wrong = 0;
	for (int i = 0; i < count; i++) {
		if (got[i] != want[i]) {
			printf("rank %d: element %d is %d, want %d\n", rank, i, got[i], want[i]);
			wrong = 1;
		}
	}
	return wrong;
}

static int iallreduce_in_place(void)
{
	int data[] = {1 + rank, 10 + rank};
	MPI_Request request;
	MPI_Iallreduce(MPI_IN_PLACE, data, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	return expect(data, (int[]){3, 21}, 2);
}

static int allgather_in_place(void)
{
	int data[] = {-1, -1};
	data[rank] = 10 + rank;
	MPI_Allgather(MPI_IN_PLACE, 0, MPI_INT, data, 1, MPI_INT, MPI_COMM_WORLD);
	return expect(data, (int[]){10, 11}, 2);
}

static int ibcast_from_rank_1(void)
{
	char letter = rank == 1 ? 'x' : '-';
	MPI_Request request;
	MPI_Ibcast(&letter, 1, MPI_CHAR, 1, MPI_COMM_WORLD, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	return expect((int[]){letter}, (int[]){'x'}, 1);
}

static int iallgatherv_reversed(void)
{
	int mine = 10 + rank, data[] = {-1, -1}, counts[] = {1, 1}, displacements[] = {1, 0};
	MPI_Request request;
	MPI_Iallgatherv(&mine, 1, MPI_INT, data, counts, displacements, MPI_INT, MPI_COMM_WORLD, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	return expect(data, (int[]){11, 10}, 2);
}

static int reduce_scatter_in_place(void)
{
	int data[] = {1, 2, 3}, counts[] = {1, 2};
	MPI_Reduce_scatter(MPI_IN_PLACE, data, counts, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
	return expect(data, (int[]){2, 4, 6} + rank, counts[rank]);
}

/* This operator is associative, and does not commute. */
static void keep_first(void *first, void *second, int *count, MPI_Datatype *type)
{
	(void)type;
	memcpy(second, first, *count * sizeof(int));
}

static int iallreduce_in_order(void)
{
	int mine[] = {rank, rank}, result[2];
	MPI_Op op;
	MPI_Op_create(keep_first, 0, &op);
	MPI_Request request;
	MPI_Iallreduce(mine, result, 2, MPI_INT, op, MPI_COMM_WORLD, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	return expect(result, (int[]){0, 0}, 2);
}

static int igather(void)
{
	int mine = 10 + rank, data[] = {-1, -1};
	MPI_Request request;
	/* The arguments for receiving are significant only at the root. */
	MPI_Igather(&mine, 1, MPI_INT, data, rank == 0, MPI_INT, 0, MPI_COMM_WORLD, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	return rank == 0 && expect(data, (int[]){10, 11}, 2);
}

static struct {
	const char *name;
	int (*show)(void);
	char *settings[3];
} faults[] = {
	{"iallreduce-ring-in-place", iallreduce_in_place, {"OMPI_MCA_coll_libnbc_iallreduce_algorithm=1"}},
	{"sparbit-in-place", allgather_in_place, {"OMPI_MCA_coll_tuned_use_dynamic_rules=1", "OMPI_MCA_coll_tuned_allgather_algorithm=7"}},
	{"ibcast-scatterv-root", ibcast_from_rank_1,
	 {"MPIR_CVAR_IBCAST_DEVICE_COLLECTIVE=0", "MPIR_CVAR_IBCAST_INTRA_ALGORITHM=tsp_scatterv_recexch_allgatherv"}},
	{"iallgatherv-brucks-order", iallgatherv_reversed,
	 {"MPIR_CVAR_IALLGATHERV_DEVICE_COLLECTIVE=0", "MPIR_CVAR_IALLGATHERV_INTRA_ALGORITHM=tsp_brucks"}},
	{"pairwise-in-place", reduce_scatter_in_place,
	 {"MPIR_CVAR_REDUCE_SCATTER_DEVICE_COLLECTIVE=0", "MPIR_CVAR_REDUCE_SCATTER_INTRA_ALGORITHM=pairwise"}},
	{"preset-operand-order", iallreduce_in_order, {"I_MPI_ADJUST_IALLREDUCE=8"}},
	{"preset-igather", igather, {"I_MPI_ADJUST_IGATHER=2"}},
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 1 && i < sizeof faults / sizeof *faults; i++) {
		if (strcmp(argv[1], faults[i].name) != 0)
			continue;
		for (char **setting = faults[i].settings; argc == 2 && *setting; setting++)
			putenv(*setting);
		MPI_Init(NULL, NULL);
		MPI_Comm_rank(MPI_COMM_WORLD, &rank);
		int wrong = faults[i].show();
		MPI_Finalize();
		return wrong;
	}
	fprintf(stderr, "usage: %s FAULT [unforced]\n", argv[0]);
	return 2;
}
