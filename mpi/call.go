package mpi

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/hpcbench/hpcbench/native"
)

// An Error is a failure that MPI reported.
type Error struct {
	Function string // MPI_Recv
	Code     int
	Text     string // from MPI_Error_string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s (code %d)", e.Function, e.Text, e.Code) }

// A handle holds MPI's name for an object. An ABI with 4-byte handles reads and
// writes its first half, which on our little-endian targets is the low one.
type handle uint64

// text receives a string and its length.
type text struct {
	chars  [textBytes]byte
	length int32
}

func (t *text) args() []native.Arg {
	return []native.Arg{native.Ptr(&t.chars), native.Ptr(&t.length)}
}

func (t *text) String() string {
	chars, _, _ := bytes.Cut(t.chars[:], []byte{0})
	return strings.TrimSpace(string(chars))
}

// A call gathers the arguments of one C function, in order. It keeps the first
// reason to refuse them, and is then never made.
type call struct {
	lib       *Library
	recording *Recording
	name      string
	args      []native.Arg
	kept      []native.Arg   // memory that the arguments reach but do not point to
	before    []native.Call  // what a replay does first
	spent     *time.Duration // if set, gains the time of the call
	err       error
}

func (l *Library) begin(name string) *call {
	if l.missing() {
		return refusal(name, "library")
	}
	return &call{lib: l, name: name, args: make([]native.Arg, 0, 12)}
}

// refusal starts a call that is never made, because a handle is nil or is the
// zero value of its type. The call takes arguments like any other.
func refusal(name, kind string) *call {
	k := &call{lib: new(Library), name: name}
	return k.lacks(kind)
}

// lacks refuses the call for a nil argument of some kind.
func (k *call) lacks(kind string) *call { return k.require(false, "the %s is nil", kind) }

func (k *call) pass(args ...native.Arg) *call {
	k.args = append(k.args, args...)
	return k
}

func (k *call) require(ok bool, format string, args ...any) *call {
	if !ok && k.err == nil {
		k.err = fmt.Errorf("%s: %s", k.name, fmt.Sprintf(format, args...))
	}
	return k
}

func (k *call) narrow(n int) int32 {
	if n < math.MinInt32 || n > math.MaxInt32 {
		k.require(false, "%d does not fit a C int", n)
	}
	return int32(n)
}

func (k *call) ints(values ...int) *call {
	for _, n := range values {
		k.pass(native.Int(k.narrow(n)))
	}
	return k
}

// narrowAll returns an array of C ints. It is never null, which some libraries
// refuse even with a count of 0.
func (k *call) narrowAll(values []int) []int32 {
	array := make([]int32, len(values), len(values)+1)
	for i, n := range values {
		array[i] = k.narrow(n)
	}
	return array
}

func (k *call) array(values []int) *call { return k.pass(native.Slice(k.narrowAll(values))) }

// addresses passes an array of MPI_Aint.
func (k *call) addresses(values []int) *call {
	return k.pass(native.Slice(append(make([]int, 0, len(values)+1), values...)))
}

// handles passes an array of handles.
func (k *call) handles(values []handle) *call {
	if abis[k.lib.abi].handleBytes == 8 {
		return k.pass(native.Slice(append(make([]handle, 0, len(values)+1), values...)))
	}
	array := make([]uint32, len(values), len(values)+1)
	for i, h := range values {
		array[i] = uint32(h)
	}
	return k.pass(native.Slice(array))
}

func (k *call) value(constant string) int64 {
	value, ok := k.lib.constants[constant]
	if !ok {
		k.require(false, "the library has no %s", constant)
	}
	return value
}

func (k *call) constant(name string) *call { return k.pass(native.Int(k.value(name))) }

// An object is a communicator, a datatype or an operator.
type object struct {
	predefined string // its name in C, or "" for one that has a handle
	handle     handle
	freed      bool
}

func (k *call) handleOf(o *object) handle {
	if o.predefined != "" {
		return handle(k.value(o.predefined))
	}
	k.require(!o.freed, "an argument has been freed")
	return o.handle
}

func (k *call) object(o *object) *call { return k.pass(native.Int(k.handleOf(o))) }

// errNil is the error of a function that was given nil for some kind of argument.
func errNil(function, kind string) error { return refusal(function, kind).err }

// free calls a function such as MPI_Type_free. Predefined objects need none.
func (l *Library) free(function string, o *object) error {
	if o.predefined != "" {
		return nil
	}
	k := l.begin(function)
	h := k.handleOf(o)
	o.freed = true
	return k.pass(native.Ptr(&h)).do()
}

func (k *call) timed(spent *time.Duration) *call {
	k.spent = spent
	return k
}

// do makes the call, or records it. MPI would end the process for a call
// outside its lifetime.
func (k *call) do() error {
	return k.require(k.lib.world != nil, "MPI is not initialized").require(!k.lib.finalized, "MPI is finalized").invoke()
}

// now is do for a call whose results are needed at once.
func (k *call) now() error { return k.require(k.recording == nil, "cannot be recorded").do() }

func (k *call) invoke() error {
	if k.err != nil {
		return k.err
	}
	function := k.lib.function(k.name)
	if function == 0 {
		return fmt.Errorf("%s: the library does not define it", k.name)
	}
	// The bound method keeps k, and so its memory, alive as long as the call.
	c := function.Record(k.args...).Checked(k.failure)
	if k.recording != nil {
		*k.recording = append(append(*k.recording, k.before...), c)
		return nil
	}
	if k.spent != nil {
		elapsed, err := native.Repeat(c).Run(1)
		*k.spent += elapsed
		return err
	}
	return c.Do()
}

func (k *call) failure(code int32) error {
	e := &Error{Function: k.name, Code: int(code), Text: "unknown error"}
	if k.lib.world != nil && k.name != "MPI_Error_string" {
		text := new(text)
		if err := k.lib.begin("MPI_Error_string").ints(e.Code).pass(text.args()...).do(); err != nil {
			return errors.Join(e, err)
		}
		e.Text = strings.Join(strings.Fields(text.String()), " ") // MPICH's has a line for each level of its stack
	}
	return e
}
