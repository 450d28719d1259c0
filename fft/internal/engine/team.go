package engine

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// A Thread is one member of a team that runs a transform together.
type Thread struct {
	id      int // among all threads of the plan
	index   int // within the team
	size    int // of the team
	waits   *parallel.Waits
	barrier *parallel.Barrier // of the team
	alone   *Thread           // the same thread as a team of one
	half    *Thread           // the same thread in the first or the second half of the team
}

// wait returns when the whole team has called it.
func (t *Thread) wait() {
	if t.size > 1 {
		t.barrier.Wait(t.waits, t.size)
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
// worth splitting, the team does all of them together. A team that is too large for one
// transform first splits into halves, which share the transforms out. The first result
// is the thread as a member of whichever team that is.
func (t *Thread) divide(count, bytes int) (team *Thread, lo, hi int) {
	if t.size == 1 {
		return t, 0, count
	}
	tooFew := count%t.size != 0 && count < 4*t.size
	if !tooFew || bytes < 2*threadBytes {
		lo, hi = t.share(count, 1)
		return t.alone, lo, hi
	}
	if count == 1 || bytes >= t.size*leastShare {
		return t, 0, count
	}
	firstHalf := t.size / 2
	cut := (count*firstHalf + firstHalf) / t.size
	if t.index < firstHalf {
		return t.half.divide(cut, bytes)
	}
	team, lo, hi = t.half.divide(count-cut, bytes)
	return team, cut + lo, cut + hi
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
	threads  []Thread
	barriers []*parallel.Barrier // of the whole, of its halves, of theirs, and so on

	// These are the arguments of the call in progress.
	transform Transform
	dst, src  unsafe.Pointer
	count     int
	running   bool
}

// NewTeam returns a team of the given size.
func NewTeam(size int) *Team {
	team := new(Team)
	team.threads = team.members(0, size)
	return team
}

// members returns so many threads from the first on, as a team of their own.
func (team *Team) members(first, size int) []Thread {
	threads := make([]Thread, size)
	if size == 1 {
		threads[0] = Thread{id: first, size: 1, alone: &threads[0]}
		return threads
	}
	barrier := new(parallel.Barrier)
	team.barriers = append(team.barriers, barrier)
	index := 0
	for _, half := range [][]Thread{team.members(first, size/2), team.members(first+size/2, size-size/2)} {
		for i := range half {
			threads[index] = Thread{
				id: first + index, index: index, size: size,
				waits: &team.Waits, barrier: barrier, alone: half[i].alone, half: &half[i],
			}
			index++
		}
	}
	return threads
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
	if team.running {
		// The last call panicked, and may have left threads counted in a barrier.
		for _, barrier := range team.barriers {
			*barrier = parallel.Barrier{}
		}
	}
	team.running = true
	parallel.Run(len(team.threads), team)
	team.running = false
	// The team must not keep the caller's arrays alive.
	team.dst = nil
	team.src = nil
}

// Part implements [parallel.Task].
func (team *Team) Part(i, _ int) {
	team.transform.Run(&team.threads[i], team.dst, team.src, team.count)
}
