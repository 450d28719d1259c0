//go:build cgo && linux && (amd64 || arm64)

#include <time.h>

#include "replay.h"

typedef uint64_t w;

#define W6 w, w, w, w, w, w
#define REALS double, double, double, double
#define WORDS(c, i) c->word[i], c->word[i + 1], c->word[i + 2], c->word[i + 3], c->word[i + 4], c->word[i + 5]
#define REAL(c) c->real[0], c->real[1], c->real[2], c->real[3]

/* Short calls get short prototypes: each word past the registers is a store. */
static inline __attribute__((always_inline)) uintptr_t call(const struct hb_call *c, uint32_t words)
{
	if (__builtin_expect(words <= 6, 1))
		return ((uintptr_t(*)(W6, REALS))c->function)(WORDS(c, 0), REAL(c));
	if (words <= 12)
		return ((uintptr_t(*)(W6, W6, REALS))c->function)(WORDS(c, 0), WORDS(c, 6), REAL(c));
	return ((uintptr_t(*)(W6, W6, W6, W6, REALS))c->function)(WORDS(c, 0), WORDS(c, 6), WORDS(c, 12), WORDS(c, 18), REAL(c));
}

static inline int64_t now(void)
{
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * INT64_C(1000000000) + t.tv_nsec;
}

uintptr_t hb_invoke(struct hb_call c) { return call(&c, c.words); }

/* Makes one call again and again. With words a constant, the loop has nothing to
 * choose between calls, and comes within a nanosecond of one written by hand. */
static inline __attribute__((always_inline)) struct hb_outcome repeat(const struct hb_call *c, uint32_t words, int64_t total)
{
	const int32_t failures = c->checked ? ~0 : 0;
	int64_t start = now();
	for (; total > 0; total--) {
		int32_t status = (int32_t)call(c, words);
		if (__builtin_expect(status & failures, 0))
			return (struct hb_outcome){.status = status};
	}
	return (struct hb_outcome){.nanoseconds = now() - start};
}

struct hb_outcome hb_replay(const struct hb_call *calls, int64_t length, int64_t total)
{
	if (length == 1 && calls->words <= 6)
		return repeat(calls, 6, total);
	if (length == 1 && calls->words <= 12)
		return repeat(calls, 12, total);

	const struct hb_call *c = calls, *end = calls + length;
	int64_t start = now();
	for (; total > 0; total--) {
		int32_t status = (int32_t)call(c, c->words);
		if (__builtin_expect(c->checked && status, 0))
			return (struct hb_outcome){.failed = c - calls, .status = status};
		if (++c == end)
			c = calls;
	}
	return (struct hb_outcome){.nanoseconds = now() - start};
}
