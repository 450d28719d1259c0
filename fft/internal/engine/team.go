package engine

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// A Thread is one member of a team that runs a transform together.
type Thread struct {
	id    int // among all threads of the plan
	index int // within the team
	size  int // of the team
	team  *Team
	alone *Thread // the same thread as a team of one
}

// wait returns when the whole team has called it.
func (t *Thread) wait() {
	if t.size > 1 {
		t.team.barrier.Wait(&t.team.Waits, t.size)
	}
}

// share returns the thread's part of [0, n), in whole units.
func (t *Thread) share(n, unit int) (lo, hi int) {
	if t.size == 1 {
		return 0, n
	}
	return parallel.Range(n, unit, t.index, t.size)
}

// divide shares out count transforms of some bytes each. As a rule each thread does
// the transforms from lo to hi alone. If there are too few to go round, and they are
// worth splitting, the team does all of them together. The first result is the
// thread as a member of whichever team that is.
func (t *Thread) divide(count, bytes int) (team *Thread, lo, hi int) {
	if t.size == 1 {
		return t, 0, count
	}
	tooFew := count%t.size != 0 && count < 4*t.size
	if tooFew && bytes >= 2*threadBytes {
		return t, 0, count
	}
	lo, hi = t.share(count, 1)
	return t.alone, lo, hi
}

// Threads returns how many threads to use for transforms of a shape, on some
// bytes of complex data.
func Threads(limit int, shape []int, bytes int) int {
	if !hasKernels(product(shape)) {
		bytes *= 2 // A convolution works on about twice the data.
	}
	return max(1, min(parallel.Threads(limit), bytes/threadBytes))
}

// A Team runs transforms, one call at a time.
type Team struct {
	parallel.Waits
	threads []Thread
	barrier parallel.Barrier

	// These are the arguments of the call in progress.
	transform Transform
	dst, src  unsafe.Pointer
	count     int
}

// NewTeam returns a team of the given size.
func NewTeam(size int) *Team {
	team := &Team{threads: make([]Thread, size)}
	for i := range team.threads {
		alone := &Thread{id: i, size: 1}
		alone.alone = alone
		team.threads[i] = Thread{id: i, index: i, size: size, team: team, alone: alone}
	}
	return team
}

// Run does count transforms.
func (team *Team) Run(transform Transform, dst, src unsafe.Pointer, count int) {
	if len(team.threads) == 1 {
		transform.Run(&team.threads[0], dst, src, count)
		return
	}
	team.transform = transform
	team.dst = dst
	team.src = src
	team.count = count
	team.barrier = parallel.Barrier{} // A call that panicked may have left threads counted in it.
	parallel.Run(len(team.threads), team)
	// The team must not keep the caller's arrays alive.
	team.dst = nil
	team.src = nil
}

// Part implements [parallel.Task].
func (team *Team) Part(i, _ int) {
	team.transform.Run(&team.threads[i], team.dst, team.src, team.count)
}
