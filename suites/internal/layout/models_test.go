package layout

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/layout/tree"
)

// The figures are those that the proofs in docs/findings observe.
func TestModelsGiveWhatTheLibrariesDo(t *testing.T) {
	const empty = "resized_0_4:contiguous_0:char"
	for _, c := range []struct {
		model              bench.Assumption
		layout             string
		extent, trueExtent int
	}{
		{faults.ModelStepwisePadding, "struct_1+1+1_4+1+0:i32:char:char", 12, 8},
		{faults.ModelStepwisePadding, "contiguous_2:struct_1+1+1_4+1+0:i32:char:char", 24, 20},
		{faults.ModelForwardStride, "vector_2_2_-1:char", 4, 4},
		{faults.ModelIgnoredMarkers, "struct_1+1_0+8:resized_0_6:i32:char", 12, 9},
		{faults.ModelUnmarkedLists, "contiguous_3:" + empty, 0, 0},
		{faults.ModelUnmarkedLists, "vector_3_1_1:" + empty, 12, 0},
		{faults.ModelEmptyMembersCount, "resized_0_1:struct_1+1_0+100:char:vector_0_1_1:char", 1, 100},
		{faults.ModelEmptyBlocksAlign, "struct_0+1_0+0:f64:char", 8, 1},
	} {
		parsed, err := tree.Parse(c.layout)
		got := ModelledMeasures(parsed.Build(), bench.Assumptions{c.model})
		if err != nil || got.Extent != c.extent || got.TrueExtent != c.trueExtent {
			t.Errorf("%s under %s: %+v, %v", c.layout, c.model, got, err)
		}
	}
}

// offsetsOf returns a stand-in for the offset of each byte of a view's data, in order.
func offsetsOf(v View) (offsets []byte) {
	reference.Flatten(v.Whole(), func(e reference.Entry) {
		for i := range e.Bytes() {
			offsets = append(offsets, byte(e.Offset+i), byte((e.Offset+i)>>8))
		}
	})
	return offsets
}

// A detour must pose the same problem, and a model without its fault must be the standard.
func TestDetoursKeepTheTypeMap(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	taken := map[bench.Assumption]bool{}
	for range 500 {
		v := View{RandomTree(r).Build(), 2}
		for assumption := range detours {
			assumed := bench.Assumptions{assumption}
			given := detoured(v.Element, assumed)
			taken[assumption] = taken[assumption] || given != v.Element
			if !bytes.Equal(offsetsOf(v.Modelled(assumed)), offsetsOf(v)) {
				t.Fatalf("%s under %s has other bytes, as %s", v, assumption, given)
			}
			if err := VerifyMeasures(v.Element, ModelledMeasures(v.Element, assumed), reference.Measure(v.Element)); err != nil {
				t.Fatalf("under %s: %v", assumption, err)
			}
		}
	}
	for assumption, changed := range taken {
		if !changed {
			t.Errorf("%s changed no type", assumption)
		}
	}
}

func TestTouchingElements(t *testing.T) {
	v := View{datatype.Resized(0, 4, datatype.Char), 2}.Modelled(bench.Assumptions{faults.ModelTouchingElements})
	if _, span := v.Bounds(); span != 2 {
		t.Errorf("%s spans %d bytes", v, span)
	}
}
