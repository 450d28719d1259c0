// A faulty Thrust: a reduction of whole tiles of 768 elements leaves out the last element.
#include_next <thrust/reduce.h>

// This holds in the shim and in a reproducer, but not in Thrust's own headers.
#if __INCLUDE_LEVEL__ == 1 + defined(HB_MEMBERS)
namespace thrust {
template <class Policy, class E, class Op> E faulty_reduce(Policy policy, const E *in, const E *end, E first, Op op)
{
	return reduce(policy, in, end - (end != in && (end - in) % 768 == 0), first, op);
}
}
#define reduce(...) faulty_reduce(__VA_ARGS__)
#endif
