package datatype

import (
	"errors"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

// A Copy moves the data of one type: from memory to consecutive bytes if it
// packs, and the other way, writing to no gap, if it unpacks.
type Copy = func(dst, src []byte)

// Packer returns the adapter, for cli.Main, of the methods pack and unpack.
// The time of commit is reported apart. The type's offset 0 is at index origin of its memory.
func Packer(on *bench.Implementation, commit func(t datatype.Type, origin int) (pack, unpack Copy)) bench.Adapter {
	return bench.Adapter{
		Suite:    Suite.Name,
		Impl:     on,
		Supports: func(c bench.Case) error { return array.Only(c, "method", bench.Names(methodPack, methodUnpack)...) },
		Prepare: committer(func(_ *bench.Env, v layout.View) (committed, error) {
			whole := v.Whole()
			origin, _ := v.Bounds()
			start := time.Now()
			pack, unpack := commit(whole, origin)
			return customType{pack, unpack, time.Since(start)}, nil
		}).prepare,
	}
}

type customType struct {
	packs, unpacks Copy
	took           time.Duration
}

func (t customType) cost() time.Duration { return t.took }

// measures serves only the method commit, which [Packer] refuses.
func (customType) measures() (reference.Measures, error) {
	return reference.Measures{}, errors.ErrUnsupported
}

func (t customType) pack(packed, memory []byte) (bench.Kernel, error) {
	return bench.Loop(func(int) { t.packs(packed, memory) }), nil
}

func (t customType) unpack(memory, packed []byte) (bench.Kernel, error) {
	return bench.Loop(func(int) { t.unpacks(memory, packed) }), nil
}

func (customType) free() error { return nil }
