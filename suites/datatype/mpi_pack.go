package datatype

import (
	"cmp"
	"errors"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

// An mpiType is a type that MPI_Pack and MPI_Unpack move, in some number of calls.
type mpiType struct {
	layout.MPIType
	env    *bench.Env
	pieces int
	origin origin
}

// commitMPI returns the committer of the types of a case.
func commitMPI(p params) committer {
	return func(env *bench.Env, v layout.View) (committed, error) {
		t, err := p.children.CommitAssuming(impl.World(env).Library(), v, env.Assumed)
		if err != nil {
			return nil, err
		}
		return mpiType{t, env, p.pieces, p.origin}, nil
	}
}

func (t mpiType) cost() time.Duration { return t.Cost }

func (t mpiType) free() error { return t.Free() }

func (t mpiType) measures() (reference.Measures, error) { return t.Measures() }

// A packCall is MPI_Pack or MPI_Unpack on a given packed buffer. It returns the next position.
type packCall func(c *mpi.Comm, b mpi.Buffer, position int) (int, error)

func (t mpiType) pack(packed, memory []byte) (bench.Kernel, error) {
	return t.kernel(memory, func(c *mpi.Comm, b mpi.Buffer, position int) (int, error) { return c.Pack(b, packed, position) })
}

func (t mpiType) unpack(memory, packed []byte) (bench.Kernel, error) {
	return t.kernel(memory, func(c *mpi.Comm, b mpi.Buffer, position int) (int, error) { return c.Unpack(packed, position, b) })
}

// kernel replays the calls of a timed case. A replay does not return positions, so
// a check makes the calls from Go.
func (t mpiType) kernel(memory []byte, call packCall) (bench.Kernel, error) {
	if t.origin == originBottom {
		absolute, err := t.Absolute(memory)
		if err != nil {
			return bench.Kernel{}, err
		}
		t.env.Defer(absolute.Free)
		t.MPIType = absolute
	}
	world := impl.World(t.env)
	recording, err := world.Record(func(c *mpi.Comm) error { return t.movePieces(c, memory, call, false) })
	if err != nil {
		return bench.Kernel{}, t.Blame(err)
	}
	if t.env.Timed {
		return bench.Kernel{Run: recording.Replay}, nil
	}
	return impl.LoopUntilError(func(int) error { return cmp.Or(t.movePieces(world, memory, call, true), t.verifyPackSize()) }), nil
}

func (t mpiType) movePieces(c *mpi.Comm, memory []byte, call packCall, verifyPositions bool) error {
	for piece := range t.pieces {
		lo := t.firstOf(piece)
		hi := t.firstOf(piece + 1)
		position, err := call(c, t.Part(memory, lo, hi), lo*t.Element.Size())
		if refusal, ok := errors.AsType[*mpi.Error](err); ok && t.origin == originBottom {
			// No other rank waits for this call, so the worker can go on.
			return bench.Wrongf("packing at MPI_BOTTOM", "%v", refusal)
		}
		if err != nil {
			return err
		}
		moved := layout.View{Element: t.Element, Count: hi}
		if verifyPositions && position != moved.Size() {
			return bench.Wrongf("position after packing", "position %d, want %d, for %s", position, moved.Size(), moved)
		}
	}
	return nil
}

// firstOf returns the first element of a piece. Pieces grow, so that calls differ in
// their counts, and the first of many are empty.
func (t mpiType) firstOf(piece int) int { return t.Count * piece / t.pieces * piece / t.pieces }

func (t mpiType) verifyPackSize() error {
	bound, err := impl.World(t.env).PackSize(t.Count, t.Handle)
	if err == nil && bound < t.Size() {
		return bench.Wrongf("room for packing", "MPI_Pack_size gives %d bytes, want at least %d, for %s", bound, t.Size(), t.View)
	}
	return err
}
