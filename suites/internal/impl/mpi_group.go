package impl

import (
	"sync"
	"time"

	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/native"
)

// An mpiGroup agrees by point-to-point messages of bytes.
type mpiGroup struct {
	// Comm is the group's own, which keeps its messages from a case's receives.
	*mpi.Comm
	// cases is the communicator of the same ranks that adapters use.
	cases *mpi.Comm
}

func newGroup(cases *mpi.Comm) (mpiGroup, error) {
	private, err := cases.Dup()
	return mpiGroup{Comm: private, cases: cases}, err
}

// Align is MPI's own barrier. No verdict rests on it.
func (g mpiGroup) Align() error { return g.Barrier() }

// Send passes a message to a rank.
func (g mpiGroup) Send(to int, message []byte) error {
	request, err := g.Isend(mpi.Bytes(message), to, 0)
	if err != nil {
		return err
	}
	return Await(request)
}

// Receive returns the next message of a rank.
func (g mpiGroup) Receive(from int) ([]byte, error) {
	status, err := await(func() (*mpi.Status, error) { return g.Iprobe(from, 0) }, longestNap)
	if err != nil {
		return nil, err
	}
	length, err := status.Count(mpi.Byte)
	if err != nil {
		return nil, err
	}
	message := make([]byte, max(length, 0))
	request, err := g.Irecv(mpi.Bytes(message), from, 0)
	if err != nil {
		return nil, err
	}
	return message, Await(request)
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
