/* The custom operators, in the common subset of C, C++ and CUDA.
 *
 * Operator OP on type T is the function hb_OP_T(first, second), whose operands
 * have the type hb_OP_T_t. HB_OPERATORS(X) expands X(OP, T) for each.
 */
#ifndef HB_OPERATORS_H
#define HB_OPERATORS_H

#include <stdint.h>

typedef int8_t hb_i8;
typedef int16_t hb_i16;
typedef int32_t hb_i32;
typedef int64_t hb_i64;
typedef uint8_t hb_u8;
typedef uint16_t hb_u16;
typedef uint32_t hb_u32;
typedef uint64_t hb_u64;
typedef float hb_f32;
typedef double hb_f64;
typedef struct { float re, im; } hb_c64;
typedef struct { double re, im; } hb_c128;

#ifdef __CUDACC__
#define HB_INLINE static inline __host__ __device__
#else
#define HB_INLINE static inline
#endif

#define HB_COMBINE(OP, T) HB_INLINE hb_##OP##_##T##_t hb_##OP##_##T(hb_##OP##_##T##_t first, hb_##OP##_##T##_t second)

/* Signed overflow is undefined, so integers wrap by way of uint64_t. */
#define HB_INTEGER_SUM(OP, T) \
	typedef hb_##T hb_##OP##_##T##_t; \
	HB_COMBINE(OP, T) { return (hb_##T)((uint64_t)first + (uint64_t)second); }

#define HB_FLOAT_SUM(OP, T) \
	typedef hb_##T hb_##OP##_##T##_t; \
	HB_COMBINE(OP, T) { return first + second; }

#define HB_COMPLEX_SUM(OP, T) \
	typedef hb_##T hb_##OP##_##T##_t; \
	HB_COMBINE(OP, T) \
	{ \
		hb_##T sum = {first.re + second.re, first.im + second.im}; \
		return sum; \
	}

#define HB_MIN(OP, T) \
	typedef hb_##T hb_##OP##_##T##_t; \
	HB_COMBINE(OP, T) { return second < first ? second : first; }

#define HB_MAX(OP, T) \
	typedef hb_##T hb_##OP##_##T##_t; \
	HB_COMBINE(OP, T) { return second > first ? second : first; }

/* The least positive operand, or with none the greatest. */
#define HB_MINPOSITIVE(OP, T) \
	typedef hb_##T hb_##OP##_##T##_t; \
	HB_COMBINE(OP, T) \
	{ \
		hb_##T lesser = second < first ? second : first, greater = second > first ? second : first; \
		return lesser > 0 ? lesser : greater; \
	}

#define HB_COMPLEXPRODUCT(OP, T) \
	typedef hb_##T hb_##OP##_##T##_t; \
	HB_COMBINE(OP, T) \
	{ \
		hb_##T product = {first.re * second.re - first.im * second.im, first.re * second.im + first.im * second.re}; \
		return product; \
	}

/* The lesser value; of equal ones, that with the lower index. */
#define HB_ARGMIN(OP, T) \
	typedef struct { hb_##T value; int32_t index; } hb_##OP##_##T##_t; \
	HB_COMBINE(OP, T) \
	{ \
		return second.value < first.value || (second.value == first.value && second.index < first.index) ? second : first; \
	}

/* The map x -> ax + b that applies first and then second. It is not commutative. */
#define HB_AFFINE(OP, T) \
	typedef struct { hb_##T a, b; } hb_##OP##_##T##_t; \
	HB_COMBINE(OP, T) \
	{ \
		uint64_t a = (uint64_t)second.a; \
		hb_##OP##_##T##_t both = {(hb_##T)(a * (uint64_t)first.a), (hb_##T)(a * (uint64_t)first.b + (uint64_t)second.b)}; \
		return both; \
	}

#define HB_ON_WIDE(X, OP) X(OP, i32) X(OP, u32) X(OP, i64) X(OP, u64)
#define HB_ON_INTEGERS(X, OP) X(OP, i8) X(OP, u8) X(OP, i16) X(OP, u16) HB_ON_WIDE(X, OP)
#define HB_ON_FLOATS(X, OP) X(OP, f32) X(OP, f64)
#define HB_ON_REALS(X, OP) HB_ON_INTEGERS(X, OP) HB_ON_FLOATS(X, OP)
#define HB_ON_COMPLEX(X, OP) X(OP, c64) X(OP, c128)

HB_ON_INTEGERS(HB_INTEGER_SUM, sum)
HB_ON_FLOATS(HB_FLOAT_SUM, sum)
HB_ON_COMPLEX(HB_COMPLEX_SUM, sum)
HB_ON_REALS(HB_MIN, min)
HB_ON_REALS(HB_MAX, max)
HB_ON_FLOATS(HB_MINPOSITIVE, minpositive)
HB_ON_COMPLEX(HB_COMPLEXPRODUCT, complexproduct)
HB_ON_WIDE(HB_ARGMIN, argmin)
HB_ON_FLOATS(HB_ARGMIN, argmin)
HB_ON_WIDE(HB_AFFINE, affine)

#define HB_OPERATORS(X) \
	HB_ON_REALS(X, sum) HB_ON_COMPLEX(X, sum) HB_ON_REALS(X, min) HB_ON_REALS(X, max) \
	HB_ON_FLOATS(X, minpositive) HB_ON_COMPLEX(X, complexproduct) \
	HB_ON_WIDE(X, argmin) HB_ON_FLOATS(X, argmin) HB_ON_WIDE(X, affine)

#endif
