package mpi

import "github.com/hpcbench/hpcbench/native"

// PackSize returns the most bytes that [Comm.Pack] needs for count elements of t.
func (c *Comm) PackSize(count int, t *Datatype) (int, error) {
	return c.beginUnrecorded("MPI_Pack_size").ints(count).datatype(t).comm(c).integer()
}

// Pack writes the data of b to packed, from position, and returns the position
// after it. A recorded call starts from position at each replay.
func (c *Comm) Pack(b Buffer, packed []byte, position int) (int, error) {
	k := c.begin("MPI_Pack").buffer(b)
	after := k.packed(b, packed, position)
	err := k.comm(c).do()
	return int(*after), err
}

// Unpack fills b from packed, from position, and returns the position after
// what it has read.
func (c *Comm) Unpack(packed []byte, position int, b Buffer) (int, error) {
	k := c.begin("MPI_Unpack")
	after := k.packed(b, packed, position)
	err := k.buffer(b).comm(c).do()
	return int(*after), err
}

// packed passes a packed buffer, its size and a position, which it returns.
func (k *call) packed(b Buffer, packed []byte, position int) *int32 {
	k.require(!b.absent(), "there is no buffer")
	// Not every library checks that the data fits.
	if position < 0 || position > len(packed) || !b.absent() && float64(b.count)*float64(b.typ.size) > float64(len(packed)-position) {
		k.require(false, "%d elements of %s do not fit in %d bytes from position %d", b.count, b.typ, len(packed), position)
	}
	positions := &[2]int32{k.narrow(position), k.narrow(position)}
	if k.recording != nil {
		// The call advances the position, so the replay puts it back first.
		k.before = []native.Call{native.Interposed("memcpy").Record(native.Ptr(&positions[0]), native.Ptr(&positions[1]), native.Int(4))}
	}
	k.pointer(Bytes(packed)).ints(len(packed)).pass(native.Ptr(&positions[0]))
	return &positions[0]
}
