#include <stdint.h>

/* One recorded call. It mirrors the Go type frame. */
struct hb_call {
	uintptr_t function;
	uint32_t words;
	uint32_t checked;
	uint64_t word[24];
	double real[4];
};

struct hb_outcome {
	int64_t nanoseconds;
	int64_t failed; /* index of the call that returned status */
	int32_t status;
};

uintptr_t hb_invoke(struct hb_call call);

/* Makes total calls, cycling through calls[0..length). */
struct hb_outcome hb_replay(const struct hb_call *calls, int64_t length, int64_t total);
