package bench

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"
)

func TestSplitEndsAsItsRangeDidOnceAllAreDone(t *testing.T) {
	const parts = 3
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(parts))
	for _, c := range []struct {
		name  string
		stop  func()
		value string
	}{
		{"Goexit", runtime.Goexit, ""},
		{"panic", func() { panic("bad range") }, "bad range"},
	} {
		for bad := range parts {
			var finished atomic.Int32
			done := make(chan struct{})
			go func() {
				defer close(done)
				defer func() {
					value, _ := recover().(string)
					if value != c.value || finished.Load() != parts-1 {
						t.Errorf("%s in range %d: recovered %q after %d other ranges", c.name, bad, value, finished.Load())
					}
				}()
				Split(parts, 1, func(lo, _ int) {
					if lo == bad {
						c.stop()
					}
					time.Sleep(5 * time.Millisecond)
					finished.Add(1)
				})
				t.Errorf("%s in range %d: Split returned", c.name, bad)
			}()
			<-done
		}
	}
}
