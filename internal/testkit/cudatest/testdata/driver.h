/* What the files of the stand-in's driver share. */
#include "standin.h"

/* Like the real driver, the stand-in blocks a caller who finds its queue full. */
enum { QUEUE_LENGTH = 1024, MOST_DEVICES = 16 };
/* A CUdevice differs from its ordinal, so that mixing them up shows. */
enum { FIRST_DEVICE = 100 };

struct work { int cost; void (*run)(void *); void *argument; };
struct CUstream_st { CUcontext context; struct work queue[QUEUE_LENGTH]; int length; struct CUstream_st *next; };
struct CUevent_st { double time; bool done, untimed; CUstream stream; };

/* Each device has one context, its primary one. */
struct CUctx_st {
	int retained, objects;
	CUresult sticky;
	CUstream streams;
	size_t allocated;
	double now;                 /* on the made-up clock */
	double rested;              /* when it last filled memory, by the wall clock */
	bool reaches[MOST_DEVICES]; /* the peers to which it has access */
};

/* Device memory is handed out at address, which has no access, and is stored
 * after it. Pinned memory is stored at its address. */
struct region { char *address, *storage; size_t size; CUcontext context; struct region *next; };

#define PRIVATE __attribute__((visibility("hidden")))

PRIVATE extern struct CUctx_st contexts[MOST_DEVICES];
PRIVATE extern _Thread_local CUcontext current;
PRIVATE extern bool started;

PRIVATE struct region *region_of(const void *address, size_t size, bool pinned);
/* Runs the work of a stream. */
PRIVATE CUresult drain(CUstream stream);
/* Queues a copy between storages. Host is the one that is the host's memory, if one is. */
PRIVATE CUresult copy(void *to, const void *from, size_t size, const void *host, CUstream stream);

#define REQUIRE(condition, status) do { if (!(condition)) return status; } while (0)
#define EARLY() REQUIRE(!standin_injected(__func__), standin_injected(__func__))
#define STARTED() EARLY(); REQUIRE(started, CUDA_ERROR_NOT_INITIALIZED)
#define CURRENT() ENTER(standin_context())
