package callers

import (
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/bench"
)

func TestCallersOverlap(t *testing.T) {
	const count = 5
	failure := errors.New("the second caller failed")
	var inside sync.WaitGroup
	inside.Add(count)
	kernels := make([]bench.Kernel, count)
	for i := range kernels {
		kernels[i].Run = func(n int) (time.Duration, error) {
			// No caller returns until all have been called.
			inside.Done()
			inside.Wait()
			if i == 1 {
				return 0, failure
			}
			return time.Duration(i * n), nil
		}
	}
	took, err := Run(kernels, 10)
	if took != 40 || !errors.Is(err, failure) {
		t.Errorf("Run returned %v and %v, want 40ns and the second caller's error", took, err)
	}
}
