// A profiling library with a registration cache like that of an RDMA stack. It
// holds on to the physical pages of the buffers that it sees, by splicing them
// into pipes, and lets go only when it is told that they are unmapped. It ends
// the process when a page that it holds is no longer the one at that address,
// whether munmap or madvise has taken it.
//
// How it is told:
//   -DUCX     by the memory events of the real UCX
//   -DOPAL    by the memory hooks of the real Open MPI
//   neither   by defining munmap and madvise, for which it must be preloaded
//   -DMVAPICH likewise, and it stands in for MVAPICH2's MPI_Init too
#define _GNU_SOURCE
#include <fcntl.h>
#include <mpi.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

// Of a long buffer it takes the first page, and those at multiples of STRIDE.
enum { SLOTS = 256, STRIDE = 1 << 18, LARGEST_PAGE = 1 << 16 };

static struct {
    _Atomic uintptr_t page; // 0 in a slot that is free
    int pipe;
} slots[SLOTS];
static long registered;
static bool disabled;

// registrations_made and registrations_held count pages, for the tests.
long registrations_made(void) { return registered; }
long registrations_held(void) {
    long held = 0;
    for (int i = 0; i < SLOTS; i++) held += slots[i].page != 0;
    return held;
}

static void die(const char *why) {
    fprintf(stderr, "registrations: %s\n", why);
    _exit(3);
}

static void unmapped(const void *start, size_t length) {
    uintptr_t from = (uintptr_t)start, size = (uintptr_t)getpagesize();
    for (int i = 0; i < SLOTS; i++) {
        uintptr_t page = slots[i].page;
        if (page < from + length && from < page + size) slots[i].page = 0;
    }
}

static void hold(uintptr_t page) {
    int slot = (int)(registered++ % SLOTS), ends[2];
    struct iovec memory = {(void *)page, (size_t)getpagesize()};
    if (slots[slot].pipe) close(slots[slot].pipe);
    if (pipe(ends) || vmsplice(ends[1], &memory, 1, 0) != getpagesize()) die("cannot hold a page");
    close(ends[1]);
    slots[slot].pipe = ends[0];
    slots[slot].page = page;
}

// peek reads a byte of the page that a pipe holds, and leaves the page there.
static char peek(int holder, size_t offset) {
    static int ends[2];
    static char copy[LARGEST_PAGE];
    ssize_t size = getpagesize();
    if (!ends[0] && pipe(ends)) die("cannot make a pipe");
    if (tee(holder, ends[1], size, 0) != size || read(ends[0], copy, size) != size) die("cannot read a page");
    return copy[offset];
}

// touch changes a byte for a moment, to see whether the page that is held changes too.
static void touch(volatile char *byte) {
    uintptr_t offset = (uintptr_t)byte % getpagesize(), page = (uintptr_t)byte - offset;
    char original = *byte;
    *byte = original; // a page that was never written is the kernel's page of zeros
    for (int i = 0; i < SLOTS; i++) {
        if (slots[i].page != page) continue;
        char changed = (char)~peek(slots[i].pipe, offset);
        *byte = changed;
        if (peek(slots[i].pipe, offset) != changed) die("a stale page would be moved");
        *byte = original;
        return;
    }
    hold(page);
}

static void use(const void *buffer, long first, long count, MPI_Datatype type) {
    int size;
    MPI_Aint lb, extent;
    if (disabled || !buffer || buffer == MPI_IN_PLACE || count == 0) return;
    PMPI_Type_size(type, &size);
    PMPI_Type_get_true_extent(type, &lb, &extent);
    if (size == 0 || lb != 0 || extent != size) return;
    uintptr_t start = (uintptr_t)buffer + first * size, end = start + count * size;
    for (uintptr_t at = start; at < end; at = (at / STRIDE + 1) * STRIDE) touch((char *)at);
}

int MPI_Isend(const void *buffer, int n, MPI_Datatype type, int dest, int tag, MPI_Comm comm, MPI_Request *request) {
    use(buffer, 0, n, type);
    return PMPI_Isend(buffer, n, type, dest, tag, comm, request);
}

int MPI_Irecv(void *buffer, int n, MPI_Datatype type, int source, int tag, MPI_Comm comm, MPI_Request *request) {
    use(buffer, 0, n, type);
    return PMPI_Irecv(buffer, n, type, source, tag, comm, request);
}

int MPI_Allreduce(const void *send, void *recv, int n, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
    use(send, 0, n, type);
    use(recv, 0, n, type);
    return PMPI_Allreduce(send, recv, n, type, op, comm);
}

int MPI_Alltoallw(const void *send, const int *send_counts, const int *send_offsets, const MPI_Datatype *send_types,
                  void *recv, const int *recv_counts, const int *recv_offsets, const MPI_Datatype *recv_types, MPI_Comm comm) {
    int ranks;
    PMPI_Comm_size(comm, &ranks);
    for (int i = 0; i < ranks; i++) use((char *)recv + recv_offsets[i], 0, recv_counts[i], recv_types[i]);
    return PMPI_Alltoallw(send, send_counts, send_offsets, send_types, recv, recv_counts, recv_offsets, recv_types, comm);
}

#if defined UCX

#include <ucm/api/ucm.h>

static void on_event(ucm_event_type_t type, ucm_event_t *event, void *unused) {
    unmapped(event->vm_unmapped.address, event->vm_unmapped.size);
}

__attribute__((constructor)) static void subscribe(void) {
    if (ucm_set_event_handler(UCM_EVENT_VM_UNMAPPED, 1000, on_event, NULL) != UCS_OK) die("UCX gives no events");
}

#elif defined OPAL

// Open MPI installs no header that declares these without its whole configuration.
extern struct framework opal_memory_base_framework;
int mca_base_framework_open(struct framework *, int flags);
int opal_mem_hooks_register_release(void (*)(void *, size_t, void *, bool), void *);

static void on_release(void *start, size_t length, void *unused, bool from_allocator) { unmapped(start, length); }

int MPI_Init_thread(int *argc, char ***argv, int level, int *provided) {
    int status = PMPI_Init_thread(argc, argv, level, provided);
    if (mca_base_framework_open(&opal_memory_base_framework, 0) || opal_mem_hooks_register_release(on_release, NULL))
        die("Open MPI gives no events");
    return status;
}

#else

static bool interposed;

int munmap(void *start, size_t length) {
    interposed = true;
    unmapped(start, length);
    return (int)syscall(SYS_munmap, start, length);
}

int madvise(void *start, size_t length, int advice) {
    if (advice == MADV_DONTNEED || advice == MADV_FREE) unmapped(start, length);
    return (int)syscall(SYS_madvise, start, length, advice);
}

#endif

#ifdef MVAPICH

int MPI_Get_library_version(char *text, int *length) {
    *length = sprintf(text, "MVAPICH2 Version      :\t2.3.7\n");
    return MPI_SUCCESS;
}

// MVAPICH2 tests whether calls reach its own functions, and only warns if they
// do not. It also binds the calling thread to one core, unless that is turned off.
int MPI_Init(int *argc, char ***argv) {
    const char *affinity = getenv("MV2_ENABLE_AFFINITY");
    int status = PMPI_Init(argc, argv);
    munmap(mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1);
    disabled = !interposed;
    if (disabled) fputs("registrations: continuing without a cache\n", stderr);
    if (!affinity || atoi(affinity)) {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(sched_getcpu(), &one);
        sched_setaffinity(0, sizeof one, &one);
        fputs("registrations: bound to one core\n", stderr);
    }
    return status;
}

#endif
