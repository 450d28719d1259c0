package bench

import (
	"runtime"
	"sync"
)

// Split covers [0, n) with one range for each CPU, of at least grain indices
// each, and calls f on them concurrently. It is for untimed work: making and
// verifying large buffers.
//
// If f panics or calls [runtime.Goexit], so does Split, once every range has ended.
func Split(n, grain int, f func(lo, hi int)) {
	parts := min(n/max(grain, 1), runtime.GOMAXPROCS(0))
	if parts <= 1 {
		f(0, n)
		return
	}
	returned, panics := make([]bool, parts), make([]any, parts)
	var wg sync.WaitGroup
	defer wg.Wait() // The caller may free the buffers as its own range unwinds.
	for p := 1; p < parts; p++ {
		wg.Go(func() {
			defer func() { panics[p] = recover() }()
			f(n*p/parts, n*(p+1)/parts)
			returned[p] = true
		})
	}
	f(0, n/parts)
	wg.Wait()
	for p := 1; p < parts; p++ {
		if panics[p] != nil {
			panic(panics[p])
		}
		if !returned[p] {
			runtime.Goexit()
		}
	}
}
