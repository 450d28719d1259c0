package mpi

import (
	"time"

	"github.com/hpcbench/hpcbench/native"
)

// A Recording is a sequence of MPI calls with their arguments. It keeps their
// buffers alive; their datatypes, operators and communicators must not be freed
// while it is in use.
type Recording []native.Call

// Record gives f a copy of the communicator that checks calls and keeps them,
// without making them. Point-to-point calls, collectives, Pack, Unpack,
// [Comm.Start] and the waits can be recorded; the statuses that they return are empty.
func (c *Comm) Record(f func(*Comm) error) (Recording, error) {
	if c.missing() {
		return nil, errNil("Record", "communicator")
	}
	if f == nil {
		return nil, errNil("Record", "function")
	}
	recorder := *c
	recorder.recording = new(Recording)
	err := f(&recorder)
	return *recorder.recording, err
}

// Replay makes the calls n times over in a C loop, and returns the time that it took.
func (r Recording) Replay(n int) (time.Duration, error) { return native.Repeat(r...).Run(n) }
