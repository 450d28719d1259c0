package datatype

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"unsafe"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/reference"
)

// An example is a textbook use of a datatype, with the literal values that it is
// held to. The zero example is none.
type example struct {
	layout   string
	n        int
	measures *reference.Measures // for the method commit

	// An example that moves data has a sweep for MPI, and may have its own data
	// and a literal part of the result.
	message bench.Sweep
	fill    func(memory []byte)
	arrived func(d destination) error
}

func measured(layout string, n, size, lowerBound, extent, trueExtent int) example {
	// In every example the data starts at the lower bound.
	return example{layout: layout, n: n, measures: &reference.Measures{
		Size: size, LowerBound: lowerBound, Extent: extent, TrueLowerBound: lowerBound, TrueExtent: trueExtent,
	}}
}

func (e example) sent(message bench.Sweep, fill func([]byte), arrived func(destination) error) example {
	e.message, e.fill, e.arrived = message, fill, arrived
	return e
}

var examples = map[string]example{
	"padding":   measured("struct_1+1_0+4:i32:char", 1, 5, 0, 8, 5),
	"pairs":     measured("contiguous_2:struct_1+1_0+8:i32:f64", 1, 24, 0, 32, 32),
	"vector":    measured("vector_3_2_4:f64", 1, 48, 0, 80, 80),
	"resized":   measured("resized_0_16:vector_3_2_4:f64", 1, 48, 0, 16, 80),
	"backwards": measured("vector_3_1_-2:i32", 1, 12, -16, 20, 20),
	"particles": measured("particle", 25, 24, 0, 24, 24).sent("ranks=4", fillParticles, particleArrived),
	"records":   measured("record", 1000, 56, 0, 64, 63).sent("ranks=2", nil, nil),
	"packet":    measured("packet", 1, 28, 0, 32, 32).sent("mode=synchronous", nil, nil),
	"triangle":  measured("triangle", 100, 40400, 0, 80000, 80000).sent("ranks=2", nil, nil),
	"migration": example{layout: "migration", n: 7}.sent("mode=probed/receive=dense", nil, nil),
	"stayed":    example{layout: "migration", n: 0}.sent("mode=probed/receive=dense", nil, nil),
}

func exampleAxis() bench.Axis {
	return bench.Option("example", "a worked example, held to its literal values", append([]string{"none"}, slices.Sorted(maps.Keys(examples))...)...)
}

func exampleOf(c bench.Case) example { return examples[c.Get("example")] }

func exampleSweeps(impl *bench.Implementation) (sweeps []bench.Sweep) {
	for _, name := range slices.Sorted(maps.Keys(examples)) {
		e := examples[name]
		common := bench.Sweepf("example=%s/layout=%s/n=%d", name, e.layout, e.n)
		sweeps = append(sweeps, common+"/method=commit,pack,unpack/ranks=1")
		if e.message != "" && impl.Distributed() {
			sweeps = append(sweeps, common+"/method=send/"+e.message)
		}
	}
	return sweeps
}

// admits says why a case is not the example that it names.
func (e example) admits(c bench.Case) error {
	if e.layout != "" && (c.Get("layout") != e.layout || c.Get("n") != strconv.Itoa(e.n)) {
		return fmt.Errorf("example=%s has layout=%s and n=%d", c.Get("example"), e.layout, e.n)
	}
	if e.arrived != nil && c.Has("receive") && (c.Get("receive") != "same" || c.Int("missing") > 0) {
		return fmt.Errorf("example=%s is received whole, with its own type", c.Get("example"))
	}
	return nil
}

// verify judges a destination by the reference, and then by the literal values.
func (e example) verify(d destination) error {
	if err := d.verify(); err != nil || e.arrived == nil {
		return err
	}
	return e.arrived(d)
}

func fillParticles(memory []byte) {
	all := make([]particle, len(memory)/int(unsafe.Sizeof(particle{})))
	for i := range all {
		x := float32(i)
		all[i] = particle{[4]float32{x, -x, x, 0.25}, [2]int32{int32(i), int32(i % 2)}}
	}
	copy(memory, cast.Bytes(all))
}

func particleArrived(d destination) error {
	var got [4]particle
	copy(cast.Bytes(got[:]), d.memory)
	want := particle{[4]float32{3, -3, 3, 0.25}, [2]int32{3, 1}}
	if got[3] != want {
		return bench.Wrongf("worked example", "particle 3 = %v, want %v", got[3], want)
	}
	return nil
}
