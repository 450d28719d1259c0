package mpi_test

import (
	"math"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/mpi"
)

// testForms runs an all-to-all and a gather in each form, with each kind of count and of ignored argument.
func testForms(t *testing.T, world *mpi.Comm) {
	rank, size := world.Rank(), world.Size()
	variants := []func(mpi.Operation) mpi.Operation{func(op mpi.Operation) mpi.Operation { return op }, mpi.Operation.WithGarbage}
	if world.Library().HasLargeCounts() {
		variants = append(variants, mpi.Operation.WithLargeCounts)
	}
	equal(t, world.Library().HasPersistentCollectives(), true)
	for _, variant := range variants {
		for _, form := range []func(...mpi.Operation) (*mpi.Batch, error){nil, world.NewBatch, world.InitBatch} {
			swapped := table(size, func(to int) int32 { return int32(100*rank + to) })
			each := table(size, func(i int) mpi.Buffer { return mpi.Slice(swapped[i : i+1]) })
			gathered := make([]int32, size)
			ones := mpi.Parts{Counts: slices.Repeat([]int{1}, size)}
			operations := []mpi.Operation{
				variant(mpi.Barrier()),
				variant(mpi.Alltoallw([]mpi.Buffer{mpi.InPlace}, each)),
				variant(mpi.Gatherv(mpi.Slice([]int32{int32(rank)}), mpi.Slice(gathered), ones, 0)),
			}
			if form == nil {
				for _, op := range operations {
					must(world.Do(op))
				}
			} else {
				batch := must(form(operations...))
				ok(t, world.Start(batch))
				must(world.Wait(batch))
				ok(t, batch.Free())
			}
			equal(t, swapped, table(size, func(from int) int32 { return int32(100*from + rank) }))
			if rank == 0 {
				equal(t, gathered, table(size, func(from int) int32 { return int32(from) }))
			}
		}
	}
}

func testBatches(t *testing.T, world *mpi.Comm) {
	rank, size := world.Rank(), world.Size()
	next, previous := (rank+1)%size, (rank+size-1)%size
	for _, form := range []func(...mpi.Operation) (*mpi.Batch, error){world.NewBatch, world.InitBatch} {
		in, out := make([]int32, 5), []int32{int32(rank), 1, 2}
		batch := must(form(
			mpi.Send(mpi.Slice(out[:1]), next, 7), mpi.Send(mpi.Slice(out[1:]), next, 8),
			mpi.Recv(mpi.Slice(in[:2]), previous, 7), mpi.Recv(mpi.Slice(in[2:]), previous, 8)))
		_, err := world.Wait(batch)
		refused(t, err, "has not been started")
		refused(t, world.Library().Self().Start(batch), "another communicator")

		ok(t, world.Start(batch))
		refused(t, world.Start(batch), "in progress")
		refused(t, batch.Free(), "in progress")
		statuses := must(world.Wait(batch))
		equal(t, in, []int32{int32(previous), 0, 1, 2, 0})
		for i, s := range statuses[2:] {
			equal(t, []int{s.Source(), s.Tag(), must(s.Count(mpi.Int32))}, []int{previous, 7 + i, 1 + i})
		}

		out[1] = 3
		ok(t, world.Start(batch))
		for done := false; !done; {
			done = must(world.Test(batch))
		}
		equal(t, in[2], int32(3))

		recording := must(world.Record(func(c *mpi.Comm) error {
			ok(t, c.Start(batch))
			_, err := c.Wait(batch)
			return err
		}))
		out[1] = 4
		must(recording.Replay(2))
		equal(t, in[2], int32(4))
		ok(t, batch.Free())
		refused(t, world.Start(batch), "freed")
	}
	_, err := world.NewBatch(mpi.Operation{})
	refused(t, err, "the operation is nil")
}

func testWaitAll(t *testing.T, world *mpi.Comm) {
	self := world.Library().Self()
	in := make([]int32, 3)
	var requests []*mpi.Request
	for i := range in {
		requests = append(requests, must(self.Irecv(mpi.Slice(in[i:i+1]), 0, i)), must(self.Isend(mpi.Slice([]int32{int32(5 + i)}), 0, i)))
	}
	ok(t, mpi.WaitAll(requests...))
	equal(t, in, []int32{5, 6, 7})
	ok(t, mpi.WaitAll(requests...)) // They are all null now.

	// The error of a failed request is in its status. Open MPI sees none in a rank's message to itself.
	if rank, size := world.Rank(), world.Size(); size > 1 {
		short := must(world.Irecv(mpi.Slice(in[:1]), (rank+size-1)%size, 0))
		long := must(world.Isend(mpi.Slice([]int32{1, 2}), (rank+1)%size, 0))
		refused(t, mpi.WaitAll(long, short), "runcate")
	}
}

// testLargeCounts needs no memory for its counts, since its datatype has no data.
func testLargeCounts(t *testing.T, world *mpi.Comm) {
	library := world.Library()
	empty := must(library.Commit(datatype.Contiguous(0, datatype.Int32)))
	huge := mpi.Typed([]byte{0}, math.MaxInt32+1, empty)
	_, err := world.Pack(huge, nil, 0)
	refused(t, err, "does not fit a C int")
	if !library.HasLargeCounts() {
		refused(t, world.Bcast(huge, 0), "the library has no large-count functions")
		return
	}
	ok(t, world.Send(huge, mpi.ProcNull, 0))

	// The displacement that needs 64 bits comes after arrays that do not.
	in, out := []int32{0}, []int32{9}
	const far = math.MaxInt32 + 1
	one := []int{1}
	ok(t, library.Self().Alltoallv(mpi.Slice(out), mpi.Parts{Counts: one}, mpi.Slice(in).At(-4*far), mpi.Parts{Counts: one, Displacements: []int{far}}))
	equal(t, in, out)
	ok(t, empty.Free())
}
