package collective

import (
	"errors"
	"sync"
	"unsafe"

	"github.com/hpcbench/hpcbench/bench"
	custom "github.com/hpcbench/hpcbench/internal/native/operators"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

// handles are the MPI objects that the calls of a case share.
type handles struct {
	env  *bench.Env
	comm *mpi.Comm
	typ  *mpi.Datatype
	op   *mpi.Op
	// frees release the three. Each acts only once.
	frees []func() error
}

// newHandles makes the communicator, the datatype and the operator of a case. They
// are freed when the trial ends.
func newHandles(env *bench.Env, p *params, l *layout) (*handles, error) {
	comm, err := p.comm.within(impl.World(env))
	if err != nil {
		return nil, err
	}
	h := &handles{env: env, comm: comm}
	if p.comm != commWorld { // The case's own communicator belongs to the harness.
		h.own(comm.Free)
	}
	if p.isUserDefined() {
		return h, h.createAmidDecoys(p, l)
	}
	h.op = p.op.predefined
	h.typ = p.typ.datatype
	if p.op.indexed {
		h.typ = p.typ.pair
	}
	return h, p.typ.checkSize(comm.Library(), h.typ, l.format.size())
}

// createAmidDecoys makes as many user operators and datatypes as are to be alive.
// The ones in use are neither the first nor the last of many.
func (h *handles) createAmidDecoys(p *params, l *layout) error {
	for i := range p.alive {
		var err error
		if i == p.alive*2/3 {
			err = h.create(p, l)
		} else {
			err = h.createDecoy(l.format, i)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// create makes the derived datatype and the user operator.
func (h *handles) create(p *params, l *layout) error {
	var err error
	h.typ, err = h.comm.Library().Commit(l.datatype())
	if err != nil {
		return err
	}
	h.own(h.typ.Free)
	h.op, err = newUserOperator(h.comm.Library(), p, l)
	if err != nil {
		return err
	}
	h.own(h.op.Free)
	return nil
}

// foldOperator returns the operator as call=fold has it, or nil if that lacks it.
func (p *params) foldOperator() *array.Operator { return array.FindOperator(p.op.name, p.typ.name) }

func newUserOperator(library *mpi.Library, p *params, l *layout) (*mpi.Op, error) {
	commutative := p.op.commutes()
	if p.inGo {
		return mpi.NewRawOp(library, commutative, l.goOperator(p.foldOperator()))
	}
	return mpi.NewCOp(library, commutative, uintptr(custom.UserFunction(p.op.name, p.typ.name)))
}

// own has a handle freed when the trial ends, unless release comes first.
func (h *handles) own(free func() error) {
	once := sync.OnceValue(free)
	h.frees = append(h.frees, once)
	h.env.Defer(once)
}

// release frees the handles, which calls in progress must survive. In a library that
// does not count its references, a decoy then takes their place.
func (h *handles) release(f *format) error {
	var err error
	for _, free := range h.frees {
		err = errors.Join(err, free())
	}
	return errors.Join(err, h.createDecoy(f, 0))
}

// createDecoy makes a datatype and an operator with which the call would go wrong.
// Each number gives the datatype another extent.
func (h *handles) createDecoy(f *format, number int) error {
	library := h.comm.Library()
	wider := &layout{format: f, name: padded, offsets: f.offsets, extent: f.extent * (2 + number), bundle: 1}
	typ, err := library.Commit(wider.datatype())
	if err != nil {
		return err
	}
	h.env.Defer(typ.Free)
	op, err := mpi.NewRawOp(library, true, func(_, _ unsafe.Pointer, _ int) {})
	if err != nil {
		return err
	}
	h.env.Defer(op.Free)
	return nil
}
