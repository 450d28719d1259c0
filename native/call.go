package native

import (
	"fmt"
	"runtime"
)

// The most arguments of each class that a call takes. replay.h agrees.
const (
	maxWords  = 24
	maxFloats = 4
)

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
		switch {
		case arg.float && floats == maxFloats:
			panic(fmt.Sprintf("native: a call takes at most %d floating-point arguments", maxFloats))
		case arg.float:
			fr.float[floats] = arg.bits
			floats++
		case fr.words == maxWords:
			panic(fmt.Sprintf("native: a call takes at most %d integers and pointers", maxWords))
		default:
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

// A Call is a recorded call, to be made later or replayed by a [Loop].
type Call struct {
	function Symbol
	args     []Arg
	status   func(code int32) error // nil if the result is ignored
}

// Record returns a call of f without making it. The call ignores f's result.
func (f Symbol) Record(args ...Arg) Call { return Call{function: f, args: args} }

// Checked is for a function that returns a C int which is 0 on success. The call
// that it returns fails with the error that status makes of any other code.
func (c Call) Checked(status func(code int32) error) Call {
	c.status = status
	return c
}

// Do makes the call once.
func (c Call) Do() error {
	code := int32(c.function.Call(c.args...))
	if c.status == nil || code == 0 {
		return nil
	}
	return c.status(code)
}
