package mpi_test

import (
	"testing"

	"github.com/hpcbench/hpcbench/mpi"
)

// testSharedWindow has each rank store into the memory of the next.
func testSharedWindow(t *testing.T, world *mpi.Comm) {
	host := must(world.SplitByHost())
	equal(t, host.Rank(), world.Rank())
	equal(t, host.Size(), world.Size())
	w := must(host.AllocateSharedWindow(3, 1))
	next := (host.Rank() + 1) % host.Size()
	theirs := must(w.MemoryOf(next))
	equal(t, len(theirs), 3)

	ok(t, w.Fence())
	theirs[2] = byte(10 + next)
	ok(t, w.Fence())
	equal(t, w.Memory()[2], byte(10+host.Rank()))

	_, err := w.MemoryOf(host.Size())
	refused(t, err, "has no rank")
	ok(t, w.Free())
	ok(t, host.Free())
}
