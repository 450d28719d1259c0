package datatype

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

// An example is a textbook use of a datatype, with the literal values that it is
// checked against. The example none has no layout.
type example struct {
	name     string
	layout   string
	n        int
	measures *reference.Measures // for the method commit

	// message, if set, completes the sweep in which MPI sends the example.
	message bench.Sweep
	// fill, if set, writes the example's own data, and arrived judges a part of the result.
	fill    func(memory []byte)
	arrived func(memory []byte) error
}

// measures returns those of a type whose data starts at its lower bound.
func measures(size, lowerBound, extent, trueExtent int) *reference.Measures {
	return &reference.Measures{Size: size, LowerBound: lowerBound, Extent: extent, TrueLowerBound: lowerBound, TrueExtent: trueExtent}
}

var examples = map[string]example{
	"padding":   {layout: "struct_1+1_0+4:i32:char", n: 1, measures: measures(5, 0, 8, 5)},
	"pairs":     {layout: "contiguous_2:struct_1+1_0+8:i32:f64", n: 1, measures: measures(24, 0, 32, 32)},
	"vector":    {layout: "vector_3_2_4:f64", n: 1, measures: measures(48, 0, 80, 80)},
	"resized":   {layout: "resized_0_16:vector_3_2_4:f64", n: 1, measures: measures(48, 0, 16, 80)},
	"backwards": {layout: "vector_3_1_-2:i32", n: 1, measures: measures(12, -16, 20, 20)},
	"particles": {layout: "particle", n: 25, measures: measures(24, 0, 24, 24), message: "ranks=4", fill: fillParticles, arrived: particleArrived},
	"records":   {layout: "record", n: 1000, measures: measures(56, 0, 64, 63), message: "ranks=2"},
	"packet":    {layout: "packet", n: 1, measures: measures(28, 0, 32, 32), message: "mode=synchronous"},
	"triangle":  {layout: "triangle", n: 100, measures: measures(40400, 0, 80000, 80000), message: "ranks=2"},
	"migration": {layout: "migration", n: 7, message: "mode=probed/receive=dense"},
	"stayed":    {layout: "migration", n: 0, message: "mode=probed/receive=dense"},
}

func exampleNames() []string { return slices.Sorted(maps.Keys(examples)) }

func exampleAxis() bench.Axis {
	return bench.Option("example", "a worked example, held to its literal values", append([]string{"none"}, exampleNames()...)...)
}

func exampleNamed(name string) example {
	e := examples[name]
	e.name = name
	return e
}

func exampleSweeps(onMPI bool) (sweeps []bench.Sweep) {
	for _, name := range exampleNames() {
		e := examples[name]
		problem := bench.Sweepf("example=%s/layout=%s/n=%d", name, e.layout, e.n)
		sweeps = append(sweeps, problem+commitPackUnpack)
		if e.message != "" && onMPI {
			sweeps = append(sweeps, problem+"/method=send/"+e.message)
		}
	}
	return sweeps
}

// admits says why a case is not the example that it names.
func (e example) admits(p params) error {
	if e.layout != "" && (p.layout != e.layout || p.n != e.n) {
		return fmt.Errorf("example=%s has layout=%s and n=%d", e.name, e.layout, e.n)
	}
	if e.arrived != nil && (p.receive != layout.Same || p.missing > 0) {
		return fmt.Errorf("example=%s is received whole, with its own type", e.name)
	}
	return nil
}

// verify judges a destination by the reference, and then by the literal values.
func (e example) verify(d layout.Destination) error {
	if err := d.Verify(); err != nil || e.arrived == nil {
		return err
	}
	return e.arrived(d.Memory)
}

func fillParticles(memory []byte) {
	// The memory may be misaligned, so the particles are made elsewhere.
	all := make([]layout.Particle, len(memory)/cast.Size[layout.Particle]())
	for i := range all {
		x := float32(i)
		all[i] = layout.Particle{Position: [4]float32{x, -x, x, 0.25}, Labels: [2]int32{int32(i), int32(i % 2)}}
	}
	copy(memory, cast.Bytes(all))
}

func particleArrived(memory []byte) error {
	var got [4]layout.Particle
	copy(cast.Bytes(got[:]), memory)
	want := layout.Particle{Position: [4]float32{3, -3, 3, 0.25}, Labels: [2]int32{3, 1}}
	if got[3] != want {
		return bench.Wrongf("worked example", "particle 3 = %v, want %v", got[3], want)
	}
	return nil
}
