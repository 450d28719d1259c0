package mpi_test

import (
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/mpi"
)

func neighbours(c *mpi.Comm) (left, right int) {
	return (c.Rank() + c.Size() - 1) % c.Size(), (c.Rank() + 1) % c.Size()
}

func testRing(t *testing.T, world *mpi.Comm) {
	left, right := neighbours(world)
	out := mpi.Slice([]int{world.Rank(), 7})
	in := make([]int, 3)
	for tag, send := range []func(mpi.Buffer, int, int) error{world.Send, world.Ssend} {
		clear(in)
		receive := must(world.Irecv(mpi.Slice(in), left, tag))
		ok(t, send(out, right, tag))
		status := must(receive.Wait())
		equal(t, append(in, status.Source(), status.Tag(), must(status.Count(mpi.Int64))), []int{left, 7, 0, left, tag, 2})
	}
	clear(in)
	status := must(world.Sendrecv(out, right, 5, mpi.Slice(in), mpi.AnySource, mpi.AnyTag))
	equal(t, append(in, status.Source(), status.Tag()), []int{left, 7, 0, left, 5})

	self := world.Library().Self()
	send := must(self.Issend(out, 0, 0))
	equal(t, must(send.Test()), nil)
	must(self.Recv(mpi.Slice(in), 0, 0))
	for done := false; !done; {
		done = must(send.Test()) != nil
	}
	equal(t, in[0], world.Rank())
}

func testProbe(t *testing.T, world *mpi.Comm) {
	left, right := neighbours(world)
	equal(t, must(world.Iprobe(left, 99)), nil)
	pair := must(world.Library().Commit(datatype.Contiguous(2, datatype.Float32)))
	send := must(world.Isend(mpi.Slice([]float32{1, 2, 3}), right, 9))
	status := must(world.Probe(left, 9))
	equal(t, []int{must(status.Count(mpi.Float)), must(status.Count(pair)), must(status.Elements(pair))}, []int{3, mpi.Undefined, 3})
	equal(t, must(world.Iprobe(left, mpi.AnyTag)).Tag(), 9)
	in := make([]float32, 4)
	must(world.Recv(mpi.Typed(in, 2, pair), left, 9))
	equal(t, in, []float32{1, 2, 3, 0})
	ok(t, mpi.WaitAll(send))
	ok(t, pair.Free())
}

func testProcNull(t *testing.T, world *mpi.Comm) {
	ok(t, world.Send(mpi.Slice([]int{1}), mpi.ProcNull, 0))
	status := must(world.Recv(mpi.Slice([]int{1}), mpi.ProcNull, 0))
	equal(t, []int{status.Source(), status.Tag(), must(status.Count(mpi.Int64))}, []int{mpi.ProcNull, mpi.AnyTag, 0})
}

func testRooted(t *testing.T, world *mpi.Comm) {
	rank := world.Rank()
	size := world.Size()
	root := size - 1
	ok(t, world.Barrier())
	one := []int{rank}
	ok(t, world.Bcast(mpi.Slice(one), root))
	equal(t, one[0], root)

	tens := table(size, func(i int) int { return 10 * i })
	ok(t, world.Scatter(mpi.Slice(tens), mpi.Slice(one), root))
	equal(t, one[0], 10*rank)
	all := make([]int, size)
	send := mpi.Slice(one)
	if rank == root {
		all[root] = one[0]
		send = mpi.InPlace
	}
	ok(t, world.Gather(send, mpi.Slice(all), root))
	if rank == root {
		equal(t, all, tens)
	}
	clear(all)
	ok(t, world.Allgather(mpi.Slice(one), mpi.Slice(all)))
	equal(t, all, tens)

	// Rank r has r copies of r, so that rank 0 has an empty part.
	parts := mpi.Parts{Counts: table(size, func(i int) int { return i })}
	whole := []int{}
	for r := range size {
		whole = append(whole, slices.Repeat([]int{r}, r)...)
	}
	mine := make([]int, rank)
	back := make([]int, len(whole))
	ok(t, world.Scatterv(mpi.Slice(whole), parts, mpi.Slice(mine), root))
	equal(t, mine, slices.Repeat([]int{rank}, rank))
	ok(t, world.Gatherv(mpi.Slice(mine), mpi.Slice(back), parts, root))
	if rank == root {
		equal(t, back, whole)
	}
	clear(back)
	ok(t, world.Allgatherv(mpi.Slice(mine), mpi.Slice(back), parts))
	equal(t, back, whole)
}

func testAllToAll(t *testing.T, world *mpi.Comm) {
	rank := world.Rank()
	size := world.Size()
	out := table(size, func(i int) int { return 10*rank + i })
	in := make([]int, size)
	want := table(size, func(i int) int { return 10*i + rank })
	ok(t, world.Alltoall(mpi.Slice(out), mpi.Slice(in)))
	equal(t, in, want)
	ok(t, world.Alltoall(mpi.InPlace, mpi.Slice(in)))
	equal(t, in, out)

	each := func(s []int) []mpi.Buffer {
		return table(size, func(i int) mpi.Buffer { return mpi.Slice(s[i : i+1]) })
	}
	ok(t, world.Alltoallw(each(out), each(in)))
	equal(t, in, want)

	ones := slices.Repeat([]int{1}, size)
	backwards := mpi.Parts{Counts: ones, Displacements: table(size, func(i int) int { return size - 1 - i })}
	ok(t, world.Alltoallv(mpi.Slice(out), mpi.Parts{Counts: ones}, mpi.Slice(in), backwards))
	slices.Reverse(want)
	equal(t, in, want)
}

func testSplit(t *testing.T, world *mpi.Comm) {
	rank := world.Rank()
	size := world.Size()
	half := must(world.Split(rank%2, -rank))
	equal(t, []int{half.Size(), half.Rank()}, []int{(size + 1 - rank%2) / 2, (size - 1 - rank) / 2})
	ok(t, half.Free())
	equal(t, must(world.Split(mpi.Undefined, 0)), nil)
	twin := must(world.Dup())
	equal(t, twin.Rank(), rank)
	refused(t, twin.Bcast(mpi.Slice([]int{0}), size), "MPI_Bcast") // errors return here too
	ok(t, twin.Free())
	if must(world.Library().ProcessorName()) == "" {
		t.Fatal("no processor name")
	}
}

func testCart(t *testing.T, world *mpi.Comm) {
	rank := world.Rank()
	dims := must(world.Library().Dims(world.Size(), 0, 0))
	equal(t, dims, map[int][]int{1: {1, 1}, 2: {2, 1}, 3: {3, 1}, 4: {2, 2}, 5: {5, 1}}[world.Size()])
	grid := must(world.Cart(dims, []bool{false, true}))
	row := rank / dims[1]
	column := rank % dims[1]
	equal(t, must(grid.Coords(rank)), []int{row, column})
	equal(t, must(grid.RankAt(row, column+dims[1])), rank)
	above, below, err := grid.Shift(0, 1)
	ok(t, err)
	want := []int{rank - dims[1], rank + dims[1]}
	for i, r := range want {
		if r < 0 || r >= world.Size() {
			want[i] = mpi.ProcNull
		}
	}
	equal(t, []int{above, below}, want)
	line := must(grid.Sub(true, false))
	equal(t, append(line.Dims(), line.Rank()), []int{dims[0], row})
	ok(t, line.Free())
	ok(t, grid.Free())
}

func testRecording(t *testing.T, world *mpi.Comm) {
	left, right := neighbours(world)
	in := make([]int, 1)
	packed := make([]byte, 9)
	sum := []int{0}
	recording := must(world.Record(func(c *mpi.Comm) error {
		send := must(c.Isend(mpi.Slice([]int{world.Rank() + 1}), right, 0))
		must(c.Recv(mpi.Slice(in), left, 0))
		must(send.Wait())
		must(c.Pack(mpi.Slice(in), packed, 1))
		_, err := c.Dup()
		refused(t, err, "cannot be recorded")
		return c.ReduceLocal(mpi.Slice(in), mpi.Slice(sum), mpi.Sum)
	}))
	equal(t, sum[0], 0)
	must(recording.Replay(3))
	equal(t, []int{sum[0], int(packed[1])}, []int{3 * (left + 1), left + 1})
}
