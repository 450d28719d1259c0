package thrust

import (
	"fmt"

	"github.com/hpcbench/hpcbench/native"
)

// A Routine is one algorithm on one instantiation of a unit. If a call of it cannot allocate
// memory, the error wraps [native.ErrNoMemory].
type Routine struct {
	unit   *LoadedUnit
	name   string
	symbol native.Symbol
}

// Routine returns an algorithm of the unit's family on one of its instantiations.
func (u *LoadedUnit) Routine(algorithm, instantiation string) (Routine, error) {
	r := Routine{unit: u, name: algorithm + "_" + instantiation}
	err := u.library.Bind(map[string]*native.Symbol{"hb_call_" + r.name: &r.symbol})
	return r, err
}

// Args are the arguments of any routine; each ignores those that it has no use
// for. Addresses are the device's on a GPU, and on a CPU those of memory that
// does not move.
type Args struct {
	N int // elements in each array
	// Out is the array that is written. Sorts and foreach read it too.
	Out uintptr
	// Out2 is the 32-bit values of sortpairs.
	Out2 uintptr
	// In is the array that is read. A scan allows it to be Out.
	In uintptr
	// In2 is the bytes that flag the heads of segments, the 32-bit indices of
	// gather and scatter, or the second factor of innerproduct.
	In2 uintptr
	// Result takes one value. For fold, counting and innerproduct that is an element.
	// For unique it is the length, and for a search the index, or N if there is no
	// match, both as an int64. Thrust writes the result to the host's memory, and CUB
	// to the device's.
	Result uintptr
	// Scalars holds elements, on the host: the first of an exclusive scan, the
	// identity of a fold, or the value of a vector operation and then the step of
	// sequence.
	Scalars []byte

	Stream uintptr // a cudaStream_t
	// Scratch has ScratchSize bytes, as [Routine.ScratchSize] asks. On a GPU it is
	// aligned to 256 bytes, and elsewhere to 16.
	Scratch     uintptr
	ScratchSize int
}

func (r Routine) record(a Args, scratchSize *int) native.Call {
	return r.symbol.Record(
		native.Int(a.Out), native.Int(a.Out2), native.Int(a.In), native.Int(a.In2), native.Int(a.Result), native.Slice(a.Scalars),
		native.Int(a.N), native.Int(a.Stream), native.Int(a.Scratch), native.Ptr(scratchSize),
	).Checked(r.failure)
}

// failure explains a value of the shim's enum status.
func (r Routine) failure(status int32) error {
	const noMemory = 2
	message := native.GoString(r.unit.message.Call())
	if status == noMemory {
		return fmt.Errorf("%s: %w: %s", r.name, native.ErrNoMemory, message)
	}
	return fmt.Errorf("%s: %s", r.name, message)
}

// ScratchSize returns the bytes of scratch space that a call needs: at least 1.
func (r Routine) ScratchSize(a Args) (int, error) {
	var size int
	a.Scratch = 0
	err := r.record(a, &size).Do()
	return max(size, 1), err
}

// Record returns the call, to be made or replayed. A call of Thrust returns when
// the work is done, and a call of CUB when the work is queued on the stream.
// Record panics if a.Scratch is 0.
func (r Routine) Record(a Args) native.Call {
	if a.Scratch == 0 {
		panic("thrust: a call without scratch space")
	}
	return r.record(a, &a.ScratchSize)
}
