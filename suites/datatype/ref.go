package datatype

import (
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

var refAdapter = bench.Adapter{
	Impl:     impl.Ref,
	Supports: onlyLocal,
	Slow:     func(c bench.Case) bool { return parse(c).view().Size() > 1<<16 },
	Prepare:  committer(commitRef).prepare,
}

type refType struct {
	layout.View
	measured reference.Measures
	took     time.Duration
}

func commitRef(_ *bench.Env, v layout.View) (committed, error) {
	start := time.Now()
	measured := reference.Measure(v.Element)
	return refType{v, measured, time.Since(start)}, nil
}

func (t refType) cost() time.Duration { return t.took }

func (t refType) measures() (reference.Measures, error) { return t.measured, nil }

func (t refType) pack(packed, memory []byte) (bench.Kernel, error) {
	whole := t.Whole()
	origin, _ := t.Bounds()
	return bench.Loop(func(int) { reference.Pack(packed, memory, origin, whole) }), nil
}

func (t refType) unpack(memory, packed []byte) (bench.Kernel, error) {
	whole := t.Whole()
	origin, _ := t.Bounds()
	return bench.Loop(func(int) { reference.Unpack(memory, packed, origin, whole) }), nil
}

func (refType) free() error { return nil }
