// Package cuda binds the driver API of CUDA 12 and 13 at run time, and finds
// the toolkit that goes with it.
//
// [Open] makes a GPU's primary context current on the calling thread, which
// must stay locked to its goroutine: cuBLAS, cuFFT and Thrust find the context
// there. A [Device] has one stream, and a [Timer] times calls on it by events.
//
// Each C function and constant is declared once, in an [API]. Package cudatest
// has a C compiler hold those declarations to NVIDIA's headers.
package cuda

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hpcbench/hpcbench/native"
)

// An API is the functions of one NVIDIA library that return its status type,
// in which 0 is success.
type API struct {
	// Statuses spells each status as the library's header does. The driver has
	// no such list, since it has a function that tells.
	Statuses map[int32]string
	// StatusName, if set, asks the library for the name of a status.
	StatusName func(status int32) string
	// OutOfMemory is the name of the status that means no device memory, if there is one.
	OutOfMemory string
	// Functions and Constants are those declared so far.
	Functions []*Function
	Constants map[string]int32
}

// Constant adds a constant of the library's header to the API, and returns it.
func (a *API) Constant(name string, value int32) int32 {
	if a.Constants == nil {
		a.Constants = map[string]int32{}
	}
	a.Constants[name] = value
	return value
}

func (a *API) failure(function string, status int32) error {
	name := a.Statuses[status]
	if a.StatusName != nil {
		name = a.StatusName(status)
	}
	name = cmp.Or(name, "an unknown status")
	return &Error{Function: function, Name: name, Status: status, outOfMemory: name == a.OutOfMemory}
}

// A Function is a declared C function. It can be called once its API is bound.
type Function struct {
	Name       string // the symbol, with the suffix that the header's macro adds
	Parameters string // C types, separated by commas
	Result     string // the C type, unless it is the status

	api    *API
	symbol native.Symbol
}

// Declare adds a function to the API.
func (a *API) Declare(name, parameters string) *Function {
	f := &Function{Name: name, Parameters: parameters, api: a}
	a.Functions = append(a.Functions, f)
	return f
}

// DeclareText adds a function that returns a string of the library's own.
func (a *API) DeclareText(name, parameters string) *Function {
	f := a.Declare(name, parameters)
	f.Result = "const char *"
	return f
}

// Text calls a function from [API.DeclareText].
func (f *Function) Text(args ...native.Arg) string { return native.GoString(f.symbol.Call(args...)) }

// Bind looks up every declared function.
func (a *API) Bind(library *native.Library) error {
	symbols := map[string]*native.Symbol{}
	for _, f := range a.Functions {
		symbols[f.Name] = &f.symbol
	}
	return library.Bind(symbols)
}

// Record returns a call whose status is checked.
func (f *Function) Record(args ...native.Arg) native.Call {
	parameters := strings.Count(f.Parameters, ",") + 1
	if f.Parameters == "void" {
		parameters = 0
	}
	if len(args) != parameters {
		panic(fmt.Sprintf("cuda: %d arguments for %s(%s)", len(args), f.Name, f.Parameters))
	}
	return f.RecordWords(args...)
}

// RecordWords is Record for a function that takes a structure, whose words the caller has laid out.
func (f *Function) RecordWords(words ...native.Arg) native.Call {
	return f.symbol.Record(words...).Checked(func(status int32) error { return f.api.failure(f.Name, status) })
}

// Do makes the call at once.
func (f *Function) Do(args ...native.Arg) error { return f.Record(args...).Do() }

// An Error is a status other than success.
type Error struct {
	Function string // cuMemAlloc_v2
	Name     string // CUDA_ERROR_OUT_OF_MEMORY
	Status   int32

	outOfMemory bool
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s returned %s (%d)", e.Function, e.Name, e.Status)
}

// Is makes a status that means no device memory match [native.ErrNoMemory].
func (e *Error) Is(target error) bool { return e.outOfMemory && target == native.ErrNoMemory }

// Absent is the error of a part of CUDA that is not installed in a usable
// version, as opposed to one that fails.
type Absent struct {
	Reason string
	Fix    string
}

func (a *Absent) Error() string { return a.Reason + "; " + a.Fix }

// Unwrap makes the error match [native.ErrNotFound].
func (*Absent) Unwrap() error { return native.ErrNotFound }
