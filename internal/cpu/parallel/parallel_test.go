package parallel

import (
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
)

type taskFunc func(i, n int)

func (f taskFunc) Part(i, n int) { f(i, n) }

func TestRangesTile(t *testing.T) {
	for size := range 70 {
		for _, unit := range []int{1, 3, 16} {
			for n := 1; n <= 9; n++ {
				end := 0
				for i := range n {
					lo, hi := Range(size, unit, i, n)
					if lo != end || hi < lo || hi%unit != 0 && hi != size {
						t.Fatalf("size %d, unit %d: part %d of %d is [%d, %d)", size, unit, i, n, lo, hi)
					}
					end = hi
				}
				if end != size {
					t.Fatalf("size %d, unit %d: %d parts end at %d", size, unit, n, end)
				}
			}
		}
	}
}

func TestPartsRunTogetherAndNest(t *testing.T) {
	var barrier Barrier
	var waits Waits
	var inner atomic.Int32
	phases := make([]int, 5)
	Run(len(phases), taskFunc(func(i, n int) {
		for phase := 1; phase <= 10; phase++ {
			phases[i] = phase
			barrier.Wait(&waits, n)
			if slices.Min(phases) != phase || slices.Max(phases) != phase {
				t.Errorf("in phase %d: %v", phase, phases)
			}
			Run(3, taskFunc(func(j, _ int) { inner.Add(1 << j) }))
			barrier.Wait(&waits, n)
		}
	}))
	if got := inner.Load(); got != 5*10*7 {
		t.Errorf("the nested parts add up to %d", got)
	}
}

func TestEveryPartRunsOnce(t *testing.T) {
	for _, parts := range []int{2, 5, 6, 21, 22, 128, 3} {
		runs := make([]int, parts)
		Run(parts, taskFunc(func(i, n int) { runs[i] += n }))
		if slices.Min(runs) != parts || slices.Max(runs) != parts {
			t.Errorf("%d parts: %v", parts, runs)
		}
	}
}

func TestARepeatedRunAllocatesNothing(t *testing.T) {
	task := taskFunc(func(int, int) {})
	if n := testing.AllocsPerRun(20, func() { Run(3, task) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestWorkersFallAsleep(t *testing.T) {
	Run(2, taskFunc(func(int, int) {}))
	Settle()
	if state := pool.workers[0].start.state.Load(); state != asleep {
		t.Errorf("a worker's state is %d", state)
	}
}

// A meeting is a task whose parts meet at a barrier, but for those that stop before it.
type meeting struct {
	Waits
	barrier Barrier
	stops   map[int]func()
	ended   atomic.Int32
}

func (m *meeting) Part(i, n int) {
	defer m.ended.Add(1)
	if stop := m.stops[i]; stop != nil {
		stop()
	}
	m.barrier.Wait(&m.Waits, n)
}

func TestRunEndsAsItsFirstFailedPartDid(t *testing.T) {
	const parts = 23 // Parts 1 to 5 have children.
	panics := func(value string) func() { return func() { panic(value) } }
	for _, c := range []struct {
		name  string
		stops map[int]func()
		want  any // the value of the panic, or nil for an exit
	}{
		{"the caller panics", map[int]func(){0: panics("a")}, "a"},
		{"a worker panics", map[int]func(){2: panics("a")}, "a"},
		{"the caller exits", map[int]func(){0: runtime.Goexit}, nil},
		{"a worker exits", map[int]func(){3: runtime.Goexit}, nil},
		{"a worker's grandchild panics", map[int]func(){22: panics("a")}, "a"},
		{"two workers panic", map[int]func(){1: panics("a"), 3: panics("b")}, "a"},
		{"a panic before an exit", map[int]func(){0: panics("a"), 1: runtime.Goexit}, "a"},
		{"an exit before a panic", map[int]func(){0: runtime.Goexit, 1: panics("a")}, nil},
		{"a nested part panics", map[int]func(){1: func() { Run(2, &meeting{stops: map[int]func(){1: panics("a")}}) }}, "a"},
	} {
		m := &meeting{stops: c.stops}
		done := make(chan struct{})
		go func() {
			defer close(done)
			defer func() {
				if got := recover(); got != c.want || m.ended.Load() != parts {
					t.Errorf("%s: recovered %v after %d parts had ended", c.name, got, m.ended.Load())
				}
			}()
			Run(parts, m)
			t.Errorf("%s: Run returned", c.name)
		}()
		<-done
		if pool.busy != 0 || m.broken.Load() {
			t.Errorf("%s: %d workers are not idle, or the task's waits stay broken", c.name, pool.busy)
		}
		Run(parts, &meeting{})
	}
}
