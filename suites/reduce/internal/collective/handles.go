package collective

import (
	"errors"
	"sync"
	"unsafe"

	custom "github.com/hpcbench/hpcbench/internal/native/operators"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// join sets the communicator.
func (r *reduction) join() (err error) {
	r.comm = impl.World(r.env)
	switch rank := r.comm.Rank(); r.c.Get("comm") {
	case "reversed":
		r.comm, err = r.comm.Split(0, -rank)
	case "halves":
		r.comm, err = r.comm.Split(rank%2, rank)
	case "self":
		r.comm = r.comm.Library().Self()
	}
	if err == nil {
		r.own(r.comm.Free)
		r.root = r.c.Int("root") % r.comm.Size()
	}
	return err
}

// define sets the datatype and the operator.
func (r *reduction) define() error {
	if !isUserDefined(r.c) {
		t, op := typeOf(r.c), operatorOf(r.c)
		if r.typ, r.op = t.datatype, op.predefined; op.indexed {
			r.typ = t.pair
		}
		return t.measure(r.comm.Library(), r.typ, r.layout.size())
	}
	// The ones in use are made amid decoys.
	alive := r.c.Int("alive")
	for i := range alive {
		var err error
		if i == alive*2/3 {
			err = r.create()
		} else {
			err = r.decoy(i)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// create makes the derived datatype and the user operator.
func (r *reduction) create() (err error) {
	if r.typ, err = r.comm.Library().Commit(r.layout.datatype()); err != nil {
		return err
	}
	r.own(r.typ.Free)
	if r.op, err = r.userOperator(); err == nil {
		r.own(r.op.Free)
	}
	return err
}

func (r *reduction) userOperator() (*mpi.Op, error) {
	op := array.OperatorOf(r.c)
	commutative := operatorOf(r.c).family != maps
	if r.c.Get("callback") == "go" {
		return mpi.NewRawOp(r.comm.Library(), commutative, r.layout.goOperator(op))
	}
	return mpi.NewCOp(r.comm.Library(), commutative, uintptr(custom.UserFunction(op.Name, op.Type)))
}

// own has a handle freed when the trial ends, unless release comes first.
func (r *reduction) own(free func() error) {
	once := sync.OnceValue(free)
	r.frees = append(r.frees, once)
	r.env.Defer(once)
}

// release frees the handles, which calls in progress must survive. A decoy takes
// their place in a library that does not count its references.
func (r *reduction) release() (err error) {
	for _, free := range r.frees {
		err = errors.Join(err, free())
	}
	return errors.Join(err, r.decoy(0))
}

// decoy makes a datatype and an operator with which the call would go wrong.
func (r *reduction) decoy(i int) error {
	library, e := r.comm.Library(), r.layout.element
	shape := &layout{element: e, name: "padded", offsets: e.offsets, extent: e.extent * (2 + i), bundle: 1}
	typ, typeErr := library.Commit(shape.datatype())
	op, opErr := mpi.NewRawOp(library, true, func(_, _ unsafe.Pointer, _ int) {})
	if err := errors.Join(typeErr, opErr); err != nil {
		return err
	}
	r.env.Defer(func() error { return errors.Join(op.Free(), typ.Free()) })
	return nil
}
