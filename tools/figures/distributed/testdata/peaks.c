// A profiling library. Each rank appends its peak memory, in KiB, to the file that PEAKS names.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

int MPI_Finalize(void) {
    struct rusage usage;
    FILE *peaks = fopen(getenv("PEAKS"), "a");
    if (peaks && getrusage(RUSAGE_SELF, &usage) == 0) fprintf(peaks, "%ld\n", usage.ru_maxrss);
    if (peaks) fclose(peaks);
    return PMPI_Finalize();
}
