// Package callers runs several callers of a library at once, to show whether the
// library is safe on several threads.
package callers

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hpcbench/hpcbench/bench"
)

// Run does n iterations of each kernel, in a goroutine for each, and returns the
// longest of their times and all of their errors. A single kernel runs on the
// calling goroutine, and so on the thread that opened the library.
func Run(kernels []bench.Kernel, n int) (time.Duration, error) {
	if len(kernels) == 1 {
		return kernels[0].Run(n)
	}
	times := make([]time.Duration, len(kernels))
	errs := make([]error, len(kernels))
	var arrived atomic.Int64
	var done sync.WaitGroup
	for i, kernel := range kernels {
		done.Go(func() {
			// The callers spin until all are there. A sleeping thread takes
			// longer to wake than a small call does, and the calls must overlap.
			arrived.Add(1)
			for arrived.Load() < int64(len(kernels)) {
				runtime.Gosched()
			}
			times[i], errs[i] = kernel.Run(n)
		})
	}
	done.Wait()
	return slices.Max(times), errors.Join(errs...)
}
