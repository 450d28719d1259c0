// The peers of package algos. Each is a function NAME_TYPE(a, b, n) that works in
// place on a, or reads b and writes a.
#include <cstdio>
#include <cstring>
#include <numeric>

#include <hwy/base.h>
#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>
#include <thrust/gather.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sort.h>
#include <thrust/system/omp/execution_policy.h>
#include <thrust/system/tbb/execution_policy.h>
#include <thrust/version.h>

#include "operators.h"

#define PEER(NAME, T, ...) \
	extern "C" void NAME(T *a, T *b, size_t n) { __VA_ARGS__; }

#define THRUST(NAME, T, ...) \
	PEER(omp_##NAME, T, auto &on = thrust::omp::par; __VA_ARGS__) \
	PEER(tbb_##NAME, T, auto &on = thrust::tbb::par; __VA_ARGS__)

PEER(memcpy_u8, char, std::memcpy(a, b, n))

#define SORTS(_, T) \
	PEER(vqsort_##T, hb_##T, hwy::VQSort(a, n, hwy::SortAscending())) \
	THRUST(sort_##T, hb_##T, thrust::sort(on, a, a + n))
HB_ON_WIDE(SORTS, _)
HB_ON_FLOATS(SORTS, _)

// Highway gives better targets lower bits.
extern "C" void hold_vqsort_to_avx2(size_t hold) { hwy::DisableTargets(hold ? HWY_AVX2 - 1 : 0); }

// A gather and a scatter also take indices.
#define INDEXED(ON, T) \
	extern "C" void ON##_gather_##T(hb_##T *a, hb_##T *b, uint32_t *index, size_t n) { thrust::gather(thrust::ON::par, index, index + n, b, a); } \
	extern "C" void ON##_scatter_##T(hb_##T *a, hb_##T *b, uint32_t *index, size_t n) { thrust::scatter(thrust::ON::par, b, b + n, index, a); }
INDEXED(omp, u32) INDEXED(tbb, u32) INDEXED(omp, f64) INDEXED(tbb, f64)

#define PAIRS(T, V) THRUST(pairs_##T, hb_##T, thrust::stable_sort_by_key(on, a, a + n, (hb_##V *)b))
PAIRS(u32, u32) PAIRS(f32, u32) PAIRS(i64, u64) PAIRS(f64, u64)

#define SCAN(T) PEER(scan_##T, hb_##T, std::inclusive_scan(b, b + n, a))
SCAN(u8) SCAN(u16) SCAN(u32) SCAN(u64) SCAN(f32) SCAN(f64)

// A fold starts from b[0]. Thrust may reorder its operands, so its fold of affine
// maps has the right cost but not the right value.
#define CUSTOM(OP, T) \
	static auto OP##_##T = [](hb_##OP##_##T##_t x, hb_##OP##_##T##_t y) { return hb_##OP##_##T(x, y); }; \
	THRUST(fold_##OP##_##T, hb_##OP##_##T##_t, *a = thrust::reduce(on, b + 1, b + n, *b, OP##_##T)) \
	THRUST(scan_##OP##_##T, hb_##OP##_##T##_t, thrust::inclusive_scan(on, b, b + n, a, OP##_##T))
HB_ON_FLOATS(CUSTOM, minpositive)
HB_ON_COMPLEX(CUSTOM, complexproduct)
CUSTOM(argmin, i32) CUSTOM(argmin, f64) CUSTOM(affine, u32) CUSTOM(affine, u64)

extern "C" const char *versions() {
  static char text[128];
  snprintf(text, sizeof text, "Highway %d.%d; Thrust %d.%d; g++ %s", HWY_MAJOR, HWY_MINOR, THRUST_MAJOR_VERSION, THRUST_MINOR_VERSION, __VERSION__);
  return text;
}
