package native

import (
	"fmt"
	"sync"
	"sync/atomic"
)

// MaxCallbacks is the most callbacks that are alive at once. callback.c agrees.
const MaxCallbacks = 1 << 14

// A Callback is a Go function behind a C function pointer of its own. It is
// for interfaces that pass no user data, such as MPI's operators.
type Callback struct{ slot int }

var callbacks struct {
	functions [MaxCallbacks]atomic.Pointer[func(a, b, c, d uintptr)]
	sync.Mutex
	issued int // slots that have ever been used
	freed  []int
}

// NewCallback makes f callable from C, as a function that takes up to four
// integers or pointers and returns nothing.
func NewCallback(f func(a, b, c, d uintptr)) (*Callback, error) {
	callbacks.Lock()
	defer callbacks.Unlock()
	slot := callbacks.issued
	switch last := len(callbacks.freed) - 1; {
	case last >= 0:
		slot, callbacks.freed = callbacks.freed[last], callbacks.freed[:last]
	case slot == MaxCallbacks:
		return nil, fmt.Errorf("%d callbacks are alive, which is the limit", MaxCallbacks)
	default:
		callbacks.issued++
	}
	callbacks.functions[slot].Store(&f)
	return &Callback{slot}, nil
}

// Symbol returns the C function.
func (c *Callback) Symbol() Symbol { return entry(c.slot) }

// Free gives the function pointer back, once C will call it no more.
func (c *Callback) Free() {
	callbacks.Lock()
	defer callbacks.Unlock()
	callbacks.functions[c.slot].Store(nil)
	callbacks.freed = append(callbacks.freed, c.slot)
}
