package mpi

import "github.com/hpcbench/hpcbench/native"

// A handle holds MPI's name for an object. An ABI with 4-byte handles reads and
// writes its first half, which on our little-endian targets is the low one.
type handle uint64

// An object is a communicator, a datatype or an operator.
type object struct {
	predefined string // the object's name in C, or "" if it has a handle of its own
	handle     handle
	freed      bool
}

// handleOf returns the handle of an object, which must not have been freed.
func (k *call) handleOf(o *object) handle {
	if o.predefined != "" {
		return handle(k.value(o.predefined))
	}
	k.require(!o.freed, "an argument has been freed")
	return o.handle
}

// object passes the handle of an object.
func (k *call) object(o *object) *call { return k.pass(native.Int(k.handleOf(o))) }

// free calls a function such as MPI_Type_free. It does nothing to a predefined object.
func (l *Library) free(function string, o *object) error {
	if o.predefined != "" {
		return nil
	}
	k := l.begin(function)
	h := k.handleOf(o)
	o.freed = true
	return k.pass(native.Ptr(&h)).do()
}
