package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hpcbench/hpcbench/bench"
)

// Together is a worker for each GPU of a host, in the order of their numbers. All run each
// case at once, and give one reply.
type Together []*Process

// ready is what a worker says that it is preparing while it waits for the others.
const ready = "the other GPUs"

// awaitOthers holds this worker's sample back until all the workers can start theirs. The
// wait is outside the time-out, so that one GPU's hang is not laid to another.
func (r *Rank) awaitOthers(env *bench.Env) {
	done := env.Preparing(ready)
	<-r.requests // The coordinator sends an empty one.
	done()
}

// Hello describes the first worker.
func (t Together) Hello() *Hello { return t[0].Hello() }

// Printed is [Process.Printed] of the first worker.
func (t Together) Printed() []string { return t[0].Printed() }

// Close is [Process.Close] on all the workers.
func (t Together) Close(ctx context.Context, limit time.Duration) error {
	return t.each(func(_ int, p *Process) error { return p.Close(ctx, limit) })
}

// each calls f on all the workers at once.
func (t Together) each(f func(number int, p *Process) error) error {
	errs := make([]error, len(t))
	var all sync.WaitGroup
	for number, p := range t {
		all.Go(func() { errs[number] = f(number, p) })
	}
	all.Wait()
	return errors.Join(errs...)
}

// Do is [Process.Do]. A reply is the last if it is the last of any worker.
func (t Together) Do(ctx context.Context, request Request, listener Listener) error {
	request.Together = true
	for _, task := range request.Tasks {
		replies, err := t.run(ctx, Request{Tasks: []Task{task}, Method: request.Method}, listener.Preparing)
		if err != nil {
			return err
		}
		reply := joinReplies(replies)
		listener.Reply(reply)
		if reply.Last {
			break
		}
	}
	return nil
}

// run returns each worker's reply to a request of one task.
func (t Together) run(ctx context.Context, request Request, preparing func(what string)) ([]Reply, error) {
	replies := make([]Reply, len(t))
	var arrivals sync.WaitGroup
	arrivals.Add(len(t))
	err := t.each(func(number int, p *Process) error {
		arrive := sync.OnceFunc(arrivals.Done)
		defer arrive() // A worker that fails or dies before its sample holds no other back.
		return p.Do(ctx, request, Listener{
			Reply: func(reply Reply) { replies[number] = reply },
			Preparing: func(what string) {
				if what == ready {
					arrive()
					arrivals.Wait()
					_ = send(p.stdin, requestMarker, Request{}) // A dead worker shows as the end of its frames.
				} else if number == 0 {
					preparing(what)
				}
			},
		})
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return replies, err
}

// joinReplies returns the gravest verdict, with the GPUs that gave it, or else the sample
// of the slowest GPU.
func joinReplies(replies []Reply) Reply {
	order := slices.Concat(gravity, []Status{Timeout, Crash})
	joined := slices.MaxFunc(replies, func(a, b Reply) int { return slices.Index(order, a.Status) - slices.Index(order, b.Status) })
	if joined.Status == Pass {
		joined.Sample = joinSamples(replies)
		return joined
	}
	var numbers []string
	for number, reply := range replies {
		joined.Last = joined.Last || reply.Last
		if reply.Status == joined.Status {
			numbers = append(numbers, strconv.Itoa(number))
		}
	}
	joined.Detail += fmt.Sprintf("\non GPU %s, with all %d at work", strings.Join(numbers, ", "), len(replies))
	return joined
}

func joinSamples(replies []Reply) Sample {
	joined := replies[0].Sample
	if joined.Iterations == 0 { // The case was checked, not timed.
		return joined
	}
	for _, reply := range replies {
		s := reply.Sample
		if s.Nanoseconds > joined.Nanoseconds {
			joined.Nanoseconds = s.Nanoseconds
			joined.Iterations = s.Iterations
		}
		joined.Verified = min(joined.Verified, s.Verified)
		joined.GPU = joined.GPU.Worse(s.GPU)
		joined.EachGPU = append(joined.EachGPU, s.Nanoseconds)
	}
	return joined
}
