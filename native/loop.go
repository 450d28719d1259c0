package native

import (
	"runtime"
	"time"
)

// A Loop replays recorded iterations from C, and times them.
type Loop struct {
	calls  []Call
	frames []frame
	length int // calls in an iteration
}

// NewLoop returns the loop that cycles through the iterations, of which there must
// be at least one. All must have the same number of calls.
func NewLoop(iterations ...[]Call) *Loop {
	l := &Loop{length: len(iterations[0])}
	for _, iteration := range iterations {
		if len(iteration) != l.length {
			panic("native: iterations of unequal length")
		}
		for _, call := range iteration {
			fr := newFrame(call.function, call.args)
			if call.status != nil {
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
		return 0, l.calls[failed].status(code)
	}
	return elapsed, nil
}
