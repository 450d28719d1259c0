package datatype

import (
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// misread returns the implementation that changes the arguments of constructors,
// at any depth, and then moves data by the reference within the right memory.
func misread(change func(s *datatype.Spec)) committer {
	var rebuild func(datatype.Type) datatype.Type
	rebuild = func(t datatype.Type) datatype.Type {
		if t.Kind() == datatype.KindBasic {
			return t
		}
		s := datatype.New(t.Spec()).Spec() // a copy
		for i, old := range s.Types {
			s.Types[i] = rebuild(old)
		}
		change(&s)
		if changed := datatype.New(s); changed.Err() == nil {
			return changed
		}
		return t
	}
	return func(_ *bench.Env, v view) (committed, error) {
		wrong := view{rebuild(v.element), v.count}
		right, mutated := v.whole(), wrong.whole()
		low := mutated.TrueLowerBound() - min(right.TrueLowerBound(), 0)
		if _, span := v.bounds(); mutated.Size() > right.Size() || low < 0 || low+mutated.TrueExtent() > span {
			return refType{view: v, measured: reference.Measure(wrong.element)}, nil
		}
		origin, _ := v.bounds()
		return tampered{
			committed: refType{view: v, measured: reference.Measure(wrong.element)},
			packs:     func(packed, memory []byte) { reference.Pack(packed, memory, origin, mutated) },
		}, nil
	}
}

// tampered is a committed type with more work after its own.
type tampered struct {
	committed
	packs, unpacks func(dst, src []byte)
}

func (t tampered) pack(packed, memory []byte) (bench.Kernel, error) {
	k, err := t.committed.pack(packed, memory)
	return followed(k, t.packs, packed, memory), err
}

func (t tampered) unpack(memory, packed []byte) (bench.Kernel, error) {
	k, err := t.committed.unpack(memory, packed)
	return followed(k, t.unpacks, memory, packed), err
}

func followed(k bench.Kernel, f func(dst, src []byte), dst, src []byte) bench.Kernel {
	return bench.Loop(func(int) {
		if _, err := k.Run(1); err == nil && f != nil {
			f(dst, src)
		}
	})
}

// tamper returns the Go packer with the extra work that f gives for a view.
func tamper(f func(v view) tampered) committer {
	return func(env *bench.Env, v view) (committed, error) {
		t := f(v)
		var err error
		t.committed, err = commitGo(env, v)
		return t, err
	}
}

func when(kind datatype.Kind, change func(s *datatype.Spec)) committer {
	return misread(func(s *datatype.Spec) {
		if s.Kind == kind {
			change(s)
		}
	})
}

func TestMutants(t *testing.T) {
	alive := 0
	for name, commit := range map[string]committer{
		"a stride of -1 is taken for the extent": when(datatype.KindVector, func(s *datatype.Spec) {
			if s.Stride*s.Types[0].Extent() == -1 {
				s.Stride = 1
			}
		}),
		"blocks are sorted by displacement": when(datatype.KindIndexedBlock, func(s *datatype.Spec) { slices.Sort(s.Displacements) }),
		"an empty block ends the list": when(datatype.KindHIndexed, func(s *datatype.Spec) {
			if i := slices.Index(s.Lengths, 0); i >= 0 {
				s.Lengths, s.Displacements = s.Lengths[:i], s.Displacements[:i]
			}
		}),
		"dup drops the markers": when(datatype.KindDup, func(s *datatype.Spec) {
			if s.Types[0].Kind() == datatype.KindResized {
				s.Types = s.Types[0].Spec().Types
			}
		}),
		"resized ignores a positive lower bound": when(datatype.KindResized, func(s *datatype.Spec) { s.LowerBound = min(s.LowerBound, 0) }),
		"a 4-D subarray is always row-major": when(datatype.KindSubarray, func(s *datatype.Spec) {
			if len(s.Sizes) == 4 {
				s.Order = datatype.RowMajor
			}
		}),
		"a cyclic distribution ignores its block": when(datatype.KindDarray, func(s *datatype.Spec) {
			if d := slices.Index(s.Distributions, datatype.Cyclic); d > 0 {
				s.Blocks[d] = datatype.DefaultBlock
			}
		}),
		"a vector of structs steps by their true extent": when(datatype.KindVector, func(s *datatype.Spec) {
			if old := s.Types[0]; old.Kind() == datatype.KindStruct {
				s.Kind, s.Stride = datatype.KindHVector, s.Stride*old.TrueExtent()
			}
		}),
		"a struct has at most 8 members": when(datatype.KindStruct, func(s *datatype.Spec) {
			n := min(len(s.Types), 8)
			s.Types, s.Lengths, s.Displacements = s.Types[:n], s.Lengths[:n], s.Displacements[:n]
		}),
		"counts have 16 bits": when(datatype.KindVector, func(s *datatype.Spec) { s.Count &= 0xffff }),
		"a block of 63 bytes is written as 64": tamper(func(v view) tampered {
			return tampered{unpacks: func(memory, _ []byte) {
				if s := v.element.Spec(); s.Kind == datatype.KindVector && s.Length*s.Types[0].Size() == 63 && len(memory) > 63 {
					memory[63] = memory[62]
				}
			}}
		}),
		"unpack clears padding": tamper(func(v view) tampered {
			return tampered{unpacks: func(memory, _ []byte) {
				if e := v.element; v.count > 1 && e.TrueLowerBound() == 0 && e.Extent() == e.TrueExtent()+1 {
					memory[e.TrueExtent()] = 0
				}
			}}
		}),
		"a byte is lost at the seam of 64 KiB": tamper(func(view) tampered {
			return tampered{packs: func(packed, _ []byte) {
				if len(packed) > 1<<16 {
					packed[1<<16] = poison
				}
			}}
		}),
		"pack changes its source": tamper(func(v view) tampered {
			return tampered{packs: func(_, memory []byte) {
				if v.count == 17 {
					memory[0] = ^memory[0]
				}
			}}
		}),
		"a reused type is wrong": tamper(func(view) tampered {
			calls := 0
			return tampered{packs: func(packed, _ []byte) {
				if calls++; calls == 3 && len(packed) > 0 {
					packed[len(packed)-1] ^= 1
				}
			}}
		}),
		"handles run out after 4096": func(env *bench.Env, v view) (committed, error) {
			alive++
			env.Defer(func() error { alive--; return nil })
			if alive > 4096 && v.size() == 2 {
				v = view{datatype.Uint16, 1}
			}
			return commitGo(env, v)
		},
	} {
		t.Run(name, func(t *testing.T) { benchtest.Subject{Suite: Suite, Adapter: localAdapter(impl.Go, commit)}.Caught(t) })
	}
}
