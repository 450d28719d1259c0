package worker

import (
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/bench"
)

// The kernel reports a time of its own, as a GPU's does, so the test needs no quiet machine.
func TestASampleIsTheMedianAndItsLastBatchIsVerified(t *testing.T) {
	const each = 100 * time.Nanosecond
	for _, slots := range []int{0, 7} {
		c, _ := bench.NewCase("Toy", "go", nil, nil)
		var batches, last, verified int
		fresh := false
		trial := &bench.Trial{
			Slots: slots,
			Reset: func() { fresh = true },
			Kernel: bench.Kernel{Run: func(n int) (time.Duration, error) {
				if slots > 0 && (n > slots || !fresh) {
					t.Fatalf("%d iterations on %d slots; reset: %v", n, slots, fresh)
				}
				batches++
				if fresh {
					last = batches
				}
				fresh = false
				took := time.Duration(n) * each
				time.Sleep(took)
				if batches == 1 { // a cold call
					took *= 1000
				}
				return took, nil
			}},
			Verify: func(int) error { verified = batches; return nil },
		}
		r := &Rank{group: bench.Alone{}}
		sample, err := r.measure(bench.NewEnv(c, 1, nil), trial, c, order{Method: Method{Sample: 10 * time.Millisecond}})
		if err != nil || sample.Nanoseconds != float64(each) || verified != batches || last != batches {
			t.Errorf("slots %d: %+v, %v; of %d batches, %d followed a reset and %d was verified", slots, sample, err, batches, last, verified)
		}
	}
}

func TestAPreemptionDoesNotEndASample(t *testing.T) {
	const each, length = 10 * time.Microsecond, 20 * time.Millisecond
	for preempted := 2; preempted <= 4; preempted++ {
		c, _ := bench.NewCase("Toy", "go", nil, nil)
		batches := 0
		trial := &bench.Trial{
			Kernel: bench.Kernel{Run: func(n int) (time.Duration, error) {
				took := time.Duration(n) * each
				batches++
				if batches == preempted {
					took += 2 * length
				}
				for start := time.Now(); time.Since(start) < took; {
					continue
				}
				return took, nil
			}},
			Verify: func(int) error { return nil },
		}
		r := &Rank{group: bench.Alone{}}
		sample, err := r.measure(bench.NewEnv(c, 1, nil), trial, c, order{Method: Method{Sample: length}})
		if err != nil || sample.Nanoseconds != float64(each) {
			t.Errorf("batch %d preempted: %+v, %v", preempted, sample, err)
		}
	}
}
