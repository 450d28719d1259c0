package datatype

import (
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

// rebuild returns a type in which the arguments of every constructor are changed.
func rebuild(t datatype.Type, change func(s *datatype.Spec)) datatype.Type {
	if t.Kind() == datatype.KindBasic {
		return t
	}
	s := datatype.New(t.Spec()).Spec() // New copies the lists.
	for i, old := range s.Types {
		s.Types[i] = rebuild(old, change)
	}
	change(&s)
	if changed := datatype.New(s); changed.Err() == nil {
		return changed
	}
	return t
}

// misread returns the implementation that measures a changed type, and packs it too
// if it stays within the memory of the right one.
func misread(change func(s *datatype.Spec)) committer {
	return func(_ *bench.Env, v layout.View) (committed, error) {
		wrong := layout.View{Element: rebuild(v.Element, change), Count: v.Count}
		mismeasured := refType{View: v, measured: reference.Measure(wrong.Element)}
		origin, span := v.Bounds()
		whole := wrong.Whole()
		low := origin + whole.TrueLowerBound()
		if wrong.Size() > v.Size() || low < 0 || low+whole.TrueExtent() > span {
			return mismeasured, nil
		}
		return tampered{
			committed: mismeasured,
			packs:     func(packed, memory []byte) { reference.Pack(packed, memory, origin, whole) },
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
func tamper(f func(v layout.View) tampered) committer {
	return func(env *bench.Env, v layout.View) (committed, error) {
		t := f(v)
		var err error
		t.committed, err = commitGo(env, v)
		return t, err
	}
}

// when is misread for one constructor.
func when(kind datatype.Kind, change func(s *datatype.Spec)) committer {
	return misread(func(s *datatype.Spec) {
		if s.Kind == kind {
			change(s)
		}
	})
}

func TestMutants(t *testing.T) {
	benchtest.Slow(t)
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
				s.Lengths = s.Lengths[:i]
				s.Displacements = s.Displacements[:i]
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
				s.Kind = datatype.KindHVector
				s.Stride *= old.TrueExtent()
			}
		}),
		"a struct has at most 8 members": when(datatype.KindStruct, func(s *datatype.Spec) {
			n := min(len(s.Types), 8)
			s.Types = s.Types[:n]
			s.Lengths = s.Lengths[:n]
			s.Displacements = s.Displacements[:n]
		}),
		"counts have 16 bits": when(datatype.KindVector, func(s *datatype.Spec) { s.Count &= 0xffff }),
		"a block of 63 bytes is written as 64": tamper(func(v layout.View) tampered {
			return tampered{unpacks: func(memory, _ []byte) {
				if s := v.Element.Spec(); s.Kind == datatype.KindVector && s.Length*s.Types[0].Size() == 63 && len(memory) > 63 {
					memory[63] = memory[62]
				}
			}}
		}),
		"unpack clears padding": tamper(func(v layout.View) tampered {
			return tampered{unpacks: func(memory, _ []byte) {
				if e := v.Element; v.Count > 1 && e.TrueLowerBound() == 0 && e.Extent() == e.TrueExtent()+1 {
					memory[e.TrueExtent()] = 0
				}
			}}
		}),
		"a byte is lost at the seam of 64 KiB": tamper(func(layout.View) tampered {
			return tampered{packs: func(packed, _ []byte) {
				if len(packed) > 1<<16 {
					packed[1<<16] = 0xff
				}
			}}
		}),
		"pack changes its source": tamper(func(v layout.View) tampered {
			return tampered{packs: func(_, memory []byte) {
				if v.Count == 17 {
					memory[0] = ^memory[0]
				}
			}}
		}),
		"a reused type is wrong": tamper(func(layout.View) tampered {
			calls := 0
			return tampered{packs: func(packed, _ []byte) {
				calls++
				if calls == 3 && len(packed) > 0 {
					packed[len(packed)-1] ^= 1
				}
			}}
		}),
		"handles run out after 4096": func(env *bench.Env, v layout.View) (committed, error) {
			alive++
			env.Defer(func() error {
				alive--
				return nil
			})
			if alive > 4096 && v.Size() == 2 {
				v = layout.View{Element: datatype.Uint16, Count: 1}
			}
			return commitGo(env, v)
		},
	} {
		t.Run(name, func(t *testing.T) {
			mutant := goAdapter
			mutant.Prepare = commit.prepare
			benchtest.Subject{Suite: Suite, Adapter: mutant}.Caught(t)
		})
	}
}
