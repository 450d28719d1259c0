package parallel

import "runtime"

// A failure is how a part ended, if it did not return.
type failure struct {
	failed bool
	value  any // of its panic, or nil after runtime.Goexit
}

// abandoned is the panic that unwinds a part which waits for a failed one.
type abandoned struct{}

// original reports whether the part failed of itself, not because another had.
func (f failure) original() bool {
	_, followed := f.value.(abandoned)
	return f.failed && !followed
}

// raise panics or exits on the calling goroutine, as the part did on its own.
func (f failure) raise() {
	if f.value != nil {
		panic(f.value)
	}
	runtime.Goexit()
}

// setBroken tells the parts of a task whether to give up their waits.
func setBroken(task Task, broken bool) {
	if waiter, ok := task.(interface{ waits() *Waits }); ok {
		waiter.waits().broken.Store(broken)
	}
}
