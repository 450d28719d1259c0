package harness

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"strconv"
	"time"

	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A server takes requests: a worker, or rank 0 of the user's own job.
type server interface {
	Hello() *worker.Hello
	Do(context.Context, worker.Request, worker.Listener) error
}

// A pool provides the worker that cases need.
type pool interface {
	// get returns the server for a key, started if need be.
	get(context.Context, workerKey) (s server, fresh bool, err error)
	// stop ends the present worker, if there is one, and returns its bad ending or nil.
	stop(context.Context) *worker.BadEnding
}

// A usersJob is the pool of a job that the user started. Its one server never stops.
type usersJob struct{ *worker.Rank }

func (j usersJob) get(context.Context, workerKey) (server, bool, error) { return j.Rank, false, nil }

func (usersJob) stop(context.Context) *worker.BadEnding { return nil }

// A process is a server that the pool has started: a worker, or one for each GPU.
type process interface {
	server
	Close(ctx context.Context, limit time.Duration) error
	Printed() []string
}

// A processPool keeps one worker process alive at a time, since idle ranks and BLAS
// threads spin.
type processPool struct {
	*Harness
	outcome *Outcome
	process process
	key     workerKey
	started map[workerKey]bool
	relayed map[string]int // how many lines of each label's own output were shown
}

func (h *Harness) newPool(o *Outcome) pool {
	if h.Job != nil {
		return usersJob{h.Job}
	}
	return &processPool{Harness: h, outcome: o, started: map[workerKey]bool{}, relayed: map[string]int{}}
}

// A startError is the error of a worker that has never started.
type startError struct{ error }

func (e startError) Unwrap() error { return e.error }

func (p *processPool) get(ctx context.Context, key workerKey) (server, bool, error) {
	if p.process != nil && p.key == key {
		return p.process, false, nil
	}
	_ = p.stop(ctx) // only shrinking changes workers here, and it judges no shutdown
	p.warnOfThreadVariables(key)
	library := p.outcome.libraryOf(key.target)
	process, err := p.start(ctx, *library, key)
	switch {
	case err == nil || ctx.Err() != nil:
	case p.started[key]: // so this may be a passing fault, such as a killed rank
		p.Progress.Say(fmt.Sprintf("starting again after: %v", err))
		process, err = p.start(ctx, *library, key)
	default:
		err = startError{err}
	}
	if err != nil {
		return nil, false, err
	}
	if key.job.Ranks > 0 {
		p.adopt(library, process.Hello())
	}
	p.process = process
	p.key = key
	p.started[key] = true
	return process, true, nil
}

func (p *processPool) start(ctx context.Context, l Library, key workerKey) (process, error) {
	if key.device.all {
		return p.startTogether(ctx, l)
	}
	return p.Start(ctx, key.device.apply(l), key.job, key.threads, key.forcing.settings()...)
}

// warnOfThreadVariables tells a user whose setting the worker is about to override.
func (p *processPool) warnOfThreadVariables(key workerKey) {
	for _, name := range worker.ThreadVariables(key.target.Impl) {
		value := os.Getenv(name)
		if value != "" && key.threads == 0 && value != strconv.Itoa(p.Machine.Cores) {
			p.Progress.Say(fmt.Sprintf("%s=%s gives way to the axis threads; say --set threads=%[2]s for that", name, value))
		}
	}
}

// adopt describes a library as the ranks of a job have found it. Ranks that are
// given no path take the MPI that goes with their launcher.
func (p *processPool) adopt(l *Library, hello *worker.Hello) {
	if hello.Info.Version != l.Version {
		p.Progress.Say(fmt.Sprintf("%s: the launcher's ranks run %s, not %s; --%s chooses", l.Label, hello.Info.Version, l.Version, l.Target.Impl.Name))
	} else if hello.Hosts() < l.hosts {
		return // the job on the most hosts shows the transport between them
	}
	earlier := l.Facts
	l.Info = hello.Info
	if hello.Info.Devices == 0 { // The facts of the GPUs come from the jobs that open them.
		l.Facts = map[string]string{}
		maps.Copy(l.Facts, earlier)
		maps.Copy(l.Facts, hello.Info.Facts)
	}
	l.hosts = hello.Hosts()
}

func (p *processPool) stop(ctx context.Context) (ending *worker.BadEnding) {
	if p.process == nil {
		return nil
	}
	label := p.key.target.Label
	if err := p.process.Close(ctx, p.EndLimit(p.key.job)); err != nil && ctx.Err() == nil {
		p.Progress.Say(fmt.Sprintf("%s: %v", label, err))
		ending, _ = errors.AsType[*worker.BadEnding](err)
	}
	if p.Echo == nil {
		p.relay(label, p.process.Printed())
	}
	p.process = nil
	return ending
}

// relay shows the first lines that a library has printed.
func (p *processPool) relay(label string, lines []string) {
	const most = 20
	for _, line := range lines {
		p.relayed[label]++
		if p.relayed[label] > most {
			p.Progress.Say(label + " printed more; --verbose shows it all")
			return
		}
		p.Progress.Say(label + " printed: " + line)
	}
}
