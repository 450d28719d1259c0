package replay_test

import (
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/suites/replay"
	"github.com/hpcbench/hpcbench/suites/sort"
)

type library struct{ sort native.Symbol }

func (library) Info() bench.Info { return bench.Info{} }
func (library) Close() error     { return nil }

// A sort has a copy of its input for each iteration, so each must replay its own call.
func TestATimedSortRunsNoGoCodeAndIsRight(t *testing.T) {
	file, err := native.Open(benchtest.SharedLibrary(t, "libsort.so", "testdata/sort.c"), native.Local)
	if err != nil {
		t.Fatal(err)
	}
	var calls replay.Recorder[library]
	inGo := 0
	adapter := calls.Adapter(sort.Keys(&bench.Implementation{Name: "c"}, func(keys []uint32) {
		inGo++
		calls.Call(calls.Library().sort, native.Slice(keys), native.Int(len(keys)))
	}))
	c, err := bench.NewCase("Sort", "c", sort.Suite.AxesOf(&adapter), map[string]string{"type": "u32", "n": "1000"})
	if err != nil {
		t.Fatal(err)
	}
	env := bench.NewEnv(c, 1, &bench.Arena{})
	env.Library = library{file.Symbol("sort")}
	env.Timed = true
	trial, err := adapter.Prepare(env, c)
	if err != nil || trial.Slots < 2 {
		t.Fatalf("%+v, %v", trial, err)
	}
	inGo = 0
	resetErr := env.Reset(trial)
	_, runErr := trial.Run(trial.Slots)
	errs := []error{resetErr, runErr, env.Verify(trial, trial.Slots), env.Close()}
	if inGo > 0 || slices.ContainsFunc(errs, func(err error) bool { return err != nil }) {
		t.Errorf("%d calls of the Go function; %v", inGo, errs)
	}
}
