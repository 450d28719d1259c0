package mpi_test

import (
	"testing"

	dt "github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/mpi"
)

func testPredefined(t *testing.T, world *mpi.Comm) {
	for _, typ := range []*mpi.Datatype{
		mpi.Char, mpi.SignedChar, mpi.UnsignedChar, mpi.Short, mpi.UnsignedShort, mpi.Int, mpi.Unsigned, mpi.Long, mpi.UnsignedLong,
		mpi.LongLong, mpi.UnsignedLongLong, mpi.Int8, mpi.Int16, mpi.Int32, mpi.Int64, mpi.Uint8, mpi.Uint16, mpi.Uint32, mpi.Uint64,
		mpi.Aint, mpi.Offset, mpi.Count, mpi.Float, mpi.Double, mpi.LongDouble, mpi.FloatComplex, mpi.DoubleComplex, mpi.LongDoubleComplex,
		mpi.CxxFloatComplex, mpi.CxxDoubleComplex, mpi.CxxLongDoubleComplex, mpi.Bool, mpi.CxxBool, mpi.Byte, mpi.Packed,
		mpi.FloatInt, mpi.DoubleInt, mpi.LongInt, mpi.TwoInt, mpi.ShortInt, mpi.LongDoubleInt,
		mpi.Integer, mpi.Integer1, mpi.Integer2, mpi.Integer4, mpi.Integer8, mpi.Real, mpi.Real4, mpi.Real8, mpi.DoublePrecision,
		mpi.Complex, mpi.Complex8, mpi.Complex16, mpi.FortranDoubleComplex, mpi.Logical, mpi.TwoInteger, mpi.TwoReal, mpi.TwoDoublePrecision,
	} {
		if got := must(world.Library().Measure(typ)); got != mpi.Assumed(typ) {
			t.Fatalf("%s has %+v, and the binding assumes %+v", typ, got, mpi.Assumed(typ))
		}
	}
	for _, basic := range dt.Basics() {
		equal(t, mpi.Assumed(must(world.Library().Commit(basic))).Size, basic.Size())
	}
}

func testConstructors(t *testing.T, world *mpi.Comm) {
	const origin = 8
	memory := table(40, func(i int) int32 { return int32(i - origin) })
	i32 := dt.Int32
	pair := dt.Vector(2, 1, 2, dt.Int32)
	for _, c := range []struct {
		typ  dt.Type
		want []int32 // the elements that it picks
	}{
		{dt.Contiguous(2, pair), []int32{0, 2, 3, 5}},
		{dt.Vector(3, 1, -2, i32), []int32{0, -2, -4}},
		{dt.HVector(2, 2, 12, i32), []int32{0, 1, 3, 4}},
		{dt.Indexed([]int{1, 0, 2}, []int{5, 3, -1}, i32), []int32{5, -1, 0}},
		{dt.HIndexed([]int{2, 1}, []int{16, 4}, i32), []int32{4, 5, 1}},
		{dt.IndexedBlock(2, []int{4, 0}, i32), []int32{4, 5, 0, 1}},
		{dt.HIndexedBlock(1, []int{8, -8}, i32), []int32{2, -2}},
		{dt.Struct([]int{1, 1, 1}, []int{0, 16, 32}, []dt.Type{pair, i32, pair}), []int32{0, 2, 4, 8, 10}},
		{dt.Contiguous(2, dt.Resized(-4, 4, pair)), []int32{0, 2, 1, 3}},
		{dt.Subarray([]int{3, 4}, []int{2, 1}, []int{1, 2}, dt.RowMajor, i32), []int32{6, 10}},
		{dt.Subarray([]int{3, 4}, []int{2, 1}, []int{1, 2}, dt.ColumnMajor, i32), []int32{7, 8}},
		{dt.Darray(3, []int{4, 5, 1}, []dt.Distribution{dt.Block, dt.Cyclic, dt.None}, []int{0, 2, 0}, []int{2, 2, 1}, dt.RowMajor, i32), []int32{12, 13, 17, 18}},
		{dt.Dup(pair), []int32{0, 2}},
		{dt.Indexed(nil, nil, i32), []int32{}},
	} {
		typ := must(world.Library().Commit(c.typ))
		m := must(world.Library().Measure(typ))
		if m.Size != c.typ.Size() || m.Extent != c.typ.Extent() || typ.Cost() <= 0 {
			t.Fatalf("%s has %+v, and cost %v", typ, m, typ.Cost())
		}
		packed := make([]byte, must(world.PackSize(1, typ)))
		got := make([]int32, len(c.want))
		end := must(world.Pack(mpi.Typed(memory, 1, typ).At(4*origin), packed, 0))
		equal(t, must(world.Unpack(packed[:end], 0, mpi.Slice(got))), end)
		equal(t, got, c.want)
		ok(t, typ.Free())
	}
	_, err := world.Library().Commit(dt.Contiguous(-1, i32))
	refused(t, err, "negative")
	_, err = world.Library().Commit(dt.Contiguous(1<<31, pair))
	refused(t, err, "does not fit a C int")
}

func testStruct(t *testing.T, world *mpi.Comm) {
	type record struct {
		Class  byte
		Values [6]float64
		Name   [7]byte
	}
	typ := must(world.Library().Commit(dt.Of[record]()))
	want := table(100, func(i int) record { return record{byte(i), [6]float64{5: float64(i)}, [7]byte{6: 1}} })
	got := make([]record, len(want))
	if world.Rank() == 0 {
		copy(got, want)
	}
	ok(t, world.Bcast(mpi.Typed(got, len(got), typ), 0))
	equal(t, got, want)
	ok(t, typ.Free())
}

func testBottom(t *testing.T, world *mpi.Comm) {
	library := world.Library()
	memory := []int32{10, 11, 12, 13}
	address := must(library.Address(mpi.Slice(memory)))
	typ := must(library.Commit(dt.HIndexedBlock(1, []int{address + 12, address + 4}, dt.Int32)))
	got := make([]int32, 2)
	must(library.Self().Sendrecv(mpi.Bottom(memory, 1, typ), 0, 0, mpi.Slice(got), 0, 0))
	equal(t, got, []int32{13, 11})
	refused(t, world.Bcast(mpi.Bottom(memory[:3], 1, typ), 0), "the slice has 12 bytes, need 16")
	ok(t, typ.Free())
}

func testCommitOn(t *testing.T, world *mpi.Comm) {
	library := world.Library()
	pair := dt.Vector(2, 1, 2, dt.Int32)
	old := must(library.Commit(pair))
	typ := must(library.CommitOn(dt.Contiguous(2, pair), old))
	ok(t, old.Free())
	got := make([]int32, 4)
	must(library.Self().Sendrecv(mpi.Typed([]int32{0, 1, 2, 3, 4, 5}, 1, typ), 0, 0, mpi.Slice(got), 0, 0))
	equal(t, got, []int32{0, 2, 3, 5})
	ok(t, typ.Free())
	_, err := library.CommitOn(dt.Dup(pair), old)
	refused(t, err, "freed")
}
