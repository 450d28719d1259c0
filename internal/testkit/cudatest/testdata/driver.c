#define _GNU_SOURCE
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "driver.h"

enum { PAGE = 1 << 16 };

struct CUctx_st contexts[MOST_DEVICES];
_Thread_local CUcontext current;
bool started;
static struct region *regions;

long long standin_setting(const char *name, long long otherwise)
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
int standin_device(void) { return current - contexts; }
CUresult standin_context(void) { return current ? current->sticky : CUDA_ERROR_INVALID_CONTEXT; }
void standin_count(int change) { current->objects += change; }

bool standin_fault(const char *kind, long long size)
{
	return size && keyed("STANDIN_FAULT", kind) == size && standin_setting("STANDIN_FAULTY", standin_device()) == standin_device();
}

CUresult cuGetErrorName(CUresult status, const char **name)
{
#define NAME(status) case status: *name = #status; return CUDA_SUCCESS
	switch (status) {
		NAME(CUDA_ERROR_INVALID_VALUE); NAME(CUDA_ERROR_OUT_OF_MEMORY); NAME(CUDA_ERROR_NOT_INITIALIZED);
		NAME(CUDA_ERROR_NO_DEVICE); NAME(CUDA_ERROR_INVALID_DEVICE); NAME(CUDA_ERROR_INVALID_CONTEXT);
		NAME(CUDA_ERROR_INVALID_HANDLE); NAME(CUDA_ERROR_ILLEGAL_STATE); NAME(CUDA_ERROR_NOT_READY);
		NAME(CUDA_ERROR_ILLEGAL_ADDRESS); NAME(CUDA_ERROR_LAUNCH_TIMEOUT); NAME(CUDA_ERROR_NOT_SUPPORTED);
		NAME(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH); NAME(CUDA_ERROR_UNKNOWN); NAME(CUDA_ERROR_NOT_PERMITTED);
	default:
		*name = NULL;
		return CUDA_ERROR_INVALID_VALUE;
	}
}

CUresult cuDriverGetVersion(int *version)
{
	EARLY();
	*version = standin_setting("STANDIN_VERSION", CUDA_VERSION);
	return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags)
{
	EARLY();
	REQUIRE(flags == 0, CUDA_ERROR_INVALID_VALUE);
	REQUIRE(standin_setting("STANDIN_DEVICES", 2), CUDA_ERROR_NO_DEVICE);
	started = true;
	return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
	STARTED();
	*count = standin_setting("STANDIN_DEVICES", 2);
	return CUDA_SUCCESS;
}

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

CUresult cuDeviceGetPCIBusId(char *id, int length, CUdevice device)
{
	STARTED();
	snprintf(id, length, "0000:%02X:00.0", FIRST_BUS + device - FIRST_DEVICE);
	return CUDA_SUCCESS;
}

/* The last byte tells a host's devices apart, and the first ones tell hosts apart. */
CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device)
{
	STARTED();
	char host[256] = {0};
	gethostname(host, sizeof host - 1);
	memcpy(uuid->bytes, host, sizeof uuid->bytes);
	uuid->bytes[sizeof uuid->bytes - 1] = device;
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
	case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = standin_setting("STANDIN_MAJOR", 8); break;
	case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = 6; break;
	default: return CUDA_ERROR_INVALID_VALUE;
	}
	return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *retained, CUdevice device)
{
	STARTED();
	REQUIRE(device >= FIRST_DEVICE, CUDA_ERROR_INVALID_DEVICE);
	*retained = &contexts[device - FIRST_DEVICE];
	(*retained)->retained++;
	return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device)
{
	STARTED();
	REQUIRE(device >= FIRST_DEVICE && contexts[device - FIRST_DEVICE].retained, CUDA_ERROR_INVALID_CONTEXT);
	CUcontext context = &contexts[device - FIRST_DEVICE];
	if (--context->retained)
		return CUDA_SUCCESS;
	if (current == context)
		current = NULL;
	for (int other = 0; other < MOST_DEVICES; other++)
		contexts[other].reaches[context - contexts] = context->reaches[other] = false;
	return context->objects ? CUDA_ERROR_ILLEGAL_STATE : CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext c)
{
	STARTED();
	REQUIRE(c >= contexts && c < contexts + MOST_DEVICES && c->retained, CUDA_ERROR_INVALID_CONTEXT);
	current = c;
	return CUDA_SUCCESS;
}

/* Peers. The devices form groups of three, and only those of a group reach each other. */

static bool are_linked(int a, int b) { return a != b && a / 3 == b / 3; }

CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer)
{
	STARTED();
	REQUIRE(device >= FIRST_DEVICE && peer >= FIRST_DEVICE, CUDA_ERROR_INVALID_DEVICE);
	*can = are_linked(device - FIRST_DEVICE, peer - FIRST_DEVICE);
	return CUDA_SUCCESS;
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags)
{
	CURRENT();
	REQUIRE(!flags && are_linked(standin_device(), peer - contexts), CUDA_ERROR_INVALID_DEVICE);
	REQUIRE(!current->reaches[peer - contexts], CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
	current->reaches[peer - contexts] = true;
	return CUDA_SUCCESS;
}

/* Streams. */

static double wall_milliseconds(void)
{
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1e3 + t.tv_nsec / 1e6;
}

CUresult drain(CUstream stream)
{
	CUcontext context = stream->context;
	long long boost = standin_setting("STANDIN_BOOST", 0);
	for (struct work *w = stream->queue; w < stream->queue + stream->length; w++) {
		if (boost && w->cost == FILL_COST)
			context->rested = wall_milliseconds();
		bool boosted = boost && w->cost == COMPUTE_COST && wall_milliseconds() - context->rested < boost;
		context->now += boosted ? w->cost / 2 : w->cost;
		if (!context->sticky)
			w->run(w->argument);
		free(w->argument);
	}
	stream->length = 0;
	return context->sticky;
}

static bool is_own(CUstream stream)
{
	for (CUstream s = current->streams; s; s = s->next)
		if (s == stream)
			return true;
	return false;
}

static bool is_near(void)
{
	long long near = standin_setting("STANDIN_NEAR", -1);
	cpu_set_t cpus;
	return near < 0 || (!sched_getaffinity(0, sizeof cpus, &cpus) && CPU_COUNT(&cpus) == 1 && CPU_ISSET(near, &cpus));
}

CUresult standin_queue(CUstream stream, int cost, void (*run)(void *), const void *argument, size_t size)
{
	REQUIRE(is_own(stream), CUDA_ERROR_INVALID_HANDLE);
	REQUIRE(cost != FILL_COST || is_near(), CUDA_ERROR_NOT_PERMITTED);
	if (stream->length == QUEUE_LENGTH)
		drain(stream);
	stream->queue[stream->length++] = (struct work){cost, run, memcpy(malloc(size), argument, size)};
	return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
	CURRENT();
	REQUIRE(flags <= CU_STREAM_NON_BLOCKING, CUDA_ERROR_INVALID_VALUE);
	*stream = calloc(1, sizeof **stream);
	(*stream)->context = current;
	(*stream)->next = current->streams;
	current->streams = *stream;
	standin_count(1);
	return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream)
{
	CURRENT();
	REQUIRE(is_own(stream), CUDA_ERROR_INVALID_HANDLE);
	CUstream *link = &current->streams;
	while (*link != stream)
		link = &(*link)->next;
	*link = stream->next;
	free(stream);
	standin_count(-1);
	return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream)
{
	CURRENT();
	REQUIRE(is_own(stream), CUDA_ERROR_INVALID_HANDLE);
	return drain(stream);
}

/* Memory. */

static size_t capacity(void) { return standin_setting("STANDIN_MEMORY", 4LL << 30); }
static size_t pages(size_t size) { return (size + PAGE - 1) / PAGE * PAGE; }

struct region *region_of(const void *address, size_t size, bool pinned)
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
	if (r && r->context == current)
		return r->storage + ((const char *)device - r->address);
	current->sticky = CUDA_ERROR_ILLEGAL_ADDRESS;
	return NULL;
}

static CUresult allocate(void **address, size_t size, bool pinned)
{
	REQUIRE(size, CUDA_ERROR_INVALID_VALUE);
	REQUIRE(pinned || size <= capacity() - current->allocated, CUDA_ERROR_OUT_OF_MEMORY);
	struct region *r = malloc(sizeof *r);
	char *mapping = mmap(NULL, 2 * pages(size), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	*r = (struct region){mapping, pinned ? mapping : mapping + pages(size), size, current, regions};
	mprotect(r->storage, size, PROT_READ | PROT_WRITE);
	memset(r->storage, 0x5a, size);
	regions = r;
	current->allocated += pinned ? 0 : size;
	standin_count(1);
	*address = mapping;
	return CUDA_SUCCESS;
}

static CUresult release(void *address, bool pinned)
{
	for (CUstream stream = current->streams; stream; stream = stream->next)
		REQUIRE(!drain(stream), current->sticky);
	struct region *r = region_of(address, 1, pinned), **link = &regions;
	REQUIRE(r && r->address == address && r->context == current, CUDA_ERROR_INVALID_VALUE);
	while (*link != r)
		link = &(*link)->next;
	*link = r->next;
	current->allocated -= pinned ? 0 : r->size;
	standin_count(-1);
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
	*available = capacity() - current->allocated;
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
CUresult copy(void *to, const void *from, size_t size, const void *host, CUstream stream)
{
	REQUIRE(size, CUDA_SUCCESS);
	REQUIRE(to && from, CUDA_ERROR_INVALID_VALUE);
	struct transfer t = {to, from, size, 0};
	CUresult status = standin_queue(stream, COPY_COST, run_transfer, &t, sizeof t);
	return status || !host || region_of(host, size, true) ? status : drain(stream);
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

static void run_peer_copy(void *argument)
{
	struct transfer *t = argument;
	run_transfer(t);
	standin_misbehave(t->size, (char *)t->from, t->to, t->size, 1);
}

/* A copy between devices with no access to each other passes through the host, in twice the time. */
CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t size, CUstream stream)
{
	CURRENT();
	struct region *target = region_of((void *)to, size, false);
	REQUIRE(target && target->context == to_context && from_context == current && checked(from, size), CUDA_ERROR_INVALID_VALUE);
	struct transfer t = {target->storage + ((char *)to - target->address), checked(from, size), size, 0};
	bool direct = current->reaches[to_context - contexts] && to_context->reaches[standin_device()];
	return standin_queue(stream, direct ? COPY_COST : 2 * COPY_COST, run_peer_copy, &t, sizeof t);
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
		current->sticky = CUDA_ERROR_ILLEGAL_ADDRESS;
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
			current->sticky = CUDA_ERROR_LAUNCH_TIMEOUT; /* a real device would hang */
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
	*event = calloc(1, sizeof **event);
	(*event)->untimed = flags & CU_EVENT_DISABLE_TIMING;
	standin_count(1);
	return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event)
{
	CURRENT();
	free(event);
	standin_count(-1);
	return CUDA_SUCCESS;
}

static void run_record(void *argument)
{
	CUevent event = *(CUevent *)argument;
	event->time = current->now;
	event->done = true;
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
	CURRENT();
	event->done = false;
	event->stream = stream;
	return standin_queue(stream, 0, run_record, &event, sizeof event);
}

#undef cuEventElapsedTime /* the name that all drivers of CUDA 12 have */
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent stop)
{
	CURRENT();
	REQUIRE(start->done && stop->done, CUDA_ERROR_NOT_READY);
	REQUIRE(!start->untimed && !stop->untimed, CUDA_ERROR_INVALID_HANDLE);
	int slowdown = standin_setting("STANDIN_SLOW", -1) == standin_device() ? 2 : 1;
	*milliseconds = (stop->time - start->time) * slowdown * (standin_setting("STANDIN_TICK", 1000000) / 1e6);
	return CUDA_SUCCESS;
}
