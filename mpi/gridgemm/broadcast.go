package gridgemm

import (
	"slices"

	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/mpi"
)

// A broadcast is one that may still be in progress. The zero value is a complete one.
type broadcast struct {
	comm  *mpi.Comm
	batch *mpi.Batch // nil once it is complete
}

// startBroadcast starts to copy the root's data to every rank's, in as many messages
// of up to mostCount elements as that takes.
func startBroadcast[T blas.Scalar](comm *mpi.Comm, data []T, root, mostCount int) (broadcast, error) {
	if comm.Size() == 1 || len(data) == 0 {
		return broadcast{}, nil
	}
	var messages []mpi.Operation
	for piece := range slices.Chunk(data, mostCount) {
		messages = append(messages, mpi.Bcast(mpi.Slice(piece), root))
	}
	batch, err := comm.NewBatch(messages...)
	if err != nil {
		return broadcast{}, err
	}
	return broadcast{comm, batch}, comm.Start(batch)
}

func (b *broadcast) pending() bool { return b.batch != nil }

// advance lets the library move data, which most do only while they are called.
func (b *broadcast) advance() error {
	if !b.pending() {
		return nil
	}
	done, err := b.comm.Test(b.batch)
	if done {
		b.batch = nil
	}
	return err
}

// wait returns when the broadcast is complete.
func (b *broadcast) wait() error {
	if !b.pending() {
		return nil
	}
	_, err := b.comm.Wait(b.batch)
	b.batch = nil
	return err
}
