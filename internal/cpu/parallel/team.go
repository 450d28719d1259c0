package parallel

// A team is the workers of one call of [Run]. Its parts form a tree, in which each starts
// its children and waits for them. The caller alone would take a cache miss for every
// worker, and a system call for every one that sleeps, before it began its own part.
type team struct {
	task     Task
	workers  []*worker // by part; part 0 is the caller's, and has none
	failures []failure // by part
}

// fanOut is the number of children of a part. It gives 128 parts four levels.
const fanOut = 4

// children returns the range of the parts that a part starts.
func (t *team) children(part int) (lo, hi int) {
	lo = fanOut*part + 1
	return lo, min(lo+fanOut, len(t.workers))
}

func (t *team) startChildren(part int) {
	lo, hi := t.children(part)
	for child := lo; child < hi; child++ {
		w := t.workers[child]
		w.team = t
		w.part = child
		w.start.send()
	}
}

// joinChildren returns when all the parts below a part have ended.
func (t *team) joinChildren(part int) {
	lo, hi := t.children(part)
	for child := lo; child < hi; child++ {
		t.workers[child].done.receive()
	}
}

// firstFailure returns that of the first part that failed of itself, and forgets them all.
func (t *team) firstFailure() (first failure) {
	for part, f := range t.failures {
		if !f.failed {
			continue
		}
		if !first.failed && f.original() {
			first = f
		}
		t.failures[part] = failure{}
	}
	return first
}
