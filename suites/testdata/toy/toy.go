// Package toy is the least that a suite can be, for a new one to start from. It
// measures the reversal of an array: out[i] = in[n-1-i].
package toy

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// Suite is what suites.All would list.
var Suite = &bench.Suite{
	Name: "Toy",
	Doc:  "reverses an array of 64-bit words",
	Axes: []bench.Axis{
		bench.Count("n", "elements", 0),
		bench.Option("dist", "the input", uniform, ascending),
	},
	Cases:    bench.Cases{Timed: timed, Checked: checked},
	Adapters: []bench.Adapter{refAdapter(), Adapter(impl.Go, reverseOnThreads)},
	Work:     func(c bench.Case) bench.Work { return bench.Bytes(float64(parse(c).bytes())) },
	Memory:   func(c bench.Case) float64 { return float64(parse(c).bytes()) },
}

// A dist is a value of the axis dist.
type dist string

const (
	uniform   dist = "uniform"
	ascending dist = "ascending"
)

// params is a case, parsed.
type params struct {
	n    int
	dist dist
}

func parse(c bench.Case) params { return params{n: c.Int("n"), dist: dist(c.Get("dist"))} }

// bytes returns the size of the input and the output together.
func (p params) bytes() int { return 2 * 8 * p.n }

// timed gives a curve that ends out of the machine's caches, and one size on each count of threads.
func timed(p bench.Preset, _ *bench.Implementation, m bench.Machine) []bench.Sweep {
	if p == bench.Quick {
		return []bench.Sweep{"n=1K"}
	}
	sizes := m.Curve(1024, 8, func(n int) int { return params{n: n}.bytes() })
	return []bench.Sweep{bench.Sweepf("n=%s", bench.List(sizes)), bench.Sweepf("n=64K/threads=%s", m.Threads(p))}
}

// checked gives the edges, and some random sizes.
func checked(p bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	sweeps := []bench.Sweep{"n=0,1,2,3,1000/dist=uniform,ascending/align=line,element,fence"}
	for range bench.Pick(p, 3, 30, 300) {
		sweeps = append(sweeps, bench.Sweepf("n=%d", r.IntN(100_000)))
	}
	return sweeps
}

// Adapter returns the adapter of a function that reverses in into out.
func Adapter(implementation *bench.Implementation, reverse func(threads int, out, in []uint64)) bench.Adapter {
	prepare := func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		p := parse(c)
		in := bench.Alloc[uint64](env, "in", p.n)
		out := bench.Alloc[uint64](env, "out", p.n)
		random := env.Stream("in")
		for i := range in {
			in[i] = random.At(i)
		}
		if p.dist == ascending {
			slices.Sort(in)
		}
		bench.Freeze(env, "in", in)
		return &bench.Trial{
			Kernel:  bench.Loop(func(int) { reverse(env.Threads, out, in) }),
			Outputs: []bench.Output{bench.Written(out)},
			Verify:  func(int) error { return verify(out, in) },
		}, nil
	}
	return bench.Adapter{Impl: implementation, Prepare: prepare}
}

func verify(out, in []uint64) error {
	for i, got := range out {
		if want := in[len(in)-1-i]; got != want {
			return bench.Wrongf("reversed order", "out[%d] = %d, want %d", i, got, want)
		}
	}
	return nil
}

// refAdapter is the plainest implementation. Presets time it only on small cases.
func refAdapter() bench.Adapter {
	adapter := Adapter(impl.Ref, func(_ int, out, in []uint64) {
		copy(out, in)
		slices.Reverse(out)
	})
	adapter.Slow = func(c bench.Case) bool { return parse(c).n > 1<<16 }
	return adapter
}

func reverseOnThreads(threads int, out, in []uint64) {
	n := len(in)
	var parts sync.WaitGroup
	for part := range threads {
		parts.Go(func() {
			for i := n * part / threads; i < n*(part+1)/threads; i++ {
				out[i] = in[n-1-i]
			}
		})
	}
	parts.Wait()
}
