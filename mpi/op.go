package mpi

import (
	"errors"
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/native/callback"
	"github.com/hpcbench/hpcbench/native"
)

// An Op is an operator of reductions. It must be associative.
type Op struct {
	object
	lib      *Library
	callback *callback.Callback
	element  int // the bytes of the function's element type, or 0 if it has none
}

// missing reports whether op is nil or the zero value.
func (op *Op) missing() bool { return op == nil || (op.lib == nil && op.predefined == "") }

// takes reports whether each element of t lies within one element of the operator's Go type.
func (op *Op) takes(t *Datatype) bool {
	return op.element == 0 || (t.extent == op.element && t.low >= 0 && t.high <= op.element)
}

// NewOp returns the operator whose combine sets inout[i] = in[i] ⊕ inout[i],
// where in comes from the lower ranks.
//
// It serves any datatype whose extent is the size of T. If the datatype has
// gaps, combine must touch only the fields that are data: MPI's own buffers may
// end with the last of them.
func NewOp[T any](l *Library, commutative bool, combine func(in, inout []T)) (*Op, error) {
	if combine == nil {
		return nil, errNil("MPI_Op_create", "function")
	}
	op, err := NewRawOp(l, commutative, func(in, inout unsafe.Pointer, n int) {
		combine(unsafe.Slice((*T)(in), n), unsafe.Slice((*T)(inout), n))
	})
	if err == nil {
		op.element = cast.Size[T]()
	}
	return op, err
}

// NewRawOp is [NewOp] for a datatype that no Go type describes, such as one
// with negative displacements. The pointers are the origins of the first of n elements.
func NewRawOp(l *Library, commutative bool, combine func(in, inout unsafe.Pointer, n int)) (*Op, error) {
	if combine == nil {
		return nil, errNil("MPI_Op_create", "function")
	}
	if l.missing() {
		return nil, errNil("MPI_Op_create", "library")
	}
	function, err := callback.New(func(in, inout, length, _ uintptr) {
		if n := int(*(*int32)(native.Pointer(length))); n > 0 {
			combine(native.Pointer(in), native.Pointer(inout), n)
		}
	})
	if err != nil {
		return nil, err
	}
	op, err := NewCOp(l, commutative, uintptr(function.Symbol()))
	if err != nil {
		function.Free()
		return nil, err
	}
	op.callback = function
	return op, nil
}

// NewCOp returns the operator of the MPI_User_function at an address. MPI calls
// it without entering Go.
func NewCOp(l *Library, commutative bool, function uintptr) (*Op, error) {
	if function == 0 {
		return nil, errors.New("MPI_Op_create: the function is null")
	}
	op := &Op{lib: l}
	k := l.begin("MPI_Op_create").pass(native.Int(function)).ints(flags(commutative)...)
	if err := k.pass(native.Ptr(&op.handle)).do(); err != nil {
		return nil, err
	}
	return op, nil
}

// Free releases the operator, which no pending request may use. It does nothing
// to a predefined one.
func (op *Op) Free() error {
	if op.missing() {
		return errNil("MPI_Op_free", "operator")
	}
	err := op.lib.free("MPI_Op_free", &op.object)
	if op.callback != nil {
		op.callback.Free()
		op.callback = nil
	}
	return err
}
