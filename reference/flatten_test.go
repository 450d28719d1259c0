package reference_test

import (
	"testing"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/reference"
)

func TestMeasure(t *testing.T) {
	padded := datatype.Struct([]int{1, 1}, []int{0, 4}, []datatype.Type{datatype.Int32, datatype.Char})
	marked := datatype.Resized(-3, 9, datatype.Int32)
	for _, c := range []struct {
		typ  datatype.Type
		want reference.Measures
	}{
		{padded, reference.Measures{Size: 5, Extent: 8, TrueExtent: 5}},
		{datatype.Vector(3, 1, -2, datatype.Int32), reference.Measures{Size: 12, LowerBound: -16, Extent: 20, TrueLowerBound: -16, TrueExtent: 20}},
		{datatype.Contiguous(2, marked), reference.Measures{Size: 8, LowerBound: -3, Extent: 18, TrueExtent: 13}},
		{datatype.Struct([]int{1, 1}, []int{0, 40}, []datatype.Type{marked, padded}), reference.Measures{Size: 9, LowerBound: -3, Extent: 9, TrueExtent: 45}},
		{datatype.Indexed([]int{0, 1}, []int{-7, 2}, datatype.Float64), reference.Measures{Size: 8, LowerBound: 16, Extent: 8, TrueLowerBound: 16, TrueExtent: 8}},
		{datatype.Subarray([]int{3, 4}, []int{1, 2}, []int{1, 1}, datatype.RowMajor, datatype.Byte), reference.Measures{Size: 2, Extent: 12, TrueLowerBound: 5, TrueExtent: 2}},
	} {
		if got := reference.Measure(c.typ); got != c.want {
			t.Errorf("%s has %+v, want %+v", c.typ, got, c.want)
		}
	}
}

func TestPackAndShortUnpack(t *testing.T) {
	backwards := datatype.Vector(3, 2, -3, datatype.Char)
	memory := []byte("ab.cd.ef")
	packed := make([]byte, 6)
	reference.Pack(packed, memory, 6, backwards)
	reference.Unpack(memory, []byte("123"), 6, backwards)
	if string(packed) != "efcdab" || string(memory) != "ab.3d.12" {
		t.Errorf("packed %s, and unpacked to %s", packed, memory)
	}
}
