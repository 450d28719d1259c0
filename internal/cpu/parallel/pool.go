package parallel

import (
	"runtime"
	"sync"
)

// A worker is a goroutine that does one part of a task at a time. A team is a list
// of workers, linked by next.
type worker struct {
	start, done signal
	task        Task
	part, parts int
	next        *worker
	failure     failure // of its last part
}

func newWorker() *worker {
	w := &worker{start: signal{wake: make(chan int, 1)}, done: signal{wake: make(chan int, 1)}}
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
	for {
		w.start.receive()
		w.task.Part(w.part, w.parts)
		w.done.send()
	}
}

type workerPool struct {
	mutex sync.Mutex
	idle  *worker // a list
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
			w = newWorker()
		}
		p.idle = w.next
		w.next = nil
		*link = w
		link = &w.next
	}
	return team
}

// put makes a team of n workers idle. They keep their order, so that the next task
// finds the data of each part in the same cache.
func (p *workerPool) put(team *worker, n int) {
	last := team
	for last.next != nil {
		last = last.next
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	last.next = p.idle
	p.idle = team
	p.busy -= n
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
