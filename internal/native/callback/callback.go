// Package callback gives a Go function a C function pointer of its own. That is
// for interfaces that pass no user data, such as MPI's operators.
package callback

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/hpcbench/hpcbench/native"
)

// Limit is the most callbacks that are alive at once. callback.c has as many entry points.
const Limit = 1 << 14

// A Callback is a Go function that C can call.
type Callback struct{ slot int }

// functions holds the Go function behind each entry point.
var functions [Limit]atomic.Pointer[func(a, b, c, d uintptr)]

var slots struct {
	sync.Mutex
	issued int // the number that have ever been used
	freed  []int
}

// New makes f callable from C, as a function that takes up to four integers or
// pointers and returns nothing.
func New(f func(a, b, c, d uintptr)) (*Callback, error) {
	slots.Lock()
	defer slots.Unlock()
	var slot int
	switch last := len(slots.freed) - 1; {
	case last >= 0:
		slot = slots.freed[last]
		slots.freed = slots.freed[:last]
	case slots.issued == Limit:
		return nil, fmt.Errorf("%d callbacks are alive, which is the limit", Limit)
	default:
		slot = slots.issued
		slots.issued++
	}
	functions[slot].Store(&f)
	return &Callback{slot}, nil
}

// Symbol returns the C function.
func (c *Callback) Symbol() native.Symbol { return native.Symbol(entry(c.slot)) }

// Free gives the function pointer back. C must not call it afterwards.
func (c *Callback) Free() {
	slots.Lock()
	defer slots.Unlock()
	functions[c.slot].Store(nil)
	slots.freed = append(slots.freed, c.slot)
}
