package algos_test

import (
	"errors"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/algos"
)

// howItEnds runs f on a goroutine of its own, and says how that ended.
func howItEnds(t *testing.T, f func()) string {
	t.Helper()
	done := make(chan string, 1)
	go func() {
		how := "exited"
		defer func() {
			if value := recover(); value != nil {
				how = fmt.Sprint("panicked: ", value)
			}
			done <- how
		}()
		f()
		how = "returned"
	}()
	select {
	case how := <-done:
		return how
	case <-time.After(20 * time.Second):
		t.Fatal("the call hangs")
		return ""
	}
}

func TestAnOperatorThatStopsItsGoroutineStopsTheCaller(t *testing.T) {
	const n, threads, marker = 1 << 19, 4, -1
	dst := make([]int64, n)
	heads := make([]uint8, n)
	operations := map[string]func(src []int64, op algos.Operator[int64]){
		"Fold":          func(src []int64, op algos.Operator[int64]) { dst[n-1] = algos.Fold(threads, src, op) },
		"InclusiveScan": func(src []int64, op algos.Operator[int64]) { algos.InclusiveScan(threads, dst, src, op) },
		"ExclusiveScan": func(src []int64, op algos.Operator[int64]) { algos.ExclusiveScan(threads, dst, src, 1, op) },
		"SegmentedScan": func(src []int64, op algos.Operator[int64]) { algos.SegmentedScan(threads, dst, src, heads, op) },
	}
	for want, stop := range map[string]func(){
		"exited":                  runtime.Goexit,
		"panicked: a bad element": func() { panic(errors.New("a bad element")) },
	} {
		sum := algos.NewOperator(0, func(first, second int64) int64 {
			if second == marker {
				stop()
			}
			return first + second
		})
		for name, operation := range operations {
			t.Run(want+"/"+name, func(t *testing.T) {
				src := make([]int64, n)
				algos.Fill(1, src, 1)
				// The first place falls to the caller's goroutine, and the others to helpers.
				for _, at := range []int{5, n/4 + 1<<14 + 5, n - 5} {
					src[at] = marker
					if got := howItEnds(t, func() { operation(src, sum) }); got != want {
						t.Errorf("stopped at element %d, the caller %s", at, got)
					}
					src[at] = 1
					if got := howItEnds(t, func() { operation(src, sum) }); got != "returned" || dst[n-1] != n {
						t.Errorf("the next call %s, with a total of %d", got, dst[n-1])
					}
				}
			})
		}
	}
}
