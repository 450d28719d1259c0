#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "standin.h"

/* Like the real driver, the stand-in blocks a caller who finds its queue full. */
enum { QUEUE_LENGTH = 1024, PAGE = 1 << 16 };

struct CUctx_st { int retained, objects; CUresult sticky; };
struct CUevent_st { double time; bool done; };
struct work { int cost; void (*run)(void *); void *argument; };
struct CUstream_st { struct work queue[QUEUE_LENGTH]; int length; };

/* Device memory is handed out at address, which has no access, and is stored
 * after it. Pinned memory is stored at its address. */
struct region { char *address, *storage; size_t size; struct region *next; };

static struct CUctx_st context;
static _Thread_local CUcontext current;
static struct CUstream_st the_stream;
static struct region *regions;
static size_t allocated;
static double now;
static bool started;
static CUdevice device_in_use;

static long long setting(const char *name, long long otherwise)
{
	return getenv(name) ? atoll(getenv(name)) : otherwise;
}

/* Returns N if the variable reads key, one character, and N; otherwise 0. */
static long long keyed(const char *name, const char *key)
{
	const char *text = getenv(name);
	size_t n = strlen(key);
	return text && strcspn(text, "=@") == n && !strncmp(text, key, n) ? atoll(text + n + 1) : 0;
}

int standin_injected(const char *function) { return keyed("STANDIN_FAIL", function); }
bool standin_fault(const char *kind, long long size) { return size && keyed("STANDIN_FAULT", kind) == size; }
CUresult standin_context(void) { return current ? context.sticky : CUDA_ERROR_INVALID_CONTEXT; }
void standin_count(int change) { context.objects += change; }

#define REQUIRE(condition, status) do { if (!(condition)) return status; } while (0)
#define EARLY() REQUIRE(!standin_injected(__func__), standin_injected(__func__))
#define STARTED() EARLY(); REQUIRE(started, CUDA_ERROR_NOT_INITIALIZED)
#define CURRENT() ENTER(standin_context())

CUresult cuGetErrorName(CUresult status, const char **name)
{
#define NAME(status) case status: *name = #status; return CUDA_SUCCESS
	switch (status) {
		NAME(CUDA_ERROR_INVALID_VALUE); NAME(CUDA_ERROR_OUT_OF_MEMORY); NAME(CUDA_ERROR_NOT_INITIALIZED);
		NAME(CUDA_ERROR_NO_DEVICE); NAME(CUDA_ERROR_INVALID_DEVICE); NAME(CUDA_ERROR_INVALID_CONTEXT);
		NAME(CUDA_ERROR_INVALID_HANDLE); NAME(CUDA_ERROR_ILLEGAL_STATE); NAME(CUDA_ERROR_NOT_READY);
		NAME(CUDA_ERROR_ILLEGAL_ADDRESS); NAME(CUDA_ERROR_LAUNCH_TIMEOUT); NAME(CUDA_ERROR_NOT_SUPPORTED);
		NAME(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH); NAME(CUDA_ERROR_UNKNOWN);
	default:
		*name = NULL;
		return CUDA_ERROR_INVALID_VALUE;
	}
}

CUresult cuDriverGetVersion(int *version)
{
	EARLY();
	*version = setting("STANDIN_VERSION", CUDA_VERSION);
	return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags)
{
	EARLY();
	REQUIRE(flags == 0, CUDA_ERROR_INVALID_VALUE);
	REQUIRE(setting("STANDIN_DEVICES", 2), CUDA_ERROR_NO_DEVICE);
	started = true;
	return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
	STARTED();
	*count = setting("STANDIN_DEVICES", 2);
	return CUDA_SUCCESS;
}

/* A CUdevice differs from its ordinal, so that mixing them up shows. */
enum { FIRST_DEVICE = 100 };

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
	STARTED();
	*device = FIRST_DEVICE + ordinal;
	return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device)
{
	STARTED();
	snprintf(name, length, "Stand-in %d", device - FIRST_DEVICE);
	return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
	STARTED();
	REQUIRE(device >= FIRST_DEVICE, CUDA_ERROR_INVALID_DEVICE);
	switch (attribute) {
	case CU_DEVICE_ATTRIBUTE_CLOCK_RATE: *value = 1500000; break;
	case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE: *value = 2500000; break;
	case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *value = 4; break;
	case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: *value = 1 << 20; break;
	case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = setting("STANDIN_MAJOR", 8); break;
	case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = 6; break;
	default: return CUDA_ERROR_INVALID_VALUE;
	}
	return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *retained, CUdevice device)
{
	STARTED();
	REQUIRE(device >= FIRST_DEVICE, CUDA_ERROR_INVALID_DEVICE);
	device_in_use = device;
	context.retained++;
	*retained = &context;
	return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device)
{
	STARTED();
	REQUIRE(device == device_in_use && context.retained, CUDA_ERROR_INVALID_CONTEXT);
	if (--context.retained)
		return CUDA_SUCCESS;
	current = NULL;
	return context.objects ? CUDA_ERROR_ILLEGAL_STATE : CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext c)
{
	STARTED();
	REQUIRE(c == &context, CUDA_ERROR_INVALID_CONTEXT);
	current = c;
	return CUDA_SUCCESS;
}

/* The stream. */

static CUresult drain(void)
{
	for (struct work *w = the_stream.queue; w < the_stream.queue + the_stream.length; w++) {
		now += w->cost;
		if (!context.sticky)
			w->run(w->argument);
		free(w->argument);
	}
	the_stream.length = 0;
	return context.sticky;
}

CUresult standin_queue(CUstream stream, int cost, void (*run)(void *), const void *argument, size_t size)
{
	REQUIRE(stream == &the_stream, CUDA_ERROR_INVALID_HANDLE);
	if (stream->length == QUEUE_LENGTH)
		drain();
	stream->queue[stream->length++] = (struct work){cost, run, memcpy(malloc(size), argument, size)};
	return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
	CURRENT();
	REQUIRE(flags <= CU_STREAM_NON_BLOCKING, CUDA_ERROR_INVALID_VALUE);
	*stream = &the_stream;
	context.objects++;
	return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream)
{
	CURRENT();
	REQUIRE(stream == &the_stream, CUDA_ERROR_INVALID_HANDLE);
	context.objects--;
	return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream)
{
	CURRENT();
	REQUIRE(stream == &the_stream, CUDA_ERROR_INVALID_HANDLE);
	return drain();
}

/* Memory. */

static size_t capacity(void) { return setting("STANDIN_MEMORY", 4LL << 30); }
static size_t pages(size_t size) { return (size + PAGE - 1) / PAGE * PAGE; }

static struct region *region_of(const void *address, size_t size, bool pinned)
{
	const char *p = address;
	for (struct region *r = regions; r; r = r->next)
		if (p >= r->address && p + size <= r->address + r->size && pinned == (r->address == r->storage))
			return r;
	return NULL;
}

void *standin_storage(const void *device, size_t size)
{
	struct region *r = region_of(device, size, false);
	if (r)
		return r->storage + ((const char *)device - r->address);
	context.sticky = CUDA_ERROR_ILLEGAL_ADDRESS;
	return NULL;
}

static CUresult allocate(void **address, size_t size, bool pinned)
{
	REQUIRE(size, CUDA_ERROR_INVALID_VALUE);
	REQUIRE(pinned || size <= capacity() - allocated, CUDA_ERROR_OUT_OF_MEMORY);
	struct region *r = malloc(sizeof *r);
	char *mapping = mmap(NULL, 2 * pages(size), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	*r = (struct region){mapping, pinned ? mapping : mapping + pages(size), size, regions};
	mprotect(r->storage, size, PROT_READ | PROT_WRITE);
	memset(r->storage, 0x5a, size);
	regions = r;
	allocated += pinned ? 0 : size;
	context.objects++;
	*address = mapping;
	return CUDA_SUCCESS;
}

static CUresult release(void *address, bool pinned)
{
	REQUIRE(!drain(), context.sticky);
	struct region *r = region_of(address, 1, pinned), **link = &regions;
	REQUIRE(r && r->address == address, CUDA_ERROR_INVALID_VALUE);
	while (*link != r)
		link = &(*link)->next;
	*link = r->next;
	allocated -= pinned ? 0 : r->size;
	context.objects--;
	munmap(r->address, 2 * pages(r->size));
	free(r);
	return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *p, size_t size) { CURRENT(); return allocate((void **)p, size, false); }
CUresult cuMemFree(CUdeviceptr p) { CURRENT(); return release((void *)p, false); }
CUresult cuMemFreeHost(void *p) { CURRENT(); return release(p, true); }

CUresult cuMemHostAlloc(void **p, size_t size, unsigned flags)
{
	CURRENT();
	REQUIRE(!(flags & ~CU_MEMHOSTALLOC_DEVICEMAP), CUDA_ERROR_INVALID_VALUE);
	return allocate(p, size, true);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *device, void *host, unsigned flags)
{
	CURRENT();
	REQUIRE(flags == 0 && region_of(host, 1, true), CUDA_ERROR_INVALID_VALUE);
	*device = (CUdeviceptr)host;
	return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *available, size_t *total)
{
	CURRENT();
	*available = capacity() - allocated;
	*total = capacity();
	return CUDA_SUCCESS;
}

struct transfer { void *to; const void *from; size_t size; int value; };

static void run_transfer(void *argument)
{
	struct transfer *t = argument;
	if (t->from)
		memcpy(t->to, t->from, t->size);
	else
		memset(t->to, t->value, t->size);
}

/* Returns the storage of device memory, or null: a copy checks its range at once. */
static void *checked(CUdeviceptr p, size_t size)
{
	return region_of((void *)p, size, false) ? standin_storage((void *)p, size) : NULL;
}

/* A copy with pageable host memory blocks until it is done. */
static CUresult copy(void *to, const void *from, size_t size, const void *host, CUstream stream)
{
	REQUIRE(size, CUDA_SUCCESS);
	REQUIRE(to && from, CUDA_ERROR_INVALID_VALUE);
	struct transfer t = {to, from, size, 0};
	CUresult status = standin_queue(stream, COPY_COST, run_transfer, &t, sizeof t);
	return status || !host || region_of(host, size, true) ? status : drain();
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream stream)
{
	CURRENT();
	return copy(checked(to, size), from, size, from, stream);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream stream)
{
	CURRENT();
	return copy(to, checked(from, size), size, to, stream);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
{
	CURRENT();
	return copy(checked(to, size), checked(from, size), size, NULL, stream);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t size, CUstream stream)
{
	CURRENT();
	struct transfer t = {checked(to, size), NULL, size, value};
	REQUIRE(t.to, CUDA_ERROR_INVALID_VALUE);
	return standin_queue(stream, FILL_COST, run_transfer, &t, sizeof t);
}

void standin_misbehave(long long size, char *input, char *output, size_t output_bytes, size_t real_bytes)
{
	if (standin_fault("sticky", size))
		context.sticky = CUDA_ERROR_ILLEGAL_ADDRESS;
	static int calls;
	if (standin_fault("wrong", size) || (standin_fault("rare", size) && ++calls % 100 == 0))
		output[output_bytes - 1] ^= 0x40; /* the exponent of the last number */
	if (standin_fault("overrun", size))
		memset(output + output_bytes, 0, real_bytes);
	if (standin_fault("input", size))
		input[0] ^= 1;
}

/* Timing. */

struct hold { const uint32_t *word; uint32_t value; };

static void run_hold(void *argument)
{
	struct hold *h = argument;
	for (int ms = 0; (int32_t)(__atomic_load_n(h->word, __ATOMIC_ACQUIRE) - h->value) < 0; ms++, usleep(1000))
		if (ms == 5000) {
			context.sticky = CUDA_ERROR_LAUNCH_TIMEOUT; /* a real device would hang */
			return;
		}
}

CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr word, cuuint32_t value, unsigned flags)
{
	CURRENT();
	REQUIRE(flags == CU_STREAM_WAIT_VALUE_GEQ && region_of((void *)word, sizeof value, true), CUDA_ERROR_INVALID_VALUE);
	struct hold h = {(uint32_t *)word, value};
	return standin_queue(stream, 0, run_hold, &h, sizeof h);
}

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
	CURRENT();
	REQUIRE(!(flags & CU_EVENT_DISABLE_TIMING), CUDA_ERROR_INVALID_VALUE);
	*event = calloc(1, sizeof **event);
	context.objects++;
	return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event)
{
	CURRENT();
	free(event);
	context.objects--;
	return CUDA_SUCCESS;
}

static void run_record(void *argument) { **(CUevent *)argument = (struct CUevent_st){now, true}; }

CUresult cuEventRecord(CUevent event, CUstream stream)
{
	CURRENT();
	event->done = false;
	return standin_queue(stream, 0, run_record, &event, sizeof event);
}

#undef cuEventElapsedTime /* the name that all drivers of CUDA 12 have */
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent stop)
{
	CURRENT();
	REQUIRE(start->done && stop->done, CUDA_ERROR_NOT_READY);
	*milliseconds = (stop->time - start->time) * (setting("STANDIN_TICK", 1000000) / 1e6);
	return CUDA_SUCCESS;
}
