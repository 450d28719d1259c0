package mpi

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"github.com/hpcbench/hpcbench/native"
)

// A text receives a string and its length from the library.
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

// A call gathers the arguments of one C function, in order:
//
//	c.begin("MPI_Bcast").buffer(b).ints(root).comm(c).do()
//
// Each step checks its argument. The call keeps the first error, and is then never made.
type call struct {
	lib       *Library
	recording *Recording
	name      string
	args      []native.Arg
	kept      []native.Arg   // memory that the arguments reach but do not point to
	before    []native.Call  // what a replay does first
	spent     *time.Duration // if set, gains the time of the call
	large     bool           // whether it goes to the large-count function
	garbage   bool           // whether it passes garbage for ignored arguments
	err       error
}

// begin starts a call of the named function.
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

// pass appends arguments without checking them.
func (k *call) pass(args ...native.Arg) *call {
	k.args = append(k.args, args...)
	return k
}

// require refuses the call unless ok holds.
func (k *call) require(ok bool, format string, args ...any) *call {
	if !ok && k.err == nil {
		k.err = fmt.Errorf("%s: %s", k.name, fmt.Sprintf(format, args...))
	}
	return k
}

// tooShort refuses the call for a slice that is too short.
func (k *call) tooShort(format string, args ...any) *call {
	if k.err == nil {
		k.err = fmt.Errorf("mpi: %s, in %s", fmt.Sprintf(format, args...), k.name)
	}
	return k
}

// narrow returns n as a C int, which it must fit.
func (k *call) narrow(n int) int32 {
	if exceedsInt(n) {
		k.require(false, "%d does not fit a C int", n)
	}
	return int32(n)
}

// ints passes each value as a C int.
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

// array passes an array of C ints.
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

// value returns the library's value of a constant or of a predefined handle.
func (k *call) value(constant string) int64 {
	value, ok := k.lib.constants[constant]
	if !ok {
		k.require(false, "the library has no %s", constant)
	}
	return value
}

// constant passes the value of a constant.
func (k *call) constant(name string) *call { return k.pass(native.Int(k.value(name))) }

// timed has the time of the call, measured in C, added to spent.
func (k *call) timed(spent *time.Duration) *call {
	k.spent = spent
	return k
}

// do makes the call, or records it. It refuses a call before MPI_Init or after
// MPI_Finalize, for which MPI would end the process.
func (k *call) do() error {
	k.require(k.lib.world != nil, "MPI is not initialized")
	k.require(!k.lib.finalized, "MPI is finalized")
	return k.invoke()
}

// now makes a call whose results are needed at once, and which so cannot be recorded.
func (k *call) now() error { return k.require(k.recording == nil, "cannot be recorded").do() }

// integer ends a call whose last argument receives an int.
func (k *call) integer() (int, error) {
	var n int32
	err := k.pass(native.Ptr(&n)).now()
	return int(n), err
}

// integers ends a call whose last argument is an array of ints that it updates.
func (k *call) integers(values []int) ([]int, error) {
	array := k.narrowAll(values)
	err := k.pass(native.Slice(array)).now()
	results := make([]int, len(array))
	for i, n := range array {
		results[i] = int(n)
	}
	return results, err
}

// invoke makes or records the call, whether or not MPI is initialized.
func (k *call) invoke() error {
	if k.err != nil {
		return k.err
	}
	function := k.lib.function(k.symbol())
	if function == 0 {
		return fmt.Errorf("%s: the library does not define it", k.symbol())
	}
	// The bound method keeps k, and so its memory, alive as long as the call.
	c := function.Record(k.args...).Checked(k.failure)
	if k.recording != nil {
		*k.recording = append(*k.recording, k.before...)
		*k.recording = append(*k.recording, c)
		return nil
	}
	if k.spent != nil {
		elapsed, err := native.Repeat(c).Run(1)
		*k.spent += elapsed
		return err
	}
	return c.Do()
}
