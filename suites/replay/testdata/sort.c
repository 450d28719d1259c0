#include <stdlib.h>

static int compare(const void *a, const void *b) {
  unsigned x = *(const unsigned *)a, y = *(const unsigned *)b;
  return (x > y) - (x < y);
}

void sort(unsigned *keys, size_t n) { qsort(keys, n, sizeof *keys, compare); }
