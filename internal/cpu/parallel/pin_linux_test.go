package parallel

import (
	"runtime"
	"slices"
	"sync"
	"testing"
)

func (a affinity) cpus() (cpus []int) {
	for cpu := 0; len(cpus) < a.set.Count(); cpu++ {
		if a.set.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

// affinities returns the CPUs on which each part of a task may run.
func affinities(parts int) [][]int {
	all := make([][]int, parts)
	Run(parts, taskFunc(func(i, _ int) { all[i] = currentAffinity().cpus() }))
	return all
}

func TestOnlyPinTiesAPartToItsCPU(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	free := currentAffinity().cpus()
	if len(free) < 2 {
		t.Skip("one CPU leaves no choice")
	}
	expect := func(when string, want ...[]int) {
		t.Helper()
		if got := affinities(len(want)); !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("%s: the parts may run on %v, want %v", when, got, want)
		}
	}
	a, b := free[0], free[1]
	expect("at first", free, free, free)

	Pin([]int{a, b}, false)
	expect("pinned", free, []int{b}, []int{a, b})

	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for range 50 {
				Run(3, taskFunc(func(int, int) { runtime.Gosched() }))
			}
		})
	}
	callers.Wait()
	expect("after concurrent tasks", free, []int{b}, []int{a, b})

	Pin([]int{b, a}, false)
	expect("pinned anew", free, []int{a}, []int{a, b})

	Pin(nil, false)
	expect("unpinned", slices.Repeat([][]int{free}, len(pool.workers)+1)...)
}

func TestTheCallerReturnsToTheFirstCPU(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	free := currentAffinity().cpus()
	if len(free) < 2 {
		t.Skip("one CPU leaves no choice")
	}
	Pin(free[:2], false)
	defer Pin(nil, false)
	// The system may move the thread again at any time, so most tries are enough.
	const tries = 40
	returns := 0
	for range tries {
		moveTo(free[1])
		ReturnCaller()
		if thisCPU() == free[0] {
			returns++
		}
	}
	if returns < tries/2 {
		t.Errorf("the caller returned in %d of %d tries", returns, tries)
	}
}
