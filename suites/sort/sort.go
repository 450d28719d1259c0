// Package sort measures ascending sorts in place: of keys alone, and stable
// sorts of keys that each carry a 32-bit value.
package sort

import (
	"errors"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// Suite is the suite Sort.
var Suite = &bench.Suite{
	Name: "Sort",
	Doc:  "ascending sort of keys, or stable sort of pairs by key",
	Axes: []bench.Axis{
		bench.Choice("type", "the type of a key", array.Keys...),
		bench.Count("n", "keys, over all ranks", 0),
		bench.Option("dist", "the pattern of the keys", dists...),
		bench.Option("op", "keys alone, or each with a 32-bit value and stably", "keys", "pairs"),
		bench.Option("example", "a worked example", "none", "random32m"),
	},
	Cases: presets,
	Adapters: slices.Concat([]bench.Adapter{
		refAdapter,
		goAdapter,
		mpiAdapter,
	}, thrustAdapters),
	Validate: validate,
	Work:     func(c bench.Case) bench.Work { return bench.Work{Amount: float64(c.Int("n")), Unit: "keys/s"} },
	Memory:   memory,
}

// memory counts the keys, and twice as much for the sort itself, which pairs and
// Thrust on OpenMP take. A rank also has room for the keys that arrive.
func memory(c bench.Case) float64 {
	if c.Has("ranks") {
		return 4 * dataSize(c) / float64(c.Ranks())
	}
	return 3 * dataSize(c)
}

// random32m is Thrust's first example: 32·2²⁰ random integers.
const random32m = "type=i32/n=33554432/dist=uniform/op=keys"

func validate(c bench.Case) error {
	switch dist := c.Get("dist"); {
	case c.Get("example") != "none":
		return array.Pinned(c, random32m)
	case (dist == "zeros" || dist == "nan") && !array.Floating(c.Get("type")):
		return errors.New("dist=" + dist + " needs a floating-point type")
	case c.Get("op") == "pairs" && c.Int("n") > 1<<32:
		return errors.New("op=pairs takes at most 2^32 keys, as a value has 32 bits")
	}
	return nil
}

// dataSize returns the bytes of a case's keys and values.
func dataSize(c bench.Case) float64 {
	size := array.TypeSize(c.Get("type"))
	if c.Get("op") == "pairs" {
		size += 4
	}
	return float64(size) * float64(c.Int("n"))
}

// comparisonOnly refuses NaNs, for a sort that needs < to be a strict weak order.
func comparisonOnly(c bench.Case) error {
	if c.Get("dist") == "nan" {
		return errors.New("the order of NaNs is undefined here")
	}
	return nil
}

var presets = bench.Cases{Timed: timed, Checked: checked}

func timed(p bench.Preset, impl *bench.Implementation, _ bench.Machine) []bench.Sweep {
	if impl.GPU {
		return bench.Pick(p,
			[]bench.Sweep{"type=u32/n=32M"},
			[]bench.Sweep{"type=u32/n=1M,64M", "type=i32/n=32M/copies=off,on", "type=f32,u64/n=32M", "type=u32/n=32M/op=keys,pairs"},
			[]bench.Sweep{"type=u32,f32,u64,f64/n=64K..256M/op=keys,pairs", "type=i32/n=32M/dist=uniform,sorted,reversed,few,skewed/copies=off,on"})
	}
	return bench.Pick(p,
		[]bench.Sweep{"type=u32/n=1K,64K"},
		[]bench.Sweep{"type=u32/n=1K,64K,1M", "type=f64/n=64K", "type=u32/n=64K/op=pairs", "type=u32/n=64K/dist=sorted,few"},
		[]bench.Sweep{
			"type=u32,f32,u64,f64/n=16,256,4K,64K,1M,16M/op=keys,pairs", "type=i32/n=32M",
			"type=u32,f64/n=1M/dist=sorted,reversed,few,skewed",
		})
}
