package bench

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// A Preset says how much to run.
type Preset string

// The presets, from the least to the most.
const (
	Quick    Preset = "quick"
	Standard Preset = "standard"
	Full     Preset = "full"
)

// Pick returns the one of three values that belongs to the preset.
func Pick[T any](p Preset, quick, standard, full T) T {
	switch p {
	case Quick:
		return quick
	case Full:
		return full
	default:
		return standard
	}
}

// OneOf returns a random one of the values, for the random cases of a preset.
func OneOf[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

// A Sweep names every combination of some values, as in
// "type=f32,f64/n=16,1K..1M": axes are separated by slashes and values by commas,
// and A..B doubles from A up to B. A sweep leaves out impl. It may leave out
// ranks, which is then 2.
//
// A preset drops the combinations that the suite or the adapter refuses, and
// ignores threads, ranks, nodes and copies on an implementation without them.
type Sweep string

// Sweepf formats a sweep.
func Sweepf(format string, args ...any) Sweep { return Sweep(fmt.Sprintf(format, args...)) }

// Cases lists what the presets run on an implementation.
type Cases struct {
	// Timed lists the cases of hpcbench run.
	Timed func(p Preset, impl *Implementation, m Machine) []Sweep
	// Checked lists the cases of hpcbench check. It draws all that is random from r.
	Checked func(p Preset, impl *Implementation, m Machine, r *rand.Rand) []Sweep
}

// Work is what one iteration does. The rate is Amount per second, in Unit. The zero
// value is that of a case with no rate.
type Work struct {
	Amount float64
	Unit   string // such as keys/s; [Bytes] and [Flops] give the two that others compute with
}

// GigaflopRate is the unit of [Flops].
const GigaflopRate = "GFLOP/s"

// Flops returns the work of some floating-point operations.
func Flops(n float64) Work { return Work{Amount: n / 1e9, Unit: GigaflopRate} }

// Bytes returns the work of reading and writing some bytes.
func Bytes(n float64) Work { return Work{Amount: n, Unit: "B/s"} }

// A Suite is one primitive: its axes, its presets and its implementations.
type Suite struct {
	Name string // as in a case's name: Gemm
	Doc  string
	Axes []Axis // main axes first
	Cases
	// Adapters are tried in order: a case goes to the first one of its
	// implementation that accepts it.
	Adapters []Adapter

	// Validate refuses values that make no sense together. It may be nil.
	Validate func(Case) error
	// Work gives the case's rate.
	Work func(Case) Work
	// Memory is the most bytes that one process needs for the case,
	// verification and the implementation's scratch space included.
	Memory func(Case) float64
	// Companions lists cases that must pass, untimed, before this one's time
	// counts: the same problem on inputs with an exact answer, say. It may be nil.
	Companions func(Case) []Case
	// Ceiling names the case whose rate bounds this one's, if it is
	// memory-bound, as a sweep with its suite: "Vector/op=copy/type=u32/n=1024".
	// It may be nil, and returns "" for a case without one.
	Ceiling func(Case) string
	// HasTrait reports whether a case has a property that no pattern on its name can tell.
	// It may be nil, unless the catalogue of faults names such a trait for the suite.
	HasTrait func(c Case, trait string) bool
}

// An Adapter runs a suite's cases on one implementation.
type Adapter struct {
	// Suite names the suite. Only an adapter given to cli.Main needs it.
	Suite string
	Impl  *Implementation
	// Axes are those that only this adapter has. Each needs a default.
	Axes []Axis
	// Cases replaces those lists of the suite for which it has a function.
	Cases
	// Supports says why the adapter cannot run a case. Nil accepts all.
	Supports func(Case) error
	// Slow marks the cases that take too long to time unless the user names
	// both the implementation and the size. It may be nil.
	Slow func(Case) bool
	// BetweenDevices marks the cases that cross from one GPU to another. It may be nil.
	BetweenDevices func(Case) bool
	// BusBytes, if set, gives a collective a second rate, the bus bandwidth of nccl-tests. It
	// returns the bytes that the best algorithm sends out of each rank.
	BusBytes func(Case) float64
	// Collective, if set, gives the adapter's cases the axis algorithm, and says which call
	// each makes. The implementation's library is then a [Forcer].
	Collective func(Case) Collective
	// Prepare allocates, fills and plans, all outside the timing.
	Prepare func(*Env, Case) (*Trial, error)
	// Reproduce writes the program that shows a failure. It runs in the coordinator and
	// must load no native code. It is nil if the implementation is no library of C.
	Reproduce func(Failure) (Program, error)
}

// AxesOf returns the axes of the suite's cases on an adapter, in the order of
// their names: the suite's, the adapter's, then those of the harness.
func (s *Suite) AxesOf(a *Adapter) []Axis {
	axes := slices.Concat(s.Axes, a.Axes)
	if a.Collective != nil {
		axes = append(axes, algorithmAxis)
	}
	axes = append(axes, alignAxis, repeatAxis)
	if a.Impl.Threaded {
		axes = append(axes, threadsAxis)
	}
	if a.Impl.Distributed() {
		axes = append(axes, ranksAxis, nodesAxis)
	}
	if a.Impl.GPU {
		axes = append(axes, copiesAxis)
	}
	if a.Impl.OnOneDevice() {
		axes = append(axes, deviceAxis)
	}
	return axes
}

// Accepts says why the suite or the adapter refuses a case, or returns nil.
func (s *Suite) Accepts(a *Adapter, c Case) error {
	if c.Nodes() > c.Ranks() {
		return fmt.Errorf("%d ranks cannot span %d nodes", c.Ranks(), c.Nodes())
	}
	if s.Validate != nil {
		if err := s.Validate(c); err != nil {
			return err
		}
	}
	if a.Supports != nil {
		return a.Supports(c)
	}
	return nil
}
