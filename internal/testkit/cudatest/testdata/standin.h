/* A stand-in for the CUDA driver, NVML, cuBLAS, cuFFT, NCCL and nvcc, for tests
 * alone. It is strict where a binding can go wrong:
 *
 *  - device addresses fault on the host, and each access is checked for bounds;
 *  - work is queued, and runs only when the host waits for it;
 *  - a context is current on one thread, and has its own streams and memory;
 *  - a fault in queued work is sticky, and a leak fails the context's release;
 *  - events read a made-up clock, on which each kind of work has a fixed cost.
 *
 * The environment injects faults:
 *
 *   STANDIN_FAIL=function=status  the function returns that number
 *   STANDIN_FAULT=kind@size       gemm with this m, an FFT with this first
 *                                 dimension, a shim routine with this n, a call of
 *                                 NCCL with this count, or a copy between
 *                                 devices of this many bytes misbehaves
 *   STANDIN_FAULTY=ordinal        only that device does
 *   STANDIN_SLOW=ordinal          that device is hot, and takes twice the time
 *   STANDIN_BOOST=milliseconds    for so long after a reset, by the wall clock,
 *                                 computing takes half the time
 *   STANDIN_NEAR=cpu              the devices lie near that CPU, and refuse work
 *                                 from a thread that may run elsewhere
 *   STANDIN_TICK=nanoseconds      the unit of the costs, if not a millisecond
 *   STANDIN_VERSION, _DEVICES, _MEMORY and _MAJOR describe the machine
 *
 * The kinds are sticky (an illegal address), status (the call is refused), wrong
 * (one element), rare (the same, in one call of a hundred),
 * overrun (past the output), input (changes it), tf32 (gemm rounds
 * its operands), stale (a plan works only once) and mpi (Open MPI's copy of
 * this many bytes to a device is wrong). */
#include <cuda.h>
#include <stdbool.h>

/* Costs on the made-up clock, in milliseconds. */
enum { COMPUTE_COST = 2, COPY_COST = 3, FILL_COST = 7 };

/* The devices have buses of their own, from this one up. */
enum { FIRST_BUS = 0x3b };

/* Starts a function of a library whose general failure is the given status. */
#define ENTER(failure) \
	do { \
		if (standin_injected(__func__)) \
			return standin_injected(__func__); \
		if (standin_context()) \
			return failure; \
	} while (0)

long long standin_setting(const char *name, long long otherwise);
/* Returns the ordinal of the device whose context is current. */
int standin_device(void);
int standin_injected(const char *function);
/* Returns why the calling thread cannot use the context, or success. */
CUresult standin_context(void);
bool standin_fault(const char *kind, long long size);
/* Counts objects that must be destroyed before the context. */
void standin_count(int change);

/* Queues run, which gets a copy of the argument. */
CUresult standin_queue(CUstream stream, int cost, void (*run)(void *), const void *argument, size_t size);
/* For queued work: returns the storage of device memory, or null after setting
 * the sticky error. */
void *standin_storage(const void *device, size_t size);
/* For queued work: commits the faults that all libraries share. */
void standin_misbehave(long long size, char *input, char *output, size_t output_bytes, size_t real_bytes);
