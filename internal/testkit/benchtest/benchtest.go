// Package benchtest runs a suite's cases inside a test's own process, as a
// worker would, and builds the C libraries and programs that tests need.
package benchtest

import (
	"errors"
	"fmt"
	"runtime"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

// A Subject is one adapter of a suite, on a library that needs no launcher.
type Subject struct {
	Suite   *bench.Suite
	Adapter bench.Adapter
	Config  bench.Config
}

// Of returns the subject of the suite's first adapter for an implementation.
func Of(suite *bench.Suite, impl string) Subject {
	for _, adapter := range suite.Adapters {
		if adapter.Impl.Name == impl {
			return Subject{Suite: suite, Adapter: adapter}
		}
	}
	panic(suite.Name + " has no adapter for " + impl)
}

func (s *Subject) binding() *sweep.Binding {
	return sweep.Bind(s.Suite, &s.Adapter, &sweep.Target{Label: s.Adapter.Impl.Name, Impl: s.Adapter.Impl, Config: s.Config})
}

// Checked returns the sweeps that hpcbench check runs with its default seed.
func (s Subject) Checked(preset bench.Preset) []bench.Sweep {
	return s.binding().Sweeps(preset, Small, true, 1)
}

// Timed returns the sweeps that hpcbench run times.
func (s Subject) Timed(preset bench.Preset) []bench.Sweep {
	return s.binding().Sweeps(preset, Small, false, 1)
}

// Passes fails the test unless every case of the sweeps is right.
func (s Subject) Passes(t testing.TB, sweeps ...bench.Sweep) {
	t.Helper()
	if err := s.Fault(t, sweeps...); err != nil {
		t.Fatal(err)
	}
}

// Caught fails the test unless the default preset of hpcbench check finds a
// wrong result. It is for implementations that are wrong on purpose.
func (s Subject) Caught(t testing.TB) {
	t.Helper()
	err := s.Fault(t, s.Checked(bench.Standard)...)
	if _, wrong := errors.AsType[*bench.Wrong](err); !wrong {
		t.Fatalf("the default preset found no wrong result: %v", err)
	}
	t.Log(err)
}

// Fault runs the cases of the sweeps up to the first that fails, and returns
// its name and error. Sweeps that hold no case fail the test.
func (s Subject) Fault(t testing.TB, sweeps ...bench.Sweep) error {
	t.Helper()
	items, err := s.binding().Expand(sweeps)
	if err != nil {
		t.Fatal(err)
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	config := s.Config
	if impl := s.Adapter.Impl; impl.OnOneDevice() {
		config.GPU, err = impl.OpenDevice(config.Device, 0)
		mustOpen(t, err)
		defer mustClose(t, config.GPU.Close)
	}
	var library bench.Library
	if open := s.Adapter.Impl.Open; open != nil {
		library, err = open(config)
		mustOpen(t, err)
		defer mustClose(t, library.Close)
	}
	var arena bench.Arena
	defer mustClose(t, arena.Release)
	for _, item := range items {
		env := bench.NewEnv(item.Case, 1, &arena)
		env.Library = library
		env.Device = config.GPU
		if err := s.check(env, item.Case); err != nil {
			return fmt.Errorf("%s: %w", item.Name(), err)
		}
	}
	return nil
}

// check verifies a case, with as many poisons as that takes.
func (s Subject) check(env *bench.Env, c bench.Case) error {
	for {
		trial, err := s.Adapter.Prepare(env, c)
		if err == nil {
			err = env.Check(trial)
		}
		if err := errors.Join(err, env.Close()); err != nil {
			return err
		}
		again, err := env.Repoison()
		if !again {
			return err
		}
	}
}

// mustOpen ends the test for the error of a library or a device that did not open.
func mustOpen(t testing.TB, err error) {
	t.Helper()
	if missing, ok := errors.AsType[*bench.Missing](err); ok {
		Missing(t, missing.Error())
	}
	if err != nil {
		t.Fatal(err)
	}
}

func mustClose(t testing.TB, f func() error) {
	if err := f(); err != nil {
		t.Error(err)
	}
}
