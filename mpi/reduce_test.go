package mpi_test

import (
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/mpi"
)

func wait(r *mpi.Request, err error) error {
	if err != nil {
		return err
	}
	return mpi.WaitAll(r)
}

func testReductions(t *testing.T, world *mpi.Comm) {
	rank := world.Rank()
	size := world.Size()
	input := table(size, func(i int) int { return (rank + 1) * (i + 1) })
	sums := func(ranks int) []int {
		return table(size, func(i int) int { return ranks * (ranks + 1) / 2 * (i + 1) })
	}
	ones := slices.Repeat([]int{1}, size)
	last := size - 1
	var atRoot, below []int
	if rank == last {
		atRoot = sums(size)
	}
	if rank > 0 {
		below = sums(rank)
	}
	type b = mpi.Buffer
	for i, c := range []struct {
		call func(send, recv b) error
		want []int
	}{
		{func(s, r b) error { return world.Reduce(s, r, mpi.Sum, last) }, atRoot},
		{func(s, r b) error { return wait(world.Ireduce(s, r, mpi.Sum, last)) }, atRoot},
		{func(s, r b) error { return world.Allreduce(s, r, mpi.Sum) }, sums(size)},
		{func(s, r b) error { return wait(world.Iallreduce(s, r, mpi.Sum)) }, sums(size)},
		{func(s, r b) error { return world.Scan(s, r, mpi.Sum) }, sums(rank + 1)},
		{func(s, r b) error { return wait(world.Iscan(s, r, mpi.Sum)) }, sums(rank + 1)},
		{func(s, r b) error { return world.Exscan(s, r, mpi.Sum) }, below},
		{func(s, r b) error { return wait(world.Iexscan(s, r, mpi.Sum)) }, below},
		{func(s, r b) error { return world.ReduceScatter(s, r, ones, mpi.Sum) }, sums(size)[rank : rank+1]},
		{func(s, r b) error { return wait(world.IreduceScatter(s, r, ones, mpi.Sum)) }, sums(size)[rank : rank+1]},
		{func(s, r b) error { return world.ReduceScatterBlock(s, r, mpi.Sum) }, sums(size)[rank : rank+1]},
		{func(s, r b) error { return wait(world.IreduceScatterBlock(s, r, mpi.Sum)) }, sums(size)[rank : rank+1]},
	} {
		apart := make([]int, size)
		inPlace := slices.Clone(input)
		ok(t, c.call(mpi.Slice(input), mpi.Slice(apart)))
		if rooted := i < 2; rooted && rank != last {
			ok(t, c.call(mpi.Slice(input), mpi.Buffer{}))
		} else {
			ok(t, c.call(mpi.InPlace, mpi.Slice(inPlace)))
		}
		if n := len(c.want); !slices.Equal(apart[:n], c.want) || !slices.Equal(inPlace[:n], c.want) {
			t.Fatalf("call %d gives %v, and %v in place; want %v", i, apart, inPlace, c.want)
		}
	}
	pairs := []mpi.Located[float64]{{Value: float64(rank / 2), Index: int32(rank)}}
	ok(t, world.Allreduce(mpi.InPlace, mpi.Typed(pairs, 1, mpi.DoubleInt), mpi.MaxLoc))
	equal(t, pairs[0], mpi.Located[float64]{Value: float64(last / 2), Index: int32(last &^ 1)})
}

// digits is a decimal numeral, so that joining them shows the order of operands.
type digits struct {
	Value int64
	Scale int32
}

func testOperatorOrder(t *testing.T, world *mpi.Comm) {
	typ := must(world.Library().Commit(datatype.Of[digits]()))
	join := must(mpi.NewOp(world.Library(), false, func(in, inout []digits) {
		for i := range in {
			inout[i].Value += in[i].Value * int64(inout[i].Scale)
			inout[i].Scale *= in[i].Scale
		}
	}))
	mine := []digits{{int64(world.Rank() + 1), 10}, {1, 10}}
	ok(t, world.Allreduce(mpi.InPlace, mpi.Typed(mine, 2, typ), join))
	unused := []int64{10000, 1000, 100, 10, 1}[world.Size()-1]
	equal(t, []int64{mine[0].Value, mine[1].Value}, []int64{12345 / unused, 11111 / unused})
	ok(t, join.Free())
	ok(t, typ.Free())
}

// Each of many operators that are alive at once reaches its own function.
func testManyOperators(t *testing.T, world *mpi.Comm) {
	ops := table(1500, func(i int) *mpi.Op {
		return must(mpi.NewOp(world.Library(), true, func(in, inout []int) { inout[0] = in[0] + i }))
	})
	for i, op := range ops {
		result := []int{0}
		ok(t, world.ReduceLocal(mpi.Slice([]int{1}), mpi.Slice(result), op))
		equal(t, result[0], 1+i)
		ok(t, op.Free())
	}
}
