// Package openmp makes a library's OpenMP runtime grant fewer threads than the
// library asks for.
//
// The standard allows that at any time. It happens under OMP_THREAD_LIMIT and
// OMP_DYNAMIC, and in every call from inside a parallel region. A library that
// divides its work by the number that it asked for then leaves some undone, or
// waits for threads that never start.
package openmp

import (
	"cmp"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/native"
)

const (
	grantAll = "all"
	grantOne = "one"
)

// Axis is the axis granted, for the adapter of a library that may use OpenMP.
var Axis = bench.Option("granted", "the threads that OpenMP grants, of those that the library asks for", grantAll, grantOne).AsNeutral()

// GrantsOne reports whether a case that has [Axis] asks for a single thread to be granted.
func GrantsOne(c bench.Case) bool { return c.Get(Axis.Name) == grantOne }

// Grant acts on the case's value of [Axis] until the trial ends, for calls from
// this thread. The function lookup finds a symbol in the library or in one that it
// links. If the library has no OpenMP runtime, granted=one would test nothing, and the
// error is a *[bench.Unfit].
func Grant(env *bench.Env, c bench.Case, lookup func(name string) native.Symbol) error {
	if !GrantsOne(c) {
		return nil
	}
	// MKL links no runtime, but loads one for the whole process.
	find := func(name string) native.Symbol { return cmp.Or(lookup(name), native.Interposed(name)) }
	getLevels := find("omp_get_max_active_levels")
	setLevels := find("omp_set_max_active_levels")
	if getLevels == 0 || setLevels == 0 {
		return &bench.Unfit{Reason: "granted=one is for a library that uses OpenMP, and this one does not"}
	}
	// With no active level allowed, a parallel region gets one thread, although
	// omp_get_max_threads still promises all of them.
	levels := int32(getLevels.Call())
	setLevels.Call(native.Int(0))
	env.Defer(func() error {
		setLevels.Call(native.Int(levels))
		return nil
	})
	return nil
}
