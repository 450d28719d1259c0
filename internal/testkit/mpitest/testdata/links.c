/* A profiling library that gives the streams of some links the trouble that the variable
 * TROUBLE names. FROM and TO are ranks of the whole job, and one that is not set is any. */
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DATA_TAG = 100 };

static int is(const char *name)
{
	const char *trouble = getenv("TROUBLE");
	return trouble && strcmp(trouble, name) == 0;
}

static int matches(const char *variable, MPI_Comm comm, int rank)
{
	MPI_Group group, world;
	int in_world;
	PMPI_Comm_group(comm, &group);
	PMPI_Comm_group(MPI_COMM_WORLD, &world);
	PMPI_Group_translate_ranks(group, 1, &rank, world, &in_world);
	PMPI_Group_free(&group);
	PMPI_Group_free(&world);
	return !getenv(variable) || atoi(getenv(variable)) == in_world;
}

int MPI_Isend(const void *data, int n, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request *request)
{
	int from;
	PMPI_Comm_rank(comm, &from);
	if (tag == DATA_TAG && matches("FROM", comm, from) && matches("TO", comm, to)) {
		if (is("slow"))
			usleep(200);
		if (is("short"))
			n--;
		if (is("killed") || (is("once") && unlink(getenv("ONCE")) == 0))
			raise(SIGKILL);
		while (is("asleep"))
			sleep(1);
	}
	return PMPI_Isend(data, n, type, to, tag, comm, request);
}
