package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

// A Listener hears what a worker says while it serves a request.
type Listener struct {
	Reply func(Reply)
	// Preparing names slow work that later runs find in a cache; "" ends it.
	Preparing func(what string)
}

// A Rank is a process that has loaded one library and runs cases on it. Rank 0
// takes requests, and the others follow. All its methods are for the locked
// thread that opened it.
type Rank struct {
	// Trace, if set, gets the name of each case as [Rank.Do] starts it.
	Trace io.Writer

	catalog *sweep.Catalog
	library bench.Library
	hello   Hello // which has the places on rank 0 alone
	equipment
	// requests are the coordinator's, in a process that [Serve] runs.
	requests <-chan Request

	// job is all the ranks that were launched, and group those that run the present
	// case. A rank that sleeps through the case has a group of itself alone.
	job, group bench.Group
	role       role
	placement  bench.Placement // that the group was made for; on rank 0
	team       []Place         // of the group; on rank 0

	cpus    []int // on which the process started
	usable  int   // how many of them it may keep busy
	threads int   // what all means in the present group

	arena    bench.Arena
	passed   snapshot // the outputs that were last verified
	watchdog watchdog
	// abort reports a fault that leaves the ranks out of step, and ends the process.
	abort func(abort)
}

// Hello describes the library, and on rank 0 the job.
func (r *Rank) Hello() *Hello { return &r.hello }

// Job returns all the ranks of the job.
func (r *Rank) Job() bench.Group { return r.job }

// Do serves a request on rank 0, and stops between cases if the context ends.
func (r *Rank) Do(ctx context.Context, request Request, listener Listener) error {
	for _, task := range request.Tasks {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if r.Trace != nil {
			fmt.Fprintln(r.Trace, task.Name)
		}
		listener.Reply(r.lead(order{Task: task, Method: request.Method}, listener))
	}
	return nil
}

// An order is what rank 0 tells the other ranks of its group.
type order struct {
	Task Task
	Method
	// Disband sends the ranks back to the whole job, for new roles.
	Disband bool `json:",omitempty"`
}

// lead runs one task on rank 0. The other ranks get a task only after the reply to
// the one before it is out, so that a crash is blamed on the right case.
func (r *Rank) lead(o order, listener Listener) Reply {
	r.watchdog.start(o.Task)
	if o.Task.Placement != r.placement {
		r.regroup(r.rolesFor(o.Task.Placement))
		renewTimeout(r.preparing(listener.Preparing))
	}
	r.broadcast(&o)
	reply := r.run(o, listener.Preparing)
	r.watchdog.stop()
	if r.watchdog.late.Load() && reply.Status == Pass {
		detail := fmt.Sprintf("the case took over %v, but then passed", o.Task.Limit)
		return Reply{Verdict: Unconfirmed(Verdict{Timeout, timeoutProperty, detail})}
	}
	return reply
}

// Follow is the life of every rank but 0: it does as rank 0 says, up to that rank's Close.
func (r *Rank) Follow() error {
	for {
		for r.role.Member {
			var o order
			r.broadcast(&o)
			if o.Disband {
				break
			}
			r.watchdog.start(o.Task)
			r.run(o, func(string) {})
			r.watchdog.stop()
		}
		quit, err := r.takeRole(nil)
		if err != nil {
			r.giveUp(Verdict{Fail, messagesProperty, err.Error()})
		}
		if quit {
			return r.Leave()
		}
	}
}

// broadcast copies rank 0's order to the other ranks of the group.
func (r *Rank) broadcast(o *order) {
	if r.group.Size() == 1 {
		return
	}
	r.communicate(func() error {
		var text []byte
		if r.group.Rank() == 0 {
			text, _ = json.Marshal(o) // plain data cannot fail
		}
		text, err := bench.Broadcast(r.group, text)
		if err != nil || r.group.Rank() == 0 {
			return err
		}
		return json.Unmarshal(text, o)
	})
}

// rolesFor chooses the team of a placement on rank 0, and returns the role of each rank.
func (r *Rank) rolesFor(p bench.Placement) []role {
	r.placement = p
	chosen := members(r.hello.Places, p)
	r.team = pick(r.hello.Places, chosen)
	return roles(r.hello.Places, chosen)
}

// regroup disbands the group from rank 0, and gives each rank of the job a new role.
func (r *Rank) regroup(roles []role) {
	r.broadcast(&order{Disband: true})
	r.communicate(func() error {
		_, err := r.takeRole(roles)
		return err
	})
}

// takeRole is called by all ranks of the job, and by rank 0 with the roles of all.
// The members form the new group.
func (r *Rank) takeRole(roles []role) (quit bool, err error) {
	mine, err := bench.Scatter(r.job, cast.Bytes(roles), cast.Size[role]())
	if err != nil {
		return false, err
	}
	var next [1]role
	copy(cast.Bytes(next[:]), mine)
	r.role = next[0]
	if r.role.Quit {
		return true, nil
	}
	if err := r.closeGuest(); err != nil {
		return false, err
	}
	if joiner, distributed := r.library.(bench.Joiner); distributed && r.job.Size() > 1 {
		r.group = r.job // by which a failure names this rank
		group, err := joiner.Regroup(r.role.Member, r.role.WholeJob)
		if err != nil {
			return false, err
		}
		r.group = group
	}
	if r.role.Member {
		r.occupyCPUs()
	}
	return false, r.arena.Release() // since other ranks may now need the memory
}

// occupyCPUs takes this rank's share of the CPUs that it has in common with other members.
func (r *Rank) occupyCPUs() {
	sharers, index := int(r.role.Sharers), int(r.role.Index)
	r.threads = max(1, r.usable/sharers)
	if _, distributed := r.library.(bench.Joiner); !distributed {
		return
	}
	if r.job.Size() > 1 {
		// With no processor to spare, the runtime's monitor takes back that of each
		// long C call, and then wakes every 20 µs: a tenth of a short message's time.
		runtime.GOMAXPROCS(max(2, r.threads))
	}
	if r.role.Oversubscribed {
		machine.Share(r.cpus)
		return
	}
	// Two ranks that the scheduler puts on one CPU take a time slice for each message.
	machine.Occupy(machine.Divide(r.cpus, sharers)[index], r.threads)
}

// Close ends the other ranks' Follow, from rank 0, and leaves.
func (r *Rank) Close() error {
	roles := make([]role, r.job.Size())
	for rank := range roles {
		roles[rank].Quit = true
	}
	r.regroup(roles)
	return r.Leave()
}

// Leave unloads the library and leaves the job. Every rank must call it.
func (r *Rank) Leave() error {
	if r.library == nil {
		return nil
	}
	if r.job.Size() > 1 {
		// The others wait here while rank 0 of the user's job writes its report.
		r.watchdog.start(Task{Name: "after the last case", Limit: 5 * time.Minute})
		defer r.watchdog.stop()
		r.group = r.job
		// MPICH 4.0 on UCX hangs in MPI_Finalize if one rank's farewell reaches a rank
		// on another host that is still in an earlier call.
		severalHosts := reduce(r, r.hello.Hosts() > 1, func(first, _ bool) bool { return first })
		if severalHosts {
			time.Sleep(50 * time.Millisecond)
		}
	}
	r.watchdog.enter(leaving)
	return r.unload()
}
