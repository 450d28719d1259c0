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

// packed passes a packed buffer, its size and a position. It returns the address
// of that position, which the call advances past the data of b.
func (k *call) packed(b Buffer, packed []byte, position int) *int32 {
	switch {
	case b.absent():
		k.require(false, "there is no buffer")
	case position < 0:
		k.require(false, "position %d is negative", position)
	default:
		// Not every library checks that the data fits.
		end := float64(position) + float64(max(b.count, 0))*float64(b.typ.size)
		if end > float64(len(packed)) {
			k.tooShort("packed has %d bytes, need %.0f for %d elements of %s from position %d", len(packed), end, b.count, b.typ, position)
		}
	}
	k.narrow(b.count) // The large-count functions take a wider position.
	start := k.narrow(position)
	current := start
	if k.recording != nil {
		// Each replay first puts the position back.
		restore := native.Interposed("memcpy").Record(native.Ptr(&current), native.Ptr(&start), native.Int(4))
		k.before = []native.Call{restore}
	}
	k.pointer(Bytes(packed)).ints(len(packed)).pass(native.Ptr(&current))
	return &current
}
