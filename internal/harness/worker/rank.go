package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/hpcbench/hpcbench/bench"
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

	catalog  *sweep.Catalog
	library  bench.Library
	group    bench.Group
	hello    Hello
	threads  int // what all means here
	arena    bench.Arena
	passed   snapshot // the outputs that were last verified
	watchdog watchdog
	// abort reports a fault that leaves the ranks out of step, and ends the process.
	abort func(abort)
}

// ThreadVariables returns those that tell an implementation its threads.
func ThreadVariables(impl *bench.Implementation) []string {
	if !impl.Threaded {
		return nil
	}
	return append([]string{"OMP_NUM_THREADS"}, impl.ThreadVariables...)
}

// Open loads a target in this process, for a number of threads, or all for 0.
// If ranks is not 0, it joins the job that started the process, which must
// have that many unless ranks is [machine.UnknownSize].
func Open(catalog *sweep.Catalog, target *sweep.Target, threads, ranks int) (*Rank, error) {
	r := &Rank{catalog: catalog, group: bench.Alone{}, threads: machine.CPUs()}
	if threads == 0 {
		threads = r.threads
	}
	for _, name := range ThreadVariables(target.Impl) {
		if err := os.Setenv(name, strconv.Itoa(threads)); err != nil {
			return nil, err
		}
	}
	var err error
	if target.Impl.Open != nil {
		if r.library, err = target.Impl.Open(target.Config); err != nil {
			return nil, err
		}
		r.hello.Info = r.library.Info()
	}
	if joiner, ok := r.library.(bench.Joiner); ok && ranks != 0 {
		if r.group, err = joiner.Join(); err != nil {
			return nil, err
		}
		r.threads = machine.CPUs() // MPI_Init may have bound this thread
		if err := r.checkSize(ranks); err != nil {
			return nil, errors.Join(err, r.library.Close())
		}
	}
	r.abort = func(a abort) {
		fmt.Fprintf(os.Stderr, "hpcbench: %s: %s on rank %d on %s: %s\n", r.watchdog.task().Name, a.Property, a.Rank, machine.Host(), a.Detail)
		time.Sleep(abortGrace) // for the other ranks to say what they are doing
		if a.Status == Error {
			os.Exit(2)
		}
		os.Exit(1)
	}
	r.watchdog.patient = true
	r.watchdog.arm(func(doing phase) { r.giveUp(unlessNearMemoryLimit(Verdict{Timeout, timeoutProperty, string(doing)})) })
	r.hello.Oversubscribed = target.Impl.Threaded && threads > r.threads
	if err := r.settle(); errors.Is(err, ErrMixedLibraries) {
		return nil, errors.Join(err, r.Leave())
	} else if err != nil {
		return nil, err
	}
	return r, nil
}

// The errors of [Open] that every process of a job meets.
var (
	// ErrSeparateJobs is wrapped by the error of a launcher that belongs to another MPI.
	ErrSeparateJobs = errors.New("the launcher started separate jobs of one rank")
	// ErrMixedLibraries is wrapped by the error of a job whose ranks differ in their MPI.
	ErrMixedLibraries = errors.New("the ranks have loaded different libraries")
)

func (r *Rank) checkSize(ranks int) error {
	switch size := r.group.Size(); {
	case size == ranks, ranks == machine.UnknownSize:
		return nil
	case size == 1:
		return fmt.Errorf("%w, not one job of %d ranks: it does not belong to %s. "+
			"Use that library's own launcher, or name the launcher's library with --mpi; "+
			"srun needs --mpi=pmix for Open MPI and --mpi=pmi2 for MPICH", ErrSeparateJobs, ranks, r.hello.Info.Version)
	default:
		return fmt.Errorf("the launcher started %d ranks, not %d; put {ranks} in --launcher, or say --set ranks=%d", size, ranks, size)
	}
}

// settle learns where the ranks are, and shares the host's CPUs among its ranks.
func (r *Rank) settle() error {
	mine := Place{Host: machine.Host(), PID: os.Getpid(), CPUs: machine.Affinity(), MemoryKills: machine.OutOfMemoryKills()}
	places, err := Share(r.group, mine)
	if err != nil {
		return err
	}
	ranks, cpus := map[string]int{}, map[string]map[int]bool{}
	sharers, place := 0, 0 // the ranks that have this one's CPUs, and its place among them
	for rank, p := range places {
		if rank == r.group.Rank() {
			place = sharers
		}
		if ranks[p.Host]++; cpus[p.Host] == nil {
			cpus[p.Host] = map[int]bool{}
		}
		for _, cpu := range p.CPUs {
			cpus[p.Host][cpu] = true
		}
		if p.Host == mine.Host && slices.Equal(p.CPUs, mine.CPUs) {
			sharers++
		}
	}
	r.hello.Places = places
	r.hello.Oversubscribed = r.hello.Oversubscribed || sharers > r.threads
	for host, n := range ranks {
		r.hello.Oversubscribed = r.hello.Oversubscribed || n > len(cpus[host])
	}
	if r.threads = max(1, r.threads/sharers); len(places) > 1 {
		// With no processor to spare, the runtime's monitor takes back that of each
		// long C call, and then wakes every 20 µs: a tenth of a short message's time.
		runtime.GOMAXPROCS(max(2, r.threads))
	}
	// Two ranks that the scheduler puts on one CPU take a time slice for each message.
	if n := len(mine.CPUs); sharers > 1 && !r.hello.Oversubscribed {
		machine.Bind(mine.CPUs[n*place/sharers : n*(place+1)/sharers])
	}
	return r.checkVersions()
}

// checkVersions finds a host that an upgrade has passed by.
func (r *Rank) checkVersions() error {
	versions, err := Share(r.group, r.hello.Info.Version)
	holders := map[string][]int{}
	for rank, version := range versions {
		holders[version] = append(holders[version], rank)
	}
	if err != nil || len(holders) == 1 {
		return err
	}
	var lines []string
	for _, version := range slices.Sorted(maps.Keys(holders)) {
		lines = append(lines, version+": "+r.hello.name(holders[version]...))
	}
	return fmt.Errorf("%w; give every host the same, or name one with --mpi%s", ErrMixedLibraries, indented(lines))
}

// Share gives every rank the value of each, in the order of ranks.
func Share[T any](group bench.Group, mine T) ([]T, error) {
	if group.Size() == 1 {
		return []T{mine}, nil
	}
	text, err := json.Marshal(mine)
	if err != nil {
		return nil, err
	}
	texts, err := bench.Gather(group, text)
	if err != nil {
		return nil, err
	}
	text, err = bench.Broadcast(group, slices.Concat([]byte("["), bytes.Join(texts, []byte(",")), []byte("]")))
	if err != nil {
		return nil, err
	}
	var values []T
	err = json.Unmarshal(text, &values)
	return values, err
}

// Hello describes the library and the job.
func (r *Rank) Hello() *Hello { return &r.hello }

// Group returns the ranks of the job.
func (r *Rank) Group() bench.Group { return r.group }

// Do serves a request on rank 0, and stops between cases if the context ends.
func (r *Rank) Do(ctx context.Context, request Request, listener Listener) error {
	for _, task := range request.Tasks {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if r.Trace != nil {
			fmt.Fprintln(r.Trace, task.Name)
		}
		one := request
		one.Tasks = []Task{task}
		r.lead(one, listener)
	}
	return nil
}

// lead serves a request on rank 0. The others get each task only after the
// reply to the one before it is out, so that a crash is laid to the right case.
func (r *Rank) lead(request Request, listener Listener) {
	for _, task := range request.Tasks {
		order := request
		order.Tasks = []Task{task}
		r.watchdog.start(task)
		exchange(r, &order)
		reply := r.execute(order, listener.Preparing)
		r.watchdog.stop()
		if r.watchdog.late.Load() && reply.Status == Pass {
			reply = Reply{Verdict: Unconfirmed(Verdict{Timeout, timeoutProperty, fmt.Sprintf("the case took over %v, but then passed", task.Limit)})}
		}
		listener.Reply(reply)
	}
}

// Follow is the life of every rank but 0: it runs what that one does, up to its Close.
func (r *Rank) Follow() error {
	for {
		order := exchange[*Request](r, nil)[0]
		if order.Quit {
			return r.Leave()
		}
		r.watchdog.start(order.Tasks[0])
		r.execute(*order, func(string) {})
		r.watchdog.stop()
	}
}

// Close ends the others' Follow, from rank 0, and leaves.
func (r *Rank) Close() error {
	exchange(r, &Request{Quit: true})
	return r.Leave()
}

// Leave unloads the library and leaves the job. Every rank must call it.
func (r *Rank) Leave() error {
	if r.library == nil {
		return nil
	}
	if r.group.Size() > 1 {
		// The others wait here while rank 0 of the user's job writes its report.
		r.watchdog.start(Task{Name: "after the last case", Limit: 5 * time.Minute})
		defer r.watchdog.stop()
	}
	if r.hello.Hosts() > 1 {
		// MPICH 4.0 on UCX hangs in MPI_Finalize if one rank's farewell reaches
		// another that is still in an earlier call.
		exchange(r, true)
		time.Sleep(50 * time.Millisecond)
	}
	r.watchdog.enter(leaving)
	return r.library.Close()
}

// exchange is Share for ranks that have no way on if it fails.
func exchange[T any](r *Rank, mine T) []T {
	defer r.watchdog.enter(r.watchdog.enter(waiting))
	all, err := Share(r.group, mine)
	if err != nil {
		r.giveUp(Verdict{Fail, messagesProperty, err.Error()})
	}
	return all
}

func (r *Rank) giveUp(v Verdict) { r.abort(abort{Verdict: v, Rank: r.group.Rank()}) }
