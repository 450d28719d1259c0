/* A stand-in for the CUDA driver, cuBLAS, cuFFT and nvcc, for tests alone. It
 * is strict where a binding can go wrong:
 *
 *  - device addresses fault on the host, and each access is checked for bounds;
 *  - work is queued, and runs only when the host waits for it;
 *  - the context belongs to one thread, and only the created stream takes work;
 *  - a fault in queued work is sticky, and a leak fails the context's release;
 *  - events read a made-up clock, on which each kind of work has a fixed cost.
 *
 * The environment injects faults:
 *
 *   STANDIN_FAIL=function=status  the function returns that number
 *   STANDIN_FAULT=kind@size       gemm with this m, an FFT with this first
 *                                 dimension, or a shim routine with this n
 *                                 misbehaves
 *   STANDIN_TICK=nanoseconds      the unit of the costs, if not a millisecond
 *   STANDIN_VERSION, _DEVICES, _MEMORY and _MAJOR describe the machine
 *
 * The kinds are sticky (an illegal address), status (the call is refused), wrong
 * (one element), rare (the same, in one call of a hundred),
 * overrun (past the output), input (changes it), tf32 (gemm rounds
 * its operands) and stale (a plan works only once). */
#include <cuda.h>
#include <stdbool.h>

/* Costs on the made-up clock, in milliseconds. */
enum { COMPUTE_COST = 2, COPY_COST = 3, FILL_COST = 7 };

/* Starts a function of a library whose general failure is the given status. */
#define ENTER(failure) \
	do { \
		if (standin_injected(__func__)) \
			return standin_injected(__func__); \
		if (standin_context()) \
			return failure; \
	} while (0)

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
