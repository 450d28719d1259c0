/* A profiling library that gives one rank the trouble that the variable TROUBLE
 * names, in an MPI_Allreduce of 7 elements. The variable VICTIM names the rank.
 * Each rank adds its process and its parent to the file that PIDS names. */
#define _GNU_SOURCE
#include <mpi.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int is(const char *name)
{
	const char *trouble = getenv("TROUBLE");
	return trouble && strcmp(trouble, name) == 0;
}

int MPI_Init(int *argc, char ***argv)
{
	FILE *pids = getenv("PIDS") ? fopen(getenv("PIDS"), "a") : NULL;
	if (pids) {
		fprintf(pids, "%d %d\n", getpid(), getppid());
		fclose(pids);
	}
	return PMPI_Init(argc, argv);
}

int MPI_Get_library_version(char *text, int *length)
{
	const char *rank = getenv("PMI_RANK");
	if (!is("version") || !rank || strcmp(rank, getenv("VICTIM")) != 0)
		return PMPI_Get_library_version(text, length);
	*length = sprintf(text, "MPICH Version: 3.4");
	return MPI_SUCCESS;
}

static int met_six, met_seven;

/* The trouble "once" comes only while the file that ONCE names is there. */
int MPI_Finalize(void)
{
	if (is("always"))
		abort();
	while (met_seven && is("endless"))
		sleep(1);
	if (met_seven && (is("ending") || (is("together") && met_six) || (is("once") && unlink(getenv("ONCE")) == 0)))
		abort();
	return PMPI_Finalize();
}

int MPI_Allreduce(const void *send, void *recv, int n, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
	int rank;
	PMPI_Comm_rank(comm, &rank);
	int victim = n == 7 && getenv("VICTIM") && rank == atoi(getenv("VICTIM"));
	met_six |= n == 6;
	met_seven |= victim;
	cpu_set_t cpus;
	if (is("binding") && sched_getaffinity(0, sizeof cpus, &cpus) == 0)
		printf("rank %d has %d CPUs\n", rank, CPU_COUNT(&cpus)), fflush(stdout);
	if (victim && getenv("MAPS") && system(getenv("MAPS")) != 0) /* a command that saves them */
		abort();
	if (victim && is("killed"))
		raise(SIGKILL);
	if (victim && is("stopped"))
		raise(SIGSTOP);
	while (victim && is("asleep"))
		sleep(1);
	if (victim && is("slow"))
		usleep(5000);
	if (victim && is("refused") && (!getenv("ONCE") || unlink(getenv("ONCE")) == 0))
		return MPI_ERR_OTHER;
	static int calls;
	if (victim && is("held") && calls++ == 0) { /* until the file that it makes is gone */
		fclose(fopen("held", "w"));
		while (access("held", F_OK) == 0)
			usleep(10000);
	}
	if (victim && is("late") && calls++ == 0)
		sleep(3);
	if (n == 7 && is("idle") && ++calls > 4 && calls % 10 != 0)
		return MPI_SUCCESS;
	int status = PMPI_Allreduce(send, recv, n, type, op, comm);
	if (victim && is("rare") && ++calls % 100 == 0)
		memset(recv, 0, 8);
	if (victim && is("wrong"))
		memset(recv, 0, 8);
	return status;
}
