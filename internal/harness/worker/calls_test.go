package worker

import (
	"runtime"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/suites"
)

// idling returns the adapter with a kernel that does nothing in the calls that
// idle picks, by their numbers from 1. Its calls take each, by its own account.
func idling(adapter bench.Adapter, each time.Duration, idle func(call int) bool) bench.Adapter {
	prepare := adapter.Prepare
	adapter.Prepare = func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		trial, err := prepare(env, c)
		if err != nil || !env.Timed {
			return trial, err
		}
		run, calls := trial.Run, 0
		trial.Run = func(n int) (time.Duration, error) {
			working := 0
			for range n {
				calls++
				if !idle(calls) {
					working++
				}
			}
			var err error
			if working > 0 {
				_, err = run(working)
			}
			return time.Duration(n) * each, err
		}
		return trial, nil
	}
	return adapter
}

// sampleOn takes a sample of a case on the Go adapters, each of them idling.
func sampleOn(t *testing.T, name string, each time.Duration, idle func(call int) bool) Reply {
	t.Helper()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var all []*bench.Suite
	for _, suite := range suites.All() {
		changed := *suite
		changed.Adapters = nil
		for _, adapter := range suite.Adapters {
			changed.Adapters = append(changed.Adapters, idling(adapter, each, idle))
		}
		all = append(all, &changed)
	}
	catalog, err := sweep.NewCatalog(all, sweep.Libraries{})
	if err != nil {
		t.Fatal(err)
	}
	r := &Rank{catalog: catalog, group: bench.Alone{}, threads: 1}
	r.abort = func(a abort) { t.Fatalf("%+v", a) }
	r.watchdog.arm(func(phase) {})
	r.watchdog.start(Task{Limit: time.Hour})
	defer r.watchdog.stop()
	return r.execute(order{Task: Task{Name: name, Calls: 100}, Method: Method{Seed: 1, Sample: 2 * time.Millisecond}}, func(string) {})
}

func TestCallsThatDoNothingGetNoTiming(t *testing.T) {
	for _, name := range []string{
		"Sort/impl=go/type=u32/n=8192",
		"Scan/impl=go/op=sum/type=u32/n=1000",
		"Scan/impl=go/op=sum/type=u32/n=1000/place=in",
		"Reduce/impl=go/call=fold/op=sum/type=u32/n=1000",
		"Reduce/impl=go/call=fold/op=max/type=u8/n=10000", // the answer is the first poison
		"Reduce/impl=go/call=fold/op=min/type=u8/n=10000", // and here the second
		"Datatype/impl=go/layout=triangle/method=pack/n=10",
		"Datatype/impl=go/layout=triangle/method=unpack/n=10",
		"Gemm/impl=go/type=f64/n=16",
		"Gemm/impl=go/type=f64/n=16/beta=1",
		"Gemm/impl=go/type=c64/n=9/pad=2/batch=2",
		"FFT/impl=go/type=c128/n=64",
		"FFT/impl=go/type=c128/n=64/place=in",
		"FFT/impl=go/type=f32/n=6x8/stride=2",
		"Vector/impl=go/op=copy/type=u32/n=1000",
		"Vector/impl=go/op=unique/type=u32/n=8192",
		"Vector/impl=go/op=minelement/type=u32/n=1000",
	} {
		t.Run(name, func(t *testing.T) {
			sound := sampleOn(t, name, time.Microsecond, func(int) bool { return false })
			if sound.Status != Pass || sound.Sample.Verified < 100 {
				t.Errorf("a sound kernel: %+v", sound)
			}
			if r := sampleOn(t, name, time.Microsecond, func(call int) bool { return call%10 != 0 }); r.Status != Fail || r.Sample.Nanoseconds != 0 {
				t.Errorf("a kernel that works in one call of ten: %+v", r)
			}
			// One poison in three may be the right answer, so it takes three such calls to be sure.
			if r := sampleOn(t, name, time.Microsecond, func(call int) bool { return call%31 == 0 }); r.Status != Fail {
				t.Errorf("a kernel that is idle in one call of 31: %+v", r)
			}
		})
	}
}

func TestLongCallsAreVerifiedOnlyAsTheTimeAllows(t *testing.T) {
	r := sampleOn(t, "Sort/impl=ref/type=u32/n=200000", time.Millisecond, func(int) bool { return false })
	if r.Status != Pass || r.Sample.Verified < 1 || r.Sample.Verified >= 100 {
		t.Errorf("%+v", r)
	}
}
