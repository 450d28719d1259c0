package datatype_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/reference"
)

func measures(t datatype.Type) reference.Measures {
	return reference.Measures{Size: t.Size(), LowerBound: t.LowerBound(), Extent: t.Extent(), TrueLowerBound: t.TrueLowerBound(), TrueExtent: t.TrueExtent()}
}

// offsets lists the type map by the reference.
func offsets(t datatype.Type) (list []int) {
	reference.Flatten(t, func(e reference.Entry) {
		for i := range e.Count {
			list = append(list, e.Offset+i*e.Type.Size())
		}
	})
	return list
}

// grouped lists the type map by Groups.
func grouped(t datatype.Type, at int) (list []int) {
	if t.Kind() == datatype.KindBasic {
		return []int{at}
	}
	for g := range t.Groups() {
		for block := range g.Count {
			for i := range g.Length {
				list = append(list, grouped(g.Type, at+g.Offset+block*g.Stride+i*g.Type.Extent())...)
			}
		}
	}
	return list
}

// anyType draws arguments with no regard for overlap, alignment or emptiness.
func anyType(t *rapid.T, depth int) datatype.Type {
	if depth == 0 {
		return rapid.SampledFrom(datatype.Basics()).Draw(t, "basic")
	}
	number := func(lo, hi int) int { return rapid.IntRange(lo, hi).Draw(t, "number") }
	s := datatype.Spec{
		Kind: datatype.Kind(number(int(datatype.KindContiguous), int(datatype.KindDup))), Types: []datatype.Type{anyType(t, depth-1)},
		Count: number(0, 3), Length: number(0, 3), Stride: number(-9, 9), LowerBound: number(-9, 9), Extent: number(-9, 30), Order: datatype.Order(number(0, 1)),
	}
	for range number(0, 3) {
		s.Lengths = append(s.Lengths, number(0, 3))
		s.Displacements = append(s.Displacements, number(-20, 20))
	}
	if s.Kind == datatype.KindStruct {
		for len(s.Types) < len(s.Lengths) {
			s.Types = append(s.Types, anyType(t, number(0, depth-1)))
		}
		s.Types = s.Types[:len(s.Lengths)]
	}
	for range number(1, 2) {
		size := number(1, 5)
		processes := number(1, 3)
		distribution := datatype.Distribution(number(0, 2))
		part := number(1, size)
		block := number(0, 3)
		if distribution == datatype.None {
			processes = 1
		} else if distribution == datatype.Block && block*processes < size {
			block = datatype.DefaultBlock
		}
		s.Sizes = append(s.Sizes, size)
		s.Subsizes = append(s.Subsizes, part)
		s.Starts = append(s.Starts, number(0, size-part))
		s.Distributions = append(s.Distributions, distribution)
		s.Blocks = append(s.Blocks, block)
		s.Grid = append(s.Grid, processes)
	}
	s.Rank = number(0, s.Processes()-1)
	return datatype.New(s)
}

func TestAgainstReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			typ := anyType(t, rapid.IntRange(1, 3).Draw(t, "depth"))
			if got, want := measures(typ), reference.Measure(typ); typ.Err() != nil || got != want {
				t.Fatalf("%s has %+v, want %+v", typ, got, want)
			}
			if got, want := grouped(typ, 0), offsets(typ); !slices.Equal(got, want) || typ.Elements() != len(want) {
				t.Fatalf("%s has %d entries at %v, want %v", typ, typ.Elements(), got, want)
			}
		}
	})
}

// The type maps of the examples in section 5.1 of MPI 4.1, and two distributions worked by hand.
func TestTypeMaps(t *testing.T) {
	pair := datatype.Struct([]int{1, 1}, []int{0, 8}, []datatype.Type{datatype.Float64, datatype.Char})
	cyclic := []datatype.Distribution{datatype.Cyclic}
	block := []datatype.Distribution{datatype.Block, datatype.Block}
	for _, c := range []struct {
		typ  datatype.Type
		want []int
	}{
		{datatype.Contiguous(3, pair), []int{0, 8, 16, 24, 32, 40}},
		{datatype.Vector(2, 3, 4, pair), []int{0, 8, 16, 24, 32, 40, 64, 72, 80, 88, 96, 104}},
		{datatype.Vector(3, 1, -2, pair), []int{0, 8, -32, -24, -64, -56}},
		{datatype.Indexed([]int{3, 1}, []int{4, 0}, pair), []int{64, 72, 80, 88, 96, 104, 0, 8}},
		{datatype.Struct([]int{2, 1, 3}, []int{0, 16, 26}, []datatype.Type{datatype.Float32, pair, datatype.Char}), []int{0, 4, 16, 24, 26, 27, 28}},
		{datatype.Contiguous(2, datatype.Resized(-3, 9, datatype.Int32)), []int{0, 9}},
		{datatype.Darray(1, []int{11}, cyclic, []int{2}, []int{2}, datatype.RowMajor, datatype.Byte), []int{2, 3, 6, 7, 10}},
		{datatype.Darray(1, []int{3, 4}, block, []int{0, 0}, []int{2, 2}, datatype.ColumnMajor, datatype.Byte), []int{6, 7, 9, 10}},
	} {
		if got := offsets(c.typ); !slices.Equal(got, c.want) {
			t.Errorf("%s has entries at %v, want %v", c.typ, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	deep := datatype.Byte
	b := datatype.Byte
	one := []int{1}
	for range datatype.MaxDepth + 1 {
		deep = datatype.Dup(deep)
	}
	for _, c := range []struct {
		reason string
		typ    datatype.Type
	}{
		{"zero Type", datatype.Dup(datatype.Type{})},
		{"not a constructor", datatype.New(datatype.Spec{})},
		{"count -1 is negative", datatype.Resized(0, 1, datatype.Contiguous(-1, b))},
		{"length -1 is negative", datatype.Vector(1, -1, 1, b)},
		{"length -1 of block 0", datatype.Indexed([]int{-1}, one, b)},
		{"1 lengths for 0 displacements", datatype.HIndexed(one, nil, b)},
		{"0 types for 1 lengths", datatype.Struct(one, one, nil)},
		{"overflows", datatype.Contiguous(math.MaxInt/2, datatype.Float64)},
		{"overflows", datatype.HVector(3, 1, math.MinInt/2, b)},
		{"overflows", datatype.Subarray([]int{1 << 32, 1 << 32}, []int{1, 1}, []int{0, 0}, datatype.RowMajor, b)},
		{"not a non-empty part", datatype.Subarray(one, one, one, datatype.RowMajor, b)},
		{"do not cover", datatype.Darray(0, []int{5}, []datatype.Distribution{datatype.Block}, []int{2}, []int{2}, datatype.RowMajor, b)},
		{"rank 1 is not one of 1", datatype.Darray(1, one, []datatype.Distribution{datatype.None}, one, one, datatype.RowMajor, b)},
		{"nested deeper", deep},
		{"cannot travel", datatype.Of[struct{ Name string }]()},
	} {
		if err := c.typ.Err(); err == nil || !strings.Contains(err.Error(), c.reason) || c.typ.Size() != 0 {
			t.Errorf("got the error %v and size %d, want one that says %q", err, c.typ.Size(), c.reason)
		}
	}
}

func Example() {
	column := datatype.Resized(0, 8, datatype.Vector(3, 1, 4, datatype.Float64))
	fmt.Println(column, column.Size(), column.Extent(), column.TrueExtent())
	// Output: resized(0, 8, vector(3, 1, 4, f64)) 24 8 72
}

func ExampleOf() {
	type record struct {
		Class  byte
		Values [6]float64
		Name   [7]byte
	}
	fmt.Println(datatype.Of[record]())
	// Output: resized(0, 64, struct([1 6 7], [0 8 56], u8 f64 u8))
}
