package thrust

import (
	"errors"
	"fmt"

	"github.com/hpcbench/hpcbench/native"
)

// ErrNoMemory is wrapped by the error of a routine that could not allocate.
var ErrNoMemory = errors.New("out of memory")

// A Routine is one algorithm on one member of a unit.
type Routine struct {
	part   *Part
	name   string
	symbol native.Symbol
}

// Routine returns an algorithm of the part's family on one of its members.
func (p *Part) Routine(algorithm, member string) (Routine, error) {
	r := Routine{part: p, name: algorithm + "_" + member}
	return r, p.library.Bind(map[string]*native.Symbol{"hb_call_" + r.name: &r.symbol})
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
	// Result takes the one element that fold, counting and innerproduct give, or
	// as an int64 the length that unique gives, or the index that a search does,
	// which is N for none. Thrust returns it to the host, and CUB leaves it on the
	// device.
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
	message := native.GoString(r.part.message.Call())
	if status == noMemory {
		return fmt.Errorf("%s: %w: %s", r.name, ErrNoMemory, message)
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

// Record returns the call, to be made or replayed. Thrust's returns when the
// work is done, and CUB's when it is queued on the stream.
func (r Routine) Record(a Args) native.Call {
	if a.Scratch == 0 {
		panic("thrust: a call without scratch space")
	}
	return r.record(a, &a.ScratchSize)
}
