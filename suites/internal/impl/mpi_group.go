package impl

import (
	"encoding/binary"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/native"
)

// An mpiGroup agrees by point-to-point messages of bytes.
type mpiGroup struct{ *mpi.Comm }

// Share is Bruck's allgather: a rank holds the messages of the ranks from its
// own onwards, and doubles them in each of ⌈log₂ P⌉ exchanges.
func (g mpiGroup) Share(mine []byte) ([][]byte, error) {
	rank, size := g.Rank(), g.Size()
	held := [][]byte{mine}
	for step := 1; step < size; step *= 2 {
		var out []byte
		for _, message := range held[:min(step, size-step)] {
			out = append(binary.AppendUvarint(out, uint64(len(message))), message...)
		}
		in, err := g.exchange(out, (rank-step+size)%size, (rank+step)%size)
		if err != nil {
			return nil, err
		}
		for len(in) > 0 {
			length, n := binary.Uvarint(in)
			if n <= 0 || length > uint64(len(in)-n) {
				return nil, errDamaged
			}
			end := n + int(length)
			held, in = append(held, in[n:end:end]), in[end:]
		}
		if len(held) != min(2*step, size) {
			return nil, errDamaged
		}
	}
	return slices.Concat(held[size-rank:], held[:size-rank]), nil
}

var errDamaged = errors.New("MPI damaged a plain message of bytes between two ranks")

func (g mpiGroup) exchange(out []byte, dest, source int) ([]byte, error) {
	send, err := g.Isend(mpi.Bytes(out), dest, 0)
	if err != nil {
		return nil, err
	}
	status, err := await(func() (*mpi.Status, error) { return g.Iprobe(source, 0) }, longestNap)
	if err != nil {
		return nil, err
	}
	length, err := status.Count(mpi.Byte)
	if err != nil {
		return nil, err
	}
	in := make([]byte, max(length, 0))
	receive, err := g.Irecv(mpi.Bytes(in), source, 0)
	if err != nil {
		return nil, err
	}
	return in, errors.Join(Await(receive), Await(send))
}

// Await waits for a request without keeping a CPU from other ranks, as MPI's
// own waits do. It is for untimed work.
func Await(r *mpi.Request) error {
	// A transfer may advance only as often as it is polled, so these naps stay short.
	_, err := await(r.Test, shortestNap)
	return err
}

var schedYield = sync.OnceValue(func() native.Symbol { return native.Interposed("sched_yield") })

const shortestNap, longestNap = 100 * time.Microsecond, 200 * time.Millisecond

// await polls, yielding the CPU. A long wait sleeps instead, which leaves the
// CPU to those that are still at work. The naps grow up to a limit, and add at
// most a sixteenth to a long wait.
func await(poll func() (*mpi.Status, error), limit time.Duration) (*mpi.Status, error) {
	const patience = 2 * time.Millisecond
	for start := time.Now(); ; {
		if status, err := poll(); status != nil || err != nil {
			return status, err
		}
		if waited := time.Since(start); waited < patience {
			schedYield().Call()
		} else {
			time.Sleep(min(waited/16, limit))
		}
	}
}
