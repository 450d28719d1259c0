package mpi

import (
	"errors"

	"github.com/hpcbench/hpcbench/native"
)

// A Comm is a communicator.
type Comm struct {
	object
	lib        *Library
	rank, size int
	recording  *Recording // set only in the copy that Record passes to its function
}

func (l *Library) predefinedComm(name string) *Comm {
	return &Comm{object: object{predefined: name}, lib: l}
}

// missing reports whether c is nil or the zero value.
func (c *Comm) missing() bool { return c == nil || c.lib == nil }

// begin starts a call, which is recorded if the communicator records.
func (c *Comm) begin(name string) *call {
	if c.missing() {
		return refusal(name, "communicator")
	}
	k := c.lib.begin(name)
	k.recording = c.recording
	return k
}

// beginUnrecorded starts a call that is made at once, even if the communicator records.
func (c *Comm) beginUnrecorded(name string) *call {
	k := c.begin(name)
	k.recording = nil
	return k
}

// comm passes a communicator.
func (k *call) comm(c *Comm) *call {
	if c.missing() {
		return k.lacks("communicator")
	}
	return k.object(&c.object)
}

// queryRankAndSize asks the library for what Rank and Size return.
func (c *Comm) queryRankAndSize() error {
	var rankErr, sizeErr error
	c.rank, rankErr = c.begin("MPI_Comm_rank").comm(c).integer()
	c.size, sizeErr = c.begin("MPI_Comm_size").comm(c).integer()
	return errors.Join(rankErr, sizeErr)
}

// newComm ends a call whose last argument receives a communicator. It returns
// nil for MPI_COMM_NULL.
func (k *call) newComm() (*Comm, error) {
	c := &Comm{lib: k.lib}
	if err := k.pass(native.Ptr(&c.handle)).now(); err != nil {
		return nil, err
	}
	if c.handle == handle(k.value("MPI_COMM_NULL")) {
		return nil, nil
	}
	return c, c.queryRankAndSize()
}

// Library returns the library that the communicator belongs to.
func (c *Comm) Library() *Library {
	if c.missing() {
		return nil
	}
	return c.lib
}

// Rank returns the rank of this process, or [Undefined] for a nil communicator.
func (c *Comm) Rank() int {
	if c.missing() {
		return Undefined
	}
	return c.rank
}

// Size returns the number of ranks, which is 0 for a nil communicator.
func (c *Comm) Size() int {
	if c.missing() {
		return 0
	}
	return c.size
}

// Dup returns a communicator of the same ranks whose messages are its own.
func (c *Comm) Dup() (*Comm, error) { return c.begin("MPI_Comm_dup").comm(c).newComm() }

// Undefined is MPI_UNDEFINED, as a color or as a count.
const Undefined = -1

// Split returns the communicator of the ranks that give this color, ordered by
// key. For the color [Undefined] it returns nil.
func (c *Comm) Split(color, key int) (*Comm, error) {
	k := c.begin("MPI_Comm_split").comm(c)
	if color == Undefined {
		k.constant("MPI_UNDEFINED")
	} else {
		k.require(color >= 0, "color %d is negative", color).ints(color)
	}
	return k.ints(key).newComm()
}

// Free releases the communicator. All its ranks call it.
func (c *Comm) Free() error {
	if c.missing() {
		return errNil("MPI_Comm_free", "communicator")
	}
	return c.lib.free("MPI_Comm_free", &c.object)
}

// Abort ends the whole job with an exit status.
func (c *Comm) Abort(status int) error { return c.begin("MPI_Abort").comm(c).ints(status).do() }
