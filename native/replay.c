//go:build cgo && linux && (amd64 || arm64)

#include <string.h>
#include <time.h>

#include "replay.h"

typedef uint64_t w;

#define W6 w, w, w, w, w, w
#define REALS double, double, double, double
#define WORDS(c, i) c->word[i], c->word[i + 1], c->word[i + 2], c->word[i + 3], c->word[i + 4], c->word[i + 5]
#define REAL real[0], real[1], real[2], real[3]

/* Short calls get short prototypes: each word past the registers is a store. */
static inline __attribute__((always_inline)) uintptr_t call(const struct hb_call *c, uint32_t words, const double *real)
{
	if (__builtin_expect(words <= 6, 1))
		return ((uintptr_t(*)(W6, REALS))c->function)(WORDS(c, 0), REAL);
	if (words <= 8)
		return ((uintptr_t(*)(W6, w, w, REALS))c->function)(WORDS(c, 0), c->word[6], c->word[7], REAL);
	if (words <= 12)
		return ((uintptr_t(*)(W6, W6, REALS))c->function)(WORDS(c, 0), WORDS(c, 6), REAL);
	return ((uintptr_t(*)(W6, W6, W6, W6, REALS))c->function)(WORDS(c, 0), WORDS(c, 6), WORDS(c, 12), WORDS(c, 18), REAL);
}

static inline int64_t now(void)
{
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * INT64_C(1000000000) + t.tv_nsec;
}

uintptr_t hb_invoke(struct hb_call c) { return call(&c, c.words, c.real); }

/* Makes one call again and again. With words a constant, the loop has nothing to
 * choose between calls, and comes within a nanosecond of one written by hand. */
static inline __attribute__((always_inline)) struct hb_outcome repeat(const struct hb_call *c, uint32_t words, int64_t total)
{
	const int32_t failures = c->checked ? ~0 : 0;
	int64_t start = now();
	for (; total > 0; total--) {
		int32_t status = (int32_t)call(c, words, c->real);
		if (__builtin_expect(status & failures, 0))
			return (struct hb_outcome){.status = status};
	}
	return (struct hb_outcome){.nanoseconds = now() - start};
}

static const double zeros[4];

static int is_short(const struct hb_call *c, uint32_t words) { return c->words <= words && memcmp(c->real, zeros, sizeof zeros) == 0; }

/* Is repeat for two short calls in turn, such as a put and its flush, which together may take
 * only 40 ns. Each has a call site of its own, and loads no floating-point argument. */
static struct hb_outcome alternate(const struct hb_call *c, int64_t total)
{
	const int32_t first_failures = c[0].checked ? ~0 : 0;
	const int32_t second_failures = c[1].checked ? ~0 : 0;
	int64_t start = now();
	for (; total > 0; total -= 2) {
		int32_t status = (int32_t)call(c, 8, zeros);
		if (__builtin_expect(status & first_failures, 0))
			return (struct hb_outcome){.status = status};
		status = (int32_t)call(c + 1, 6, zeros);
		if (__builtin_expect(status & second_failures, 0))
			return (struct hb_outcome){.failed = 1, .status = status};
	}
	return (struct hb_outcome){.nanoseconds = now() - start};
}

struct hb_outcome hb_replay(const struct hb_call *calls, int64_t length, int64_t total)
{
	if (length == 1 && calls->words <= 6)
		return repeat(calls, 6, total);
	if (length == 1 && calls->words <= 12)
		return repeat(calls, 12, total);
	if (length == 2 && total % 2 == 0 && is_short(calls, 8) && is_short(calls + 1, 6))
		return alternate(calls, total);

	const struct hb_call *c = calls, *end = calls + length;
	int64_t start = now();
	for (; total > 0; total--) {
		int32_t status = (int32_t)call(c, c->words, c->real);
		if (__builtin_expect(c->checked && status, 0))
			return (struct hb_outcome){.failed = c - calls, .status = status};
		if (++c == end)
			c = calls;
	}
	return (struct hb_outcome){.nanoseconds = now() - start};
}
