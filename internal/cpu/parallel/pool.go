package parallel

import (
	"runtime"
	"slices"
	"sync"
)

// A worker is a goroutine that does one part of a task at a time.
type worker struct {
	start, done signal
	// number counts from 1. It is the worker's part, unless tasks nest or run concurrently.
	number int
	team   *team
	part   int
	_      [40]byte // fills the cache line
}

func newWorker(number int) *worker {
	w := &worker{number: number, start: signal{wake: make(chan int, 1)}, done: signal{wake: make(chan int, 1)}}
	go w.serve(thisCPU())
	return w
}

func (w *worker) serve(callersCPU int) {
	leaveCPU(callersCPU)
	// Only a part that fails ends the loop. Nothing can stop runtime.Goexit, so
	// another goroutine takes this one's place.
	defer func() {
		w.team.failures[w.part] = failure{true, recover()}
		setBroken(w.team.task, true)
		w.team.joinChildren(w.part)
		go w.serve(callersCPU)
		w.done.send()
	}()
	var thread binding
	for {
		w.start.receive()
		team := w.team
		thread.follow(w.number)
		team.startChildren(w.part)
		team.task.Part(w.part, len(team.workers))
		team.joinChildren(w.part)
		w.done.send()
	}
}

// A workerPool keeps its books apart from the workers, whose cache lines are on other cores.
type workerPool struct {
	mutex   sync.Mutex
	workers []*worker // by number
	teams   []*team   // of each worker, or nil if it is idle
	busy    int       // the number of workers that have a team
	spare   []*team
}

var pool workerPool

// take returns a team for so many parts. It has the first idle workers in their order, so
// that the next task does each part on the same thread, near the same data.
func (p *workerPool) take(parts int) *team {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.busy += parts - 1
	// Every waiting worker reads the flag, so it is written only when it changes.
	if now := p.busy >= runtime.GOMAXPROCS(0); now != oversubscribed.Load() {
		oversubscribed.Store(now)
	}
	t := p.spareTeam()
	t.failures = slices.Grow(t.failures[:0], parts)[:parts]
	t.workers = append(t.workers[:0], nil)
	for i := 0; len(t.workers) < parts; i++ {
		if i == len(p.workers) {
			p.workers = append(p.workers, newWorker(i+1))
			p.teams = append(p.teams, nil)
		}
		if p.teams[i] == nil {
			p.teams[i] = t
			t.workers = append(t.workers, p.workers[i])
		}
	}
	return t
}

func (p *workerPool) spareTeam() *team {
	last := len(p.spare) - 1
	if last < 0 {
		return new(team)
	}
	t := p.spare[last]
	p.spare = p.spare[:last]
	return t
}

// put makes the workers of a team idle.
func (p *workerPool) put(t *team) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.busy -= len(t.workers) - 1
	for i, owner := range p.teams {
		if owner == t {
			p.teams[i] = nil
		}
	}
	t.task = nil
	p.spare = append(p.spare, t)
}

// Settle returns when the idle workers are asleep, and leave the CPUs to others.
func Settle() {
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	for i, w := range pool.workers {
		for pool.teams[i] == nil && w.start.state.Load() != asleep {
			runtime.Gosched()
		}
	}
}
