package impl

import (
	"time"

	"github.com/hpcbench/hpcbench/bench"
)

// LoopUntilError is [bench.Loop] for a function that can fail, such as one that calls MPI
// between steps in Go and so cannot be replayed. It stops at the first error.
func LoopUntilError(f func(i int) error) bench.Kernel {
	return bench.Kernel{Run: func(n int) (time.Duration, error) {
		start := time.Now()
		for i := range n {
			if err := f(i); err != nil {
				return 0, err
			}
		}
		return time.Since(start), nil
	}}
}
