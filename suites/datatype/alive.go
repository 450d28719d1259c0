package datatype

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

// otherTypes are the types that the axis alive adds to a case. Each is two bytes at
// a stride of its own, so that a library which mixes them up packs the wrong byte.
type otherTypes struct {
	firstStride    int
	packers        []bench.Kernel
	memory, packed []byte
}

// otherTypes commits those whose numbers are from lo up to hi.
func (commit committer) otherTypes(env *bench.Env, lo, hi int) (*otherTypes, error) {
	o := &otherTypes{firstStride: lo + 1}
	if lo == hi {
		return o, nil
	}
	o.memory = bench.Alloc[byte](env, "the other types' source", hi+1)
	o.packed = bench.Alloc[byte](env, "the other types' destination", 2)
	layout.Randomize(o.memory, env.Stream("other types"))
	for stride := o.firstStride; stride <= hi; stride++ {
		t, err := commit.keep(env, layout.View{Element: datatype.Vector(2, 1, stride, datatype.Uint8), Count: 1})
		if err != nil {
			return nil, err
		}
		packer, err := t.pack(o.packed, o.memory)
		if err != nil {
			return nil, err
		}
		o.packers = append(o.packers, packer)
	}
	return o, nil
}

// verify checks that each type still packs its own bytes.
func (o *otherTypes) verify() error {
	for i, packer := range o.packers {
		bench.Poison(o.packed)
		if _, err := packer.Run(1); err != nil {
			return err
		}
		stride := o.firstStride + i
		if o.packed[0] != o.memory[0] || o.packed[1] != o.memory[stride] {
			return bench.Wrongf("many types alive", "vector(2, 1, %d, u8) packs % x, want %02x %02x", stride, o.packed, o.memory[0], o.memory[stride])
		}
	}
	return nil
}
