// Package scan measures prefix scans: out[i] = in[0] ⊕ … ⊕ in[i].
//
// An exclusive scan stops before in[i] and starts with a given first element. A
// segmented one starts afresh at each element whose head flag is set.
package scan

import (
	"errors"
	"slices"
	"strconv"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// Suite is the suite Scan.
var Suite = &bench.Suite{
	Name: "Scan",
	Doc:  "inclusive, exclusive and segmented prefix scans",
	Axes: []bench.Axis{
		bench.Choice("op", "the operator", array.Ops...),
		element.Axis("the type of an element, or of its parts for argmin and affine", array.Types...),
		bench.Count("n", "elements, over all ranks", 0),
		bench.Option("kind", "which elements a result covers", inclusive, exclusive, segmented),
		bench.Count("segment", "the mean length of a segment", 1).Or(strconv.Itoa(defaultSegment)),
		array.Dist,
		bench.Option("place", "whether the output is apart from the input or overwrites it", outOfPlace, inPlace).AsNeutral(),
	},
	Cases:      presets,
	Adapters:   slices.Concat([]bench.Adapter{refAdapter, goAdapter, mpiAdapter}, thrustAdapters),
	Validate:   validate,
	Work:       func(c bench.Case) bench.Work { return bench.Bytes(parse(c).traffic()) },
	Memory:     memory,
	Companions: func(c bench.Case) []bench.Case { return parse(c).Companions(c) },
	Ceiling:    func(c bench.Case) string { return array.Ceiling(parse(c).traffic()) },
}

// A kind is a value of the axis kind.
type kind string

const (
	inclusive kind = "inclusive"
	exclusive kind = "exclusive"
	segmented kind = "segmented"
)

// A place is a value of the axis place.
type place string

const (
	outOfPlace place = "out"
	inPlace    place = "in"
)

const defaultSegment = 64

// params is a parsed case.
type params struct {
	array.Params
	kind    kind
	segment int // the mean length of a segment
	place   place
}

func parse(c bench.Case) params {
	return params{Params: array.Parse(c), kind: kind(c.Get("kind")), segment: c.Int("segment"), place: place(c.Get("place"))}
}

func validate(c bench.Case) error {
	p := parse(c)
	if p.kind != segmented && p.segment != defaultSegment {
		return errors.New("segment needs kind=segmented")
	}
	return p.Validate()
}

// traffic returns the bytes that the scan must read and write.
func (p params) traffic() float64 {
	size := 2 * p.Op.Size
	if p.kind == segmented {
		size++ // for the head flag
	}
	return float64(size) * float64(p.N)
}

func memory(c bench.Case) float64 {
	p := parse(c)
	bytes := p.traffic()
	if p.kind == segmented {
		bytes += 4 * float64(p.N) // Thrust on a CPU widens the flags to 32 bits.
	}
	return bytes / float64(max(c.Ranks(), 1))
}
