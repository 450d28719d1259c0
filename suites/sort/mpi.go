package sort

import (
	"errors"
	"math"
	"math/rand/v2"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi/samplesort"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var mpiAdapter = bench.Adapter{
	Impl:  impl.MPI,
	Cases: bench.Cases{Timed: timedOnMPI, Checked: checkedOnMPI},
	Supports: func(c bench.Case) error {
		if samplesort.Room(c.Int("n"), c.Ranks()) > math.MaxInt32 {
			return errors.New("MPI counts a rank's keys in a C int, so the limit is 2^31-1; use more ranks")
		}
		return nil
	},
	Prepare: array.PerKey(onMPI[int32], onMPI[uint32], onMPI[int64], onMPI[uint64], onMPI[float32], onMPI[float64]),
}

func onMPI[K array.Key](env *bench.Env, c bench.Case) (*bench.Trial, error) {
	p, pairs := newProblem[K](env, c), c.Get("op") == "pairs"
	room := samplesort.Room(c.Int("n"), env.Group.Size())
	spaces, results := make([]list[K], len(p.work)), make([]list[K], len(p.work))
	for slot := range spaces {
		if spaces[slot].keys = bench.Alloc[K](env, "the sorted keys", room); pairs {
			spaces[slot].values = bench.Alloc[uint32](env, "the sorted values", room)
		}
	}
	sorter := samplesort.New[K, uint32](impl.World(env), algos.Threads(env.Threads))
	t := p.trial(impl.Together(env, impl.Live(func(i int) (err error) {
		from, space, to := p.work[i], spaces[i], &results[i]
		if pairs {
			to.keys, to.values, err = sorter.SortPairs(space.keys, space.values, from.keys, from.values)
		} else {
			to.keys, err = sorter.Sort(space.keys, from.keys)
		}
		return err
	})))
	t.Outputs = nil
	for slot, space := range spaces {
		t.Outputs = append(t.Outputs, writtenPart(space.keys, &results[slot].keys), writtenPart(space.values, &results[slot].values))
	}
	restore := t.Reset
	t.Reset = func() {
		restore()
		copy(results, spaces)
	}
	t.Verify = func(n int) error {
		return array.VerifySlots(n, func(slot int) error {
			err := p.verify(slot, results[slot])
			if held := len(results[slot].keys); err == nil && held > room {
				return bench.Wrongf("balance", "this rank has %d of the %d keys, want at most %d", held, c.Int("n"), room)
			}
			return err
		})
	}
	return t, nil
}

// writtenPart returns the output of a call that says which part of its space it
// has filled. Before the call, the part must be the whole space.
func writtenPart[T any](space []T, part *[]T) bench.Output {
	output := bench.Written(space)
	output.Runs = func(yield func([]byte) bool) { yield(cast.Bytes(*part)) }
	return output
}

func timedOnMPI(p bench.Preset, _ *bench.Implementation, _ bench.Machine) []bench.Sweep {
	return bench.Pick(p,
		[]bench.Sweep{"type=u32/n=64K"},
		[]bench.Sweep{"type=u32/n=64K,1M"},
		[]bench.Sweep{"type=u32,f64/n=64K,1M,16M/op=keys,pairs/ranks=1,2", "type=u32/n=1M/dist=sorted,few,equal"})
}

// checkedOnMPI is about splitting and exchanging: the local sorts are those of impl=go.
func checkedOnMPI(p bench.Preset, _ *bench.Implementation, _ bench.Machine, r *rand.Rand) []bench.Sweep {
	types, patterns := "type="+array.List(array.Keys), "dist="+array.List(dists)
	const both = "op=keys,pairs"
	sweeps := []bench.Sweep{
		bench.Sweepf("%s/%s/%s/n=%s", bench.Pick(p, "type=f32", types, types), both, patterns, bench.Pick(p, "301", "301", "7,301,70001")),
		bench.Sweepf("type=i32/%s/n=%s,127,128,129,70001/repeat=2", both, array.Every(0, 9)),
		bench.Sweepf("type=f64/%s/dist=uniform,equal,zeros/n=2,1001/ranks=%s", both, array.OtherRanks(p)),
	}
	if p != bench.Quick {
		sweeps = append(sweeps, "example=random32m/"+random32m)
	}
	return append(sweeps, array.Random(r, bench.Pick(p, 5, 40, 2000), bench.Pick(p, 1<<10, 1<<16, 1<<22), types, both, patterns)...)
}
