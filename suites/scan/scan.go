// Package scan measures prefix scans: out[i] = in[0] ⊕ … ⊕ in[i].
//
// An exclusive scan stops before in[i] and starts with a given first element. A
// segmented one starts afresh at each element whose head flag is set.
package scan

import (
	"errors"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// Suite is the suite Scan.
var Suite = &bench.Suite{
	Name: "Scan",
	Doc:  "inclusive, exclusive and segmented prefix scans",
	Axes: []bench.Axis{
		bench.Choice("op", "the operator", array.Ops...),
		bench.Choice("type", "the type of an element, or of its parts for argmin and affine", array.Types...),
		bench.Count("n", "elements, over all ranks", 0),
		bench.Option("kind", "which elements a result covers", "inclusive", "exclusive", "segmented"),
		bench.Count("segment", "the mean length of a segment", 1).Or(usualSegment),
		array.Dist,
		bench.Option("place", "whether the output is apart from the input or overwrites it", "out", "in").AsNeutral(),
	},
	Cases: presets,
	Adapters: slices.Concat([]bench.Adapter{
		refAdapter,
		goAdapter,
		mpiAdapter,
	}, thrustAdapters),
	Validate:   validate,
	Work:       func(c bench.Case) bench.Work { return bench.Work{Amount: traffic(c), Unit: "B/s"} },
	Memory:     memory,
	Companions: array.Companions,
	Ceiling:    func(c bench.Case) string { return array.Ceiling(traffic(c)) },
}

const (
	usualSegment = "64"
	kinds        = "kind=inclusive,exclusive,segmented"
)

func validate(c bench.Case) error {
	if c.Get("kind") != "segmented" && c.Get("segment") != usualSegment {
		return errors.New("segment needs kind=segmented")
	}
	return array.Validate(c)
}

// traffic returns the bytes that a scan must read and write.
func traffic(c bench.Case) float64 {
	size := 2 * array.OperatorOf(c).Size
	if c.Get("kind") == "segmented" {
		size++
	}
	return float64(size) * float64(c.Int("n"))
}

func memory(c bench.Case) float64 {
	bytes := traffic(c)
	if c.Get("kind") == "segmented" {
		bytes += 4 * float64(c.Int("n")) // Thrust on a CPU widens the flags
	}
	return bytes / float64(max(c.Ranks(), 1))
}

var presets = bench.Cases{Timed: timed, Checked: checked}

func timed(p bench.Preset, impl *bench.Implementation, _ bench.Machine) []bench.Sweep {
	if impl.GPU {
		return bench.Pick(p,
			[]bench.Sweep{"op=sum/type=u32/n=32M"},
			[]bench.Sweep{
				"op=sum/type=u32/n=1M,128M", "op=sum/type=u32/n=32M/" + kinds, "op=sum/type=u32/n=32M/copies=on",
				"op=sum/type=f32/n=32M", "op=affine/type=u32/n=16M",
			},
			[]bench.Sweep{"op=sum/type=u32,f64/n=64K..256M", array.EveryOperator + "/n=32M/" + kinds})
	}
	return bench.Pick(p,
		[]bench.Sweep{"op=sum/type=u32/n=4K,1M"},
		[]bench.Sweep{
			"op=sum/type=u32/n=4K,1M,8M", "op=sum/type=u32/n=4K/kind=exclusive", "op=sum/type=u32/n=256K/kind=segmented",
			"op=sum/type=f32/n=4K", "op=affine/type=u32/n=512K",
		},
		[]bench.Sweep{"op=sum/type=u32,f64/n=256..32M", array.EveryOperator + "/n=4K,1M/" + kinds})
}
