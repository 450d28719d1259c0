package native

import (
	"math"
	"runtime"
	"time"
	"unsafe"
)

// The most arguments of each class that a call takes. replay.h agrees.
const (
	maxWords  = 24
	maxFloats = 4
)

// An Arg is one argument of a C call.
type Arg struct {
	bits    uint64
	pointer unsafe.Pointer // keeps Go memory alive
	float   bool
}

// Integer is any C integer, enumeration, handle or address.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Int passes an integer. The caller checks that it fits the C type.
func Int[T Integer](v T) Arg { return Arg{bits: uint64(v)} }

// Float32 passes a float.
func Float32(v float32) Arg { return Arg{bits: uint64(math.Float32bits(v)), float: true} }

// Float64 passes a double.
func Float64(v float64) Arg { return Arg{bits: math.Float64bits(v), float: true} }

// Storing a pointer in sink moves its target to the heap, where it stays put
// while stacks move. The store is never executed.
var (
	sink  unsafe.Pointer //nolint:unused // it is for escape analysis alone
	never bool
)

// Ptr passes a pointer. Go memory stays alive as long as the call or the loop
// that holds the argument; if C keeps it longer, the caller pins it.
func Ptr[T any](p *T) Arg {
	if never {
		sink = unsafe.Pointer(p)
	}
	return Arg{pointer: unsafe.Pointer(p)}
}

// Slice passes the address of a slice's first element.
func Slice[T any](s []T) Arg { return Ptr(unsafe.SliceData(s)) }

// Plus moves a pointer by some bytes. Unlike a Go pointer, it may leave its object.
func (a Arg) Plus(bytes int) Arg {
	a.bits += uint64(bytes)
	return a
}

// String passes a copy of s that ends in a zero byte.
func String(s string) Arg { return Slice(append([]byte(s), 0)) }

// frame is struct hb_call of replay.h.
type frame struct {
	function uintptr
	words    uint32 // how many of word are used
	checked  uint32
	word     [maxWords]uint64
	float    [maxFloats]uint64
}

func newFrame(f Symbol, args []Arg) frame {
	if f == 0 {
		panic("native: call of a symbol that was not found")
	}
	fr := frame{function: uintptr(f)}
	floats := 0
	for _, arg := range args {
		if arg.float {
			fr.float[floats] = arg.bits
			floats++
		} else {
			fr.word[fr.words] = arg.bits + uint64(uintptr(arg.pointer))
			fr.words++
		}
	}
	return fr
}

// Call calls the function and returns its integer or pointer result. The upper
// half of a C int is garbage: convert it with int32.
func (f Symbol) Call(args ...Arg) uintptr {
	result := invoke(newFrame(f, args))
	runtime.KeepAlive(args)
	return result
}

// A Call is a recorded call, to be made later or replayed.
type Call struct {
	Func Symbol
	Args []Arg
	// Status, if set, says that the function returns an int that is 0 on
	// success, and turns any other into an error.
	Status func(code int32) error
}

// Record returns the call of f whose result is of no interest.
func (f Symbol) Record(args ...Arg) Call { return Call{Func: f, Args: args} }

// Checked returns the call with its Status set.
func (c Call) Checked(status func(code int32) error) Call {
	c.Status = status
	return c
}

// Do makes the call once.
func (c Call) Do() error {
	if code := int32(c.Func.Call(c.Args...)); c.Status != nil && code != 0 {
		return c.Status(code)
	}
	return nil
}

// A Loop replays recorded iterations from C.
type Loop struct {
	calls  []Call
	frames []frame
	length int // calls in an iteration
}

// NewLoop returns the loop that cycles through the iterations, which all have
// the same number of calls.
func NewLoop(iterations ...[]Call) *Loop {
	l := &Loop{length: len(iterations[0])}
	for _, iteration := range iterations {
		if len(iteration) != l.length {
			panic("native: iterations of unequal length")
		}
		for _, call := range iteration {
			fr := newFrame(call.Func, call.Args)
			if call.Status != nil {
				fr.checked = 1
			}
			l.calls, l.frames = append(l.calls, call), append(l.frames, fr)
		}
	}
	return l
}

// Repeat returns the loop whose every iteration makes the calls.
func Repeat(calls ...Call) *Loop { return NewLoop(calls) }

// Run replays n iterations, from the first, and returns the time that they
// took by the monotonic clock, read in C. It stops at a call that fails.
func (l *Loop) Run(n int) (time.Duration, error) {
	restrainSysmon()
	defer releaseSysmon()
	elapsed, failed, code := replay(l.frames, n*l.length)
	runtime.KeepAlive(l)
	if code != 0 {
		return 0, l.calls[failed].Status(code)
	}
	return elapsed, nil
}
