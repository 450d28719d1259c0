// Package shim runs a suite's cases on the four back ends of the Thrust shim.
package shim

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/algos/thrust"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/device"
	"github.com/hpcbench/hpcbench/suites/internal/element"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	"github.com/hpcbench/hpcbench/suites/internal/openmp"
)

var usualOperators = []string{
	"sum_u32", "sum_f32", "sum_f64", "min_f64", "max_i32", "minpositive_f64", "complexproduct_c128", "argmin_f32", "argmin_f64", "affine_u32",
}

// usualInstantiations lists the instantiations of each family that are compiled together. The quick
// and standard presets keep to them. Any other instantiation is compiled alone, when a case
// needs it, because all instantiations together would take minutes.
var usualInstantiations = map[thrust.Family][]string{
	thrust.Sort:   element.Names(array.KeyTypes...),
	thrust.Scan:   usualOperators,
	thrust.Fold:   usualOperators,
	thrust.Vector: {"u32", "f64"},
}

// params is what the shim needs to know of a case.
type params struct {
	family        thrust.Family
	instantiation string // a type such as u32, or an operator on one, such as sum_u32
	n             int
}

func parse(family thrust.Family, c bench.Case) params {
	p := params{family: family, instantiation: c.Get("type"), n: c.Int("n")}
	if family == thrust.Scan || family == thrust.Fold {
		p.instantiation = c.Get("op") + "_" + p.instantiation
	}
	return p
}

func (p params) isUsual() bool {
	return slices.Contains(usualInstantiations[p.family], p.instantiation)
}

// unit returns what must be compiled for the case.
func (p params) unit() thrust.Unit {
	if p.isUsual() {
		return thrust.Unit{Family: p.family, Instantiations: usualInstantiations[p.family]}
	}
	return thrust.Unit{Family: p.family, Instantiations: []string{p.instantiation}}
}

// A Suite says how a suite runs on the shim.
type Suite struct {
	Family thrust.Family
	Cases  bench.Cases
	// Supports is that of [bench.Adapter], for each back end. It may be nil.
	Supports func(*bench.Implementation, bench.Case) error
	Prepare  array.Prepare
	// Reproduce writes the program of a failure on a back end.
	Reproduce func(Source) (bench.Program, error)
	// Threaded names a few cases whose work is shared among threads. They are checked
	// again with an OpenMP runtime that grants fewer threads than Thrust asks for.
	Threaded bench.Sweep
}

// Adapters returns two adapters for each back end. The first takes the usual instantiations.
// The second takes the others, which only the full preset and the user's own selection reach.
func (s Suite) Adapters() []bench.Adapter {
	var adapters []bench.Adapter
	for _, backend := range []*bench.Implementation{impl.ThrustOMP, impl.ThrustTBB, impl.Thrust, impl.CUB} {
		others := s.adapter(backend, false)
		others.Checked = s.checkedOnOthers
		adapters = append(adapters, s.adapter(backend, true), others)
	}
	return adapters
}

// adapter returns the adapter that takes either the usual instantiations or the others.
func (s Suite) adapter(backend *bench.Implementation, usual bool) bench.Adapter {
	supports := func(c bench.Case) error {
		if s.Supports != nil {
			if err := s.Supports(backend, c); err != nil {
				return err
			}
		}
		if parse(s.Family, c).isUsual() != usual {
			return errors.New("it belongs to another part of the shim")
		}
		return nil
	}
	a := bench.Adapter{Impl: backend, Supports: supports, Prepare: device.Repeatable(s.Prepare)}
	a.Reproduce = func(f bench.Failure) (bench.Program, error) { return s.Reproduce(newSource(f, backend)) }
	if backend == impl.ThrustOMP {
		a.Axes = []bench.Axis{openmp.Axis}
		a.Checked = s.checkedOnOpenMP
	}
	return a
}

func (s Suite) checkedOnOpenMP(p bench.Preset, backend *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	return append(s.Cases.Checked(p, backend, m, r), s.Threaded+"/threads=3/granted=one")
}

// checkedOnOthers is the preset of the second adapter. Except in the full preset,
// its sweeps all name a usual instantiation, which that adapter refuses. So they give no
// case, unless the user sets another operator or type.
func (s Suite) checkedOnOthers(p bench.Preset, backend *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := s.Cases.Checked(p, backend, m, r)
	if p == bench.Full {
		return sweeps
	}
	instantiation := usualInstantiations[s.Family][0]
	if op, typ, isOperator := strings.Cut(instantiation, "_"); isOperator {
		return array.With(sweeps, "op="+op+"/type="+typ)
	}
	return array.With(sweeps, "type="+instantiation)
}
