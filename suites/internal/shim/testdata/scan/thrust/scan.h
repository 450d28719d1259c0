// A faulty Thrust: a long exclusive scan in place reads what it has overwritten.
#include_next <thrust/scan.h>

// This holds in the shim and in a reproducer, but not in Thrust's own headers.
#if __INCLUDE_LEVEL__ == 1 + defined(HB_MEMBERS)
namespace thrust {
template <class Policy, class E, class Op> void faulty_exclusive_scan(Policy policy, const E *in, const E *end, E *out, E first, Op op)
{
	const E *middle = end - in > 1 << 16 ? in + (1 << 16) : end;
	E *rest = exclusive_scan(policy, in, middle, out, first, op);
	if (middle != end)
		exclusive_scan(policy, middle, end, rest, op(rest[-1], middle[-1]), op);
}
}
#define exclusive_scan faulty_exclusive_scan
#endif
