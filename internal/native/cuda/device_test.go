package cuda_test

import (
	"bytes"
	"errors"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/internal/testkit/cudatest"
	"github.com/hpcbench/hpcbench/native"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func alloc(t *testing.T, d *cuda.Device, size int) cuda.Ptr {
	t.Helper()
	p, err := d.Alloc(size)
	must(t, err)
	t.Cleanup(func() { must(t, d.Free(p)) })
	return p
}

func once(call native.Call) cuda.Iteration { return cuda.Iteration{Calls: []native.Call{call}} }

func TestOpenRefuses(t *testing.T) {
	cudatest.Load(t)
	for _, c := range []struct {
		variable, value string
		ordinal         int
		want            string
		absent          bool
	}{
		{"STANDIN_VERSION", "11080", 0, "too old: it supports CUDA 11.8, and hpcbench needs CUDA 12", true},
		{"STANDIN_DEVICES", "0", 0, "sees no GPU", true},
		{"STANDIN_DEVICES", "2", 2, "there is no GPU 2: the driver sees 2", false},
		{"STANDIN_DEVICES", "2", -1, "there is no GPU -1", false},
		{"STANDIN_FAIL", "cuInit=803", 0, "cuInit returned CUDA_ERROR_SYSTEM_DRIVER_MISMATCH (803)", false},
		{"STANDIN_FAIL", "cuMemGetInfo_v2=12345", 0, "cuMemGetInfo_v2 returned an unknown status (12345)", false},
	} {
		t.Run(c.value, func(t *testing.T) {
			t.Setenv(c.variable, c.value)
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			_, err := cuda.Open(c.ordinal)
			absent := errors.Is(err, native.ErrNotFound)
			if err == nil || !strings.Contains(err.Error(), c.want) || absent != c.absent {
				t.Errorf("got %v (absent: %t), want %q (%t)", err, absent, c.want, c.absent)
			}
		})
	}
}

func TestMemory(t *testing.T) {
	d := cudatest.Open(t)
	text := []byte("there and back")
	first, second := alloc(t, d, len(text)), alloc(t, d, len(text))
	pinned, err := d.AllocPinned(len(text))
	must(t, err)
	must(t, d.Do(d.Upload(first, text), d.Copy(second, first, len(text)), d.Fill(second, 'w', 1), d.Download(pinned, second)))
	if want := []byte("where and back"); !bytes.Equal(pinned, want) {
		t.Errorf("got %q, want %q", pinned, want)
	}
	must(t, d.FreePinned(pinned))
	if _, err := d.Alloc(d.Memory); !errors.Is(err, native.ErrNoMemory) {
		t.Errorf("allocating all memory gave %v, want ErrNoMemory", err)
	}

	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() == nil {
			t.Error("the host can read the stand-in's device memory")
		}
	}()
	t.Log(*(*byte)(native.Pointer(uintptr(first))))
}

// On the stand-in's clock a copy takes 3 ms, and the fill of a flush 7.
func TestTimerCountsOnlyTheCalls(t *testing.T) {
	d := cudatest.Open(t)
	to, from := alloc(t, d, 8), alloc(t, d, 8)
	many := slices.Repeat([]native.Call{d.Copy(to, from, 8)}, 40)
	for name, c := range map[string]struct {
		mode  cuda.Mode
		calls []native.Call
	}{
		"warm":                 {cuda.Mode{}, many[:1]},
		"cold":                 {cuda.Mode{Cold: true}, many[:2]},
		"blocking":             {cuda.Mode{Blocking: true, Cold: true}, []native.Call{d.Upload(to, make([]byte, 8))}},
		"blocking, undeclared": {cuda.Mode{}, []native.Call{d.Upload(to, make([]byte, 8))}},
		"a full queue":         {cuda.Mode{}, many},
	} {
		timer, err := cuda.NewTimer(d, c.mode, cuda.Iteration{Calls: c.calls, Before: many[:1]})
		must(t, err)
		for _, n := range []int{1, 5, 300} {
			took, err := timer.Run(n)
			if want := time.Duration(3*n*len(c.calls)) * time.Millisecond; took != want || err != nil {
				t.Errorf("%s: %d iterations took %v (%v), want %v", name, n, took, err, want)
			}
		}
	}
}

func TestTimerCyclesThroughIterations(t *testing.T) {
	d := cudatest.Open(t)
	p := alloc(t, d, 1)
	timer, err := cuda.NewTimer(d, cuda.Mode{}, once(d.Fill(p, 0, 1)), once(d.Fill(p, 1, 1)), once(d.Fill(p, 2, 1)))
	must(t, err)
	for _, n := range []int{1, 2, 129, 200} {
		_, err := timer.Run(n)
		last := []byte{9}
		must(t, errors.Join(err, d.Do(d.Download(last, p))))
		if int(last[0]) != (n-1)%3 {
			t.Errorf("the last of %d iterations was number %d, want %d", n, last[0], (n-1)%3)
		}
	}
}

func TestTimerNeedsNoHold(t *testing.T) {
	d := cudatest.Open(t)
	t.Setenv("STANDIN_FAIL", "cuStreamWaitValue32_v2=801")
	timer, err := cuda.NewTimer(d, cuda.Mode{}, once(d.Fill(alloc(t, d, 1), 0, 1)))
	must(t, err)
	if took, err := timer.Run(300); took != 300*7*time.Millisecond || err != nil {
		t.Errorf("300 fills took %v (%v), want 7 ms each", took, err)
	}
}

func TestTimerReportsAFailedCall(t *testing.T) {
	d := cudatest.Open(t)
	timer, err := cuda.NewTimer(d, cuda.Mode{}, once(d.Fill(alloc(t, d, 1), 0, 1)))
	must(t, err)
	_, err = timer.Run(1)
	must(t, err)
	t.Setenv("STANDIN_FAIL", "cuMemsetD8Async=1")
	if _, err := timer.Run(3); err == nil || err.Error() != "cuMemsetD8Async returned CUDA_ERROR_INVALID_VALUE (1)" {
		t.Errorf("got %v", err)
	}
}
