package datatype

import (
	"time"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

var goAdapter = bench.Adapter{Impl: impl.Go, Supports: onlyLocal, Prepare: committer(commitGo).prepare}

type goType struct {
	element datatype.Type
	packer  *algos.Packer
	threads algos.Threads
	took    time.Duration
}

func commitGo(env *bench.Env, v layout.View) (committed, error) {
	start := time.Now()
	packer, err := algos.NewPacker(v.Whole())
	if err != nil {
		return nil, err
	}
	return goType{v.Element, packer, algos.Threads(env.Threads), time.Since(start)}, nil
}

func (t goType) cost() time.Duration { return t.took }

func (t goType) measures() (reference.Measures, error) {
	e := t.element
	return reference.Measures{Size: e.Size(), LowerBound: e.LowerBound(), Extent: e.Extent(), TrueLowerBound: e.TrueLowerBound(), TrueExtent: e.TrueExtent()}, nil
}

func (t goType) pack(packed, memory []byte) (bench.Kernel, error) {
	return bench.Loop(func(int) { t.packer.Pack(t.threads, packed, memory) }), nil
}

func (t goType) unpack(memory, packed []byte) (bench.Kernel, error) {
	return bench.Loop(func(int) { t.packer.Unpack(t.threads, memory, packed) }), nil
}

func (goType) free() error { return nil }
