package parallel

import (
	"runtime"
	"sync"
)

// A worker is a goroutine that does one part of a task at a time. A team is a list
// of workers, linked by next.
type worker struct {
	start, done signal
	// number counts from 1. It is the worker's part, unless tasks nest or run concurrently.
	number      int
	task        Task
	part, parts int
	next        *worker
	failure     failure // of its last part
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
		w.failure = failure{true, recover()}
		setBroken(w.task, true)
		go w.serve(callersCPU)
		w.done.send()
	}()
	var thread binding
	for {
		w.start.receive()
		thread.follow(w.number)
		w.task.Part(w.part, w.parts)
		w.done.send()
	}
}

type workerPool struct {
	mutex sync.Mutex
	idle  *worker // a list, by number
	size  int     // the number of workers
	busy  int     // the number of workers that are not in that list
}

var pool workerPool

// take returns a team of n workers: idle ones first, then new ones.
func (p *workerPool) take(n int) *worker {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.busy += n
	// Every waiting worker reads the flag, so it is written only when it changes.
	if now := p.busy >= runtime.GOMAXPROCS(0); now != oversubscribed.Load() {
		oversubscribed.Store(now)
	}
	var team *worker
	link := &team
	for range n {
		w := p.idle
		if w == nil {
			p.size++
			w = newWorker(p.size)
		}
		p.idle = w.next
		w.next = nil
		*link = w
		link = &w.next
	}
	return team
}

// put makes a team of n workers idle. The list stays in order, so that the next task
// does each part on the same thread, near the same data.
func (p *workerPool) put(team *worker, n int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.busy -= n
	link := &p.idle
	for team != nil {
		for *link != nil && (*link).number < team.number {
			link = &(*link).next
		}
		w := team
		team = w.next
		w.next = *link
		*link = w
	}
}

// Settle returns when the idle workers are asleep, and leave the CPUs to others.
func Settle() {
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	for w := pool.idle; w != nil; w = w.next {
		for w.start.state.Load() != asleep {
			runtime.Gosched()
		}
	}
}
