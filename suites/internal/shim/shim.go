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
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var operators = []string{
	"sum_u32", "sum_f32", "sum_f64", "min_f64", "max_i32", "minpositive_f64", "complexproduct_c128", "argmin_f32", "argmin_f64", "affine_u32",
}

// usual lists the members of each family that are compiled together. The quick
// and standard presets keep to them, and any other is compiled alone, when a
// case needs it: all together would take minutes.
var usual = map[thrust.Family][]string{
	thrust.Sort:   array.Keys,
	thrust.Scan:   operators,
	thrust.Fold:   operators,
	thrust.Vector: {"u32", "f64"},
}

func member(family thrust.Family, c bench.Case) string {
	if family == thrust.Scan || family == thrust.Fold {
		return c.Get("op") + "_" + c.Get("type")
	}
	return c.Get("type")
}

func unit(family thrust.Family, c bench.Case) thrust.Unit {
	if slices.Contains(usual[family], member(family, c)) {
		return thrust.Unit{Family: family, Members: usual[family]}
	}
	return thrust.Unit{Family: family, Members: []string{member(family, c)}}
}

// A Suite says how a suite runs on the shim.
type Suite struct {
	Family thrust.Family
	Cases  bench.Cases
	// Supports is that of [bench.Adapter], for each back end. It may be nil.
	Supports func(*bench.Implementation, bench.Case) error
	Prepare  array.Prepare
}

// Adapters returns two adapters for each back end: that of the usual members,
// and that of the others, which only the full preset and the user's own
// selection reach.
func (s Suite) Adapters() (adapters []bench.Adapter) {
	for _, backend := range []*bench.Implementation{impl.ThrustOMP, impl.ThrustTBB, impl.Thrust, impl.CUB} {
		for _, together := range []bool{true, false} {
			a := bench.Adapter{Impl: backend, Prepare: device.Repeatable(s.Prepare), Supports: func(c bench.Case) error {
				if s.Supports != nil {
					if err := s.Supports(backend, c); err != nil {
						return err
					}
				}
				if slices.Contains(usual[s.Family], member(s.Family, c)) != together {
					return errors.New("it belongs to another part of the shim")
				}
				return nil
			}}
			if !together {
				a.Checked = s.checkedAlone
			}
			adapters = append(adapters, a)
		}
	}
	return adapters
}

// checkedAlone names one of the usual members in all but the full preset. So it
// gives no case, unless the user sets another operator or type.
func (s Suite) checkedAlone(p bench.Preset, backend *bench.Implementation, m bench.Machine, r *rand.Rand) []bench.Sweep {
	if p == bench.Full {
		return s.Cases.Checked(p, backend, m, r)
	}
	values := "type=" + usual[s.Family][0]
	if op, typ, ok := strings.Cut(usual[s.Family][0], "_"); ok {
		values = "op=" + op + "/type=" + typ
	}
	return array.Narrowed(s.Cases, values).Checked(p, backend, m, r)
}
