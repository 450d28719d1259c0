package mpi_test

import (
	"testing"

	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi"
)

func testWindows(t *testing.T, world *mpi.Comm) {
	testWindow(t, world, must(world.AllocateWindow(16, 8)))
	if world.Size() > 1 { // Debian's Open MPI has no component for this on one rank.
		testWindow(t, world, must(world.CreateWindow(cast.Bytes(make([]int64, 2)), 8)))
	}
}

// testWindow uses a window of two int64 on each rank, and frees it.
func testWindow(t *testing.T, world *mpi.Comm, w *mpi.Window) {
	rank, size := world.Rank(), world.Size()
	next, previous := (rank+1)%size, (rank+size-1)%size
	at := func(rank, index int) mpi.Target {
		return mpi.Target{Rank: rank, Displacement: index, Count: 1, Type: mpi.Int64}
	}
	mine := cast.Slice[int64](w.Memory())
	clear(mine)
	value := []int64{int64(rank + 1)}

	ok(t, w.Fence())
	ok(t, w.Put(mpi.Slice(value), at(next, 0)))
	ok(t, w.Fence())
	equal(t, mine[0], int64(previous+1))

	recording := must(w.Record(func(w *mpi.Window) error {
		ok(t, w.Lock(mpi.Exclusive, 0))
		ok(t, w.Accumulate(mpi.Slice(value), at(0, 1), mpi.Sum))
		return w.Unlock(0)
	}))
	ok(t, world.Barrier())
	must(recording.Replay(2))
	ok(t, world.Barrier())

	if world.Library().HasLargeCounts() {
		ok(t, w.UseLargeCounts())
	}
	sum := make([]int64, 1)
	ok(t, w.LockAll(true))
	ok(t, w.Get(mpi.Slice(sum), at(0, 1)))
	ok(t, w.Flush(0))
	equal(t, sum[0], int64(size*(size+1)))
	ok(t, w.Sync())

	refused(t, w.Put(mpi.Slice(value), at(next, 2)), "cover bytes 16 to 24")
	refused(t, w.Put(mpi.Slice(value), at(next, -1)), "negative")
	refused(t, w.Put(mpi.Slice(value), at(size, 0)), "has no rank")
	refused(t, w.Get(mpi.Slice([]int32{0}), at(next, 0)), "4 bytes of data, and the target 8")
	ok(t, w.UnlockAll())
	ok(t, w.Free())
	refused(t, w.Fence(), "freed")
}
