package engine

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// A Thread is one member of a team that runs a transform together.
type Thread struct {
	id          int // among all threads of the plan
	index, size int // within the team
	team        *Team
	alone       *Thread // the same thread as a team of one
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

// divide shares out count transforms of some bytes each. It returns the team
// that the thread is in for its part: itself alone, unless there are too few
// transforms to go round and they are worth splitting.
func (t *Thread) divide(count, bytes int) (team *Thread, lo, hi int) {
	if t.size == 1 || count%t.size != 0 && count < 4*t.size && bytes >= 2*threadBytes {
		return t, 0, count
	}
	lo, hi = t.share(count, 1)
	return t.alone, lo, hi
}

// Threads returns how many threads to use for transforms of a shape, on some
// bytes of complex data.
func Threads(limit int, shape []int, bytes int) int {
	if !hasKernels(product(shape)) {
		bytes *= 2 // a convolution has about as much again
	}
	return max(1, min(parallel.Threads(limit), bytes/threadBytes))
}

// A Team runs transforms, one call at a time.
type Team struct {
	parallel.Waits
	threads []Thread
	barrier parallel.Barrier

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
func (m *Team) Run(transform Transform, dst, src unsafe.Pointer, count int) {
	if len(m.threads) == 1 {
		transform.Run(&m.threads[0], dst, src, count)
		return
	}
	m.transform, m.dst, m.src, m.count = transform, dst, src, count
	m.barrier = parallel.Barrier{} // A call that panicked may have left threads counted in it.
	parallel.Run(len(m.threads), m)
	m.dst, m.src = nil, nil
}

// Part implements [parallel.Task].
func (m *Team) Part(i, _ int) { m.transform.Run(&m.threads[i], m.dst, m.src, m.count) }
