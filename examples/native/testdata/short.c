// A memcpy that leaves out the last byte of a long copy.
#include <stddef.h>

void *memcpy(void *dst, const void *src, size_t n) {
	for (size_t i = 0; i < n - (n > 1000); i++)
		((volatile char *)dst)[i] = ((const char *)src)[i];
	return dst;
}
