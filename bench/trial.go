package bench

import (
	"fmt"
	"time"
)

// A Kernel is an implementation bound to the buffers of one case.
type Kernel struct {
	// Run does iterations 0 to n-1 and returns the time that they took. Go
	// code uses [Loop], and native code the replay loop.
	Run func(n int) (time.Duration, error)
	// Load, if set, follows each reset, untimed: it copies buffers to a device.
	Load func() error
	// Store, if set, comes before each verification, untimed: it copies them back.
	Store func() error
	// Fetch, if set, is Store for the outputs alone. It saves the time of copying
	// the inputs back after each of many calls.
	Fetch func() error
	// Plan is the time that making the plan or handle took. It is reported apart.
	Plan time.Duration
	// Sustained is for compute-bound work on a GPU, which is timed in its steady state.
	Sustained bool
}

// A Trial is one prepared case. The harness calls Reset, Load, Run once or
// more, Store and Verify, and may repeat that. On several ranks each rank
// makes the same calls with the same counts.
type Trial struct {
	Kernel
	// Outputs lists all the memory that Verify judges. The harness poisons it, and
	// while timing it skips Verify if the outputs are the same as ones that passed.
	// So a timed trial's inputs must be the same after every Reset. A trial that
	// lists no outputs poisons its own, and is always verified.
	Outputs []Output
	// Reset restores the inputs that Run overwrites. It may be nil.
	Reset func()
	// Slots is for a kernel that overwrites its input: it has this many copies,
	// iteration i uses copy i, and one Run of at most Slots iterations follows
	// each Reset. It is 0 for a kernel that can be repeated at will.
	Slots int
	// Calls is how many of the timed calls an iteration makes, if that is more than one and
	// Verify judges each, as in a window of messages.
	Calls int
	// SettlesSlowly is set if the first few iterations, and the first after a reset, are slower
	// than the rest. The trial then gets another warm-up, and a sample of at least 60 ms.
	SettlesSlowly bool
	// Even is set if every rank has the same work, so that one which takes far
	// longer is at fault.
	Even bool
	// Verify judges what the last Run, of n iterations, wrote: with Slots, the
	// result of each. It returns a *[Wrong] for a wrong result. The harness itself
	// checks guard zones and frozen buffers.
	Verify func(n int) error
}

// Loop returns the kernel that calls f for each iteration.
func Loop(f func(i int)) Kernel {
	return Kernel{Run: func(n int) (time.Duration, error) {
		start := time.Now()
		for i := range n {
			f(i)
		}
		return time.Since(start), nil
	}}
}

// Wrong is the error of a result that was delivered and is not right. After
// any other error the harness distrusts the process and starts a new worker.
type Wrong struct {
	// Property names what does not hold, in a few words that are the same for
	// every case with this cause: "stable order". Reports group by it.
	Property string
	// Detail gives the values: "C[0,0] = 7.25, want 0 (15 of 15 elements differ)".
	Detail string
}

// Wrongf returns a *[Wrong] with a formatted detail.
func Wrongf(property, format string, args ...any) error {
	return &Wrong{Property: property, Detail: fmt.Sprintf(format, args...)}
}

func (w *Wrong) Error() string { return w.Property + ": " + w.Detail }

// Unfit is the error with which Prepare declines a case for a reason that only
// a worker can know, such as the size of the device's memory. A preset skips
// the case; if the user asked for it, the command fails with exit status 2.
type Unfit struct{ Reason string }

func (u *Unfit) Error() string { return u.Reason }

// Obstacle wraps an error of hpcbench or of the environment, such as a full disk
// or a compiler that fails. It says nothing of the implementation, so the case
// gets no verdict, and the command's exit status is 2. On several ranks,
// only Prepare may return one, after its last collective call.
type Obstacle struct{ Err error }

func (o *Obstacle) Error() string { return o.Err.Error() }

func (o *Obstacle) Unwrap() error { return o.Err }
