// The C interface to Thrust and CUB. One compilation makes one family of
// routines for one back end; the file that includes this one says which:
//
//   HB_SORT, HB_SCAN, HB_FOLD or HB_VECTOR   the family
//   HB_MEMBERS(X)   X(T) for each type, or X(OP, T) for each operator
//   HB_CUB          CUB, and not Thrust on its THRUST_DEVICE_SYSTEM
//
// Every routine has the parameters of struct args, which routine.go explains.

#include <climits>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <memory>
#include <new>
#include <stdexcept>
#include <type_traits>

#include <thrust/execution_policy.h>
#include <thrust/version.h>

#include "operators.h"

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#define POLICY thrust::cuda::par.on(a.stream)
using stream_t = cudaStream_t;
#else
#define ANYWHERE
#define POLICY thrust::device
using stream_t = void *;
#endif

#define EXPORT extern "C" __attribute__((visibility("default")))

namespace hb {

struct args {
	void *out, *out2;
	const void *in, *in2;
	void *result;
	const void *scalars;
	size_t n;
	stream_t stream;
	char *scratch; // null to ask for its size
	size_t *scratch_size;

	template <class T> T *output() const { return static_cast<T *>(out); }
	template <class T> const T *input() const { return static_cast<const T *>(in); }
	template <class T> const T *input2() const { return static_cast<const T *>(in2); }
	template <class T> T scalar(int i) const { return static_cast<const T *>(scalars)[i]; }
	template <class T> T *answer() const { return static_cast<T *>(result); }
};

enum status { success, failure, no_memory };

static char message[512];

static int fail(status s, const char *what)
{
	std::snprintf(message, sizeof message, "%s", what);
	return s;
}

// guarded keeps exceptions from crossing into the caller's C.
template <class F> int guarded(F f)
{
	try {
		f();
		return success;
	} catch (const std::bad_alloc &e) {
		return fail(no_memory, e.what());
	} catch (const std::exception &e) {
		return fail(failure, e.what());
	}
}

#ifdef HB_CUB
#define SIZES_ITSELF true

static void check(cudaError_t status)
{
	if (status != cudaSuccess)
		throw std::runtime_error(cudaGetErrorName(status));
}

// count returns n for a call of CUB. Before 2.8 some of those take an int.
static size_t count(const args &a)
{
	if (THRUST_VERSION < 200800 && a.n > INT_MAX)
		throw std::length_error("this CUB takes at most 2^31 - 1 elements");
	return a.n;
}

template <class T> void copy_on_device(const args &a, T *to, const T *from, size_t n)
{
	if (a.scratch && n && to != from)
		check(cudaMemcpyAsync(to, from, n * sizeof(T), cudaMemcpyDeviceToDevice, a.stream));
}

// A space deals out the scratch memory: arrays first, and the rest to CUB.
class space {
	const args &a;
	size_t taken = 0;

public:
	explicit space(const args &a) : a(a) {}

	template <class T> T *array(size_t n)
	{
		T *start = a.scratch ? reinterpret_cast<T *>(a.scratch + taken) : nullptr;
		taken += (n * sizeof(T) + 255) / 256 * 256;
		return start;
	}

	template <class F> void call(F f)
	{
		size_t rest = a.scratch ? *a.scratch_size - taken : 0;
		check(f(a.scratch ? a.scratch + taken : nullptr, rest));
		if (!a.scratch)
			*a.scratch_size = taken + rest;
	}
};

#define CUB(SPACE, FUNCTION, ...) \
	(SPACE).call([&](void *memory, size_t &size) { return cub::FUNCTION(memory, size, __VA_ARGS__, a.stream); })
#else
#define SIZES_ITSELF false
#endif

} // namespace hb

// SIZED says whether the routine answers a question for its scratch size itself.
#define ROUTINE(NAME, SIZED, ...) \
	EXPORT int hb_call_##NAME(void *out, void *out2, const void *in, const void *in2, void *result, const void *scalars, \
	                          size_t n, stream_t stream, char *scratch, size_t *scratch_size) \
	{ \
		const hb::args a{out, out2, in, in2, result, scalars, n, stream, scratch, scratch_size}; \
		return scratch || SIZED ? hb::guarded([&] { hb::__VA_ARGS__(a); }) : hb::success; \
	}

EXPORT const char *hb_message() { return hb::message; }

#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_OMP
#include <omp.h>
EXPORT void hb_threads(int n) { omp_set_num_threads(n ? n : omp_get_num_procs()); }
#elif THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_TBB
#include <tbb/global_control.h>
// The least of all living limits holds, so 0 ends this one.
EXPORT void hb_threads(int n)
{
	static std::unique_ptr<tbb::global_control> limit;
	limit.reset(n ? new tbb::global_control(tbb::global_control::max_allowed_parallelism, n) : nullptr);
}
#endif

// A GPU library chooses its tuning by the type of the operator. So the sum, the minimum
// and the maximum of numbers reach it as its own, which is how its users write them.
#if defined(HB_SCAN) || defined(HB_FOLD)
#include <string_view>
#include <thrust/functional.h>
#ifdef HB_CUB
#include <cub/thread/thread_operators.cuh>
#endif

namespace hb {
#ifndef HB_CUB
template <class E> struct own { using sum = thrust::plus<E>; using min = thrust::minimum<E>; using max = thrust::maximum<E>; };
#elif THRUST_VERSION < 200800
template <class E> struct own { using sum = cub::Sum; using min = cub::Min; using max = cub::Max; };
#else
template <class E> struct own { using sum = cuda::std::plus<>; using min = cuda::minimum<>; using max = cuda::maximum<>; };
#endif

// as_passed returns the function object that the library is given for an operator.
template <class Op, class E = typename Op::type> auto as_passed()
{
	constexpr bool tuned = THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA && std::is_arithmetic_v<E>;
	if constexpr (tuned && Op::name == "sum")
		return typename own<E>::sum();
	else if constexpr (tuned && Op::name == "min")
		return typename own<E>::min();
	else if constexpr (tuned && Op::name == "max")
		return typename own<E>::max();
	else
		return Op();
}
}
#endif

#define OPERATOR(OP, T) \
	namespace hb { \
	struct OP##_##T { \
		using type = hb_##OP##_##T##_t; \
		static constexpr std::string_view name = #OP; \
		ANYWHERE type operator()(const type &first, const type &second) const { return hb_##OP##_##T(first, second); } \
	}; \
	}

// ---------------------------------------------------------------------- sort
#ifdef HB_SORT
#ifdef HB_CUB
#include <cub/device/device_radix_sort.cuh>

// A radix sort moves keys to and fro, and may end in the spare buffer.
namespace hb {
template <class K> void sort(const args &a)
{
	space s(a);
	cub::DoubleBuffer<K> keys(a.output<K>(), s.array<K>(a.n));
	CUB(s, DeviceRadixSort::SortKeys, keys, count(a), 0, int(8 * sizeof(K)));
	copy_on_device(a, a.output<K>(), keys.Current(), a.n);
}

template <class K> void sortpairs(const args &a)
{
	space s(a);
	cub::DoubleBuffer<K> keys(a.output<K>(), s.array<K>(a.n));
	cub::DoubleBuffer<uint32_t> values(static_cast<uint32_t *>(a.out2), s.array<uint32_t>(a.n));
	CUB(s, DeviceRadixSort::SortPairs, keys, values, count(a), 0, int(8 * sizeof(K)));
	copy_on_device(a, a.output<K>(), keys.Current(), a.n);
	copy_on_device(a, static_cast<uint32_t *>(a.out2), values.Current(), a.n);
}
}
#else
#include <thrust/sort.h>

namespace hb {
template <class K> void sort(const args &a) { thrust::sort(POLICY, a.output<K>(), a.output<K>() + a.n); }

template <class K> void sortpairs(const args &a)
{
	thrust::stable_sort_by_key(POLICY, a.output<K>(), a.output<K>() + a.n, static_cast<uint32_t *>(a.out2));
}
}
#endif

#define MEMBER(T) ROUTINE(sort_##T, SIZES_ITSELF, sort<hb_##T>) ROUTINE(sortpairs_##T, SIZES_ITSELF, sortpairs<hb_##T>)
#endif

// ---------------------------------------------------------------------- scan
#ifdef HB_SCAN
namespace hb {
// Head flags serve as keys: an element continues a segment unless it is a head.
struct continues {
	ANYWHERE bool operator()(uint8_t, uint8_t head) const { return !head; }
};
}

#ifdef HB_CUB
#include <cub/device/device_scan.cuh>

namespace hb {
template <class Op, class E = typename Op::type> void inclusive(const args &a)
{
	CUB(space(a), DeviceScan::InclusiveScan, a.input<E>(), a.output<E>(), as_passed<Op>(), count(a));
}

template <class Op, class E = typename Op::type> void exclusive(const args &a)
{
	CUB(space(a), DeviceScan::ExclusiveScan, a.input<E>(), a.output<E>(), as_passed<Op>(), a.scalar<E>(0), count(a));
}

template <class Op, class E = typename Op::type> void segmented(const args &a)
{
	CUB(space(a), DeviceScan::InclusiveScanByKey, a.input2<uint8_t>(), a.input<E>(), a.output<E>(), as_passed<Op>(), count(a), continues());
}
}
#else
#include <thrust/scan.h>

namespace hb {
template <class Op, class E = typename Op::type> void inclusive(const args &a)
{
	thrust::inclusive_scan(POLICY, a.input<E>(), a.input<E>() + a.n, a.output<E>(), as_passed<Op>());
}

template <class Op, class E = typename Op::type> void exclusive(const args &a)
{
	thrust::exclusive_scan(POLICY, a.input<E>(), a.input<E>() + a.n, a.output<E>(), a.scalar<E>(0), as_passed<Op>());
}

template <class Op, class E = typename Op::type> void segmented(const args &a)
{
	const uint8_t *heads = a.input2<uint8_t>();
	thrust::inclusive_scan_by_key(POLICY, heads, heads + a.n, a.input<E>(), a.output<E>(), continues(), as_passed<Op>());
}
}
#endif

#define MEMBER(OP, T) \
	OPERATOR(OP, T) \
	ROUTINE(inclusive_##OP##_##T, SIZES_ITSELF, inclusive<hb::OP##_##T>) \
	ROUTINE(exclusive_##OP##_##T, SIZES_ITSELF, exclusive<hb::OP##_##T>) \
	ROUTINE(segmented_##OP##_##T, SIZES_ITSELF, segmented<hb::OP##_##T>)
#endif

// ---------------------------------------------------------------------- fold
// A reduction may reorder its operands, and a scan may not. So the fold with an
// operator that does not commute is the last element of a scan.
#ifdef HB_FOLD
#ifdef HB_CUB
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

namespace hb {
template <class Op, bool commutes, class E = typename Op::type> void fold(const args &a)
{
	space s(a);
	if (commutes || a.n == 0) {
		CUB(s, DeviceReduce::Reduce, a.input<E>(), a.answer<E>(), count(a), as_passed<Op>(), a.scalar<E>(0));
	} else if constexpr (!commutes) {
		E *prefixes = s.array<E>(a.n);
		CUB(s, DeviceScan::InclusiveScan, a.input<E>(), prefixes, as_passed<Op>(), count(a));
		copy_on_device(a, a.answer<E>(), prefixes + (a.scratch ? a.n - 1 : 0), 1);
	}
}
}
#else
#include <thrust/device_ptr.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

namespace hb {
template <class Op, bool commutes, class E = typename Op::type> void fold(const args &a)
{
	const E *in = a.input<E>();
	if (!a.scratch) {
		*a.scratch_size = commutes ? 0 : a.n * sizeof(E);
	} else if constexpr (commutes) {
		*a.answer<E>() = thrust::reduce(POLICY, in, in + a.n, a.scalar<E>(0), as_passed<Op>());
	} else if (a.n == 0) {
		*a.answer<E>() = a.scalar<E>(0);
	} else {
		E *end = thrust::inclusive_scan(POLICY, in, in + a.n, reinterpret_cast<E *>(a.scratch), as_passed<Op>());
		*a.answer<E>() = *thrust::device_pointer_cast(end - 1);
	}
}
}
#endif

#define MEMBER(OP, T) OPERATOR(OP, T) ROUTINE(fold_##OP##_##T, true, fold<hb::OP##_##T, hb::OP##_##T::name != "affine">)
#endif

// -------------------------------------------------------------------- vector
#ifdef HB_VECTOR
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace hb {
// Signed overflow is undefined, so integers wrap by way of their unsigned type.
template <class T> using wrapping = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>, std::common_type<T>>::type;

template <class T> struct plus {
	ANYWHERE T operator()(T x, T y) const { return T(wrapping<T>(x) + wrapping<T>(y)); }
};
template <class T> struct minus {
	ANYWHERE T operator()(T x, T y) const { return T(wrapping<T>(x) - wrapping<T>(y)); }
};
template <class T> struct times {
	ANYWHERE T operator()(T x, T y) const { return T(wrapping<T>(x) * wrapping<T>(y)); }
};
}

#define ON(NAME, T) ROUTINE(NAME##_##T, SIZES_ITSELF, NAME<hb_##T>)

#ifdef HB_CUB
#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>

namespace hb {
template <class T> struct product_at {
	const T *x, *y;
	ANYWHERE T operator()(size_t i) const { return times<T>()(x[i], y[i]); }
};

template <class T> void copy(const args &a) { copy_on_device(a, a.output<T>(), a.input<T>(), a.n); }

template <class T> void adjacentdifference(const args &a)
{
	CUB(space(a), DeviceAdjacentDifference::SubtractLeftCopy, a.input<T>(), a.output<T>(), count(a), minus<T>());
}

template <class T> void unique(const args &a)
{
	CUB(space(a), DeviceSelect::Unique, a.input<T>(), a.output<T>(), a.answer<int64_t>(), count(a));
}

template <class T> void innerproduct(const args &a)
{
	auto products = thrust::make_transform_iterator(thrust::counting_iterator<size_t>(0), product_at<T>{a.input<T>(), a.input2<T>()});
	CUB(space(a), DeviceReduce::Reduce, products, a.answer<T>(), count(a), plus<T>(), T(0));
}
}

#define MEMBER(T) ON(copy, T) ON(adjacentdifference, T) ON(unique, T) ON(innerproduct, T)
#else
#include <thrust/adjacent_difference.h>
#include <thrust/copy.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/find.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/generate.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

#define IN a.input<T>(), a.input<T>() + a.n
#define OUT a.output<T>(), a.output<T>() + a.n

namespace hb {
template <class T> struct constant {
	T value;
	ANYWHERE T operator()() const { return value; }
};
template <class T> struct increase {
	T value;
	ANYWHERE void operator()(T &x) const { x = plus<T>()(x, value); }
};
template <class T> struct twice_plus {
	T value;
	ANYWHERE T operator()(T x) const { return plus<T>()(plus<T>()(x, x), value); }
};

template <class T> void copy(const args &a) { thrust::copy(POLICY, IN, a.output<T>()); }
template <class T> void fill(const args &a) { thrust::fill(POLICY, OUT, a.scalar<T>(0)); }
template <class T> void generate(const args &a) { thrust::generate(POLICY, OUT, constant<T>{a.scalar<T>(0)}); }
template <class T> void sequence(const args &a) { thrust::sequence(POLICY, OUT, a.scalar<T>(0), a.scalar<T>(1)); }
template <class T> void foreach(const args &a) { thrust::for_each(POLICY, OUT, increase<T>{a.scalar<T>(0)}); }
template <class T> void transform(const args &a) { thrust::transform(POLICY, IN, a.output<T>(), twice_plus<T>{a.scalar<T>(0)}); }
template <class T> void adjacentdifference(const args &a) { thrust::adjacent_difference(POLICY, IN, a.output<T>(), minus<T>()); }
template <class T> void scatter(const args &a) { thrust::scatter(POLICY, IN, a.input2<uint32_t>(), a.output<T>()); }

template <class T> void gather(const args &a)
{
	thrust::gather(POLICY, a.input2<uint32_t>(), a.input2<uint32_t>() + a.n, a.input<T>(), a.output<T>());
}

template <class T> void reverse(const args &a)
{
	auto last = thrust::make_reverse_iterator(a.input<T>() + a.n);
	thrust::copy(POLICY, last, last + a.n, a.output<T>());
}

template <class T> void unique(const args &a) { *a.answer<int64_t>() = thrust::unique_copy(POLICY, IN, a.output<T>()) - a.output<T>(); }
template <class T> void find(const args &a) { *a.answer<int64_t>() = thrust::find(POLICY, IN, a.scalar<T>(0)) - a.input<T>(); }
template <class T> void minelement(const args &a) { *a.answer<int64_t>() = thrust::min_element(POLICY, IN) - a.input<T>(); }
template <class T> void maxelement(const args &a) { *a.answer<int64_t>() = thrust::max_element(POLICY, IN) - a.input<T>(); }

template <class T> void innerproduct(const args &a)
{
	*a.answer<T>() = thrust::inner_product(POLICY, IN, a.input2<T>(), T(0), plus<T>(), times<T>());
}

template <class T> void counting(const args &a)
{
	if constexpr (std::is_integral_v<T>) {
		thrust::counting_iterator<T> first(a.scalar<T>(0));
		*a.answer<T>() = thrust::reduce(POLICY, first, first + a.n, T(0), plus<T>());
	} else {
		throw std::invalid_argument("a counting iterator needs an integer type");
	}
}
}

#define MEMBER(T) \
	ON(copy, T) ON(reverse, T) ON(fill, T) ON(generate, T) ON(sequence, T) ON(counting, T) ON(foreach, T) ON(transform, T) \
	ON(adjacentdifference, T) ON(gather, T) ON(scatter, T) ON(unique, T) ON(find, T) ON(minelement, T) ON(maxelement, T) \
	ON(innerproduct, T)
#endif
#endif

HB_MEMBERS(MEMBER)
