package worker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
)

const (
	// abortGrace is how long the ranks have to say what they are doing, once one has.
	abortGrace = 500 * time.Millisecond
	// killGrace is how long a launcher has to end its ranks.
	killGrace = 5 * time.Second
)

// A Process is a worker as its coordinator sees it.
type Process struct {
	cmd        *exec.Cmd
	launched   bool
	stdin      io.WriteCloser
	frames     chan frame    // closed when the process has ended
	ended      chan struct{} // closed after frames
	hello      Hello
	transcript transcript
	// spent is set once a request has ended the worker.
	spent bool
	// earlierKills is the host's count of deaths for want of memory, as the worker started.
	earlierKills int
}

// Start starts a worker, under a launcher if launch has one, and waits up to
// limit for its hello. What it prints beside frames goes to echo, if that
// is not nil. For an absent library the error is a *[bench.Missing].
func Start(ctx context.Context, spec Spec, launch bench.Launch, limit time.Duration, echo io.Writer) (*Process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	words := slices.Concat(launch.Command, []string{self, Command, spec.encode()})
	p := &Process{cmd: exec.Command(words[0], words[1:]...), launched: len(launch.Command) > 0, transcript: transcript{echo: echo}}
	p.earlierKills = machine.OutOfMemoryKills()
	p.cmd.Env = Environ(launch)
	if err := p.start(); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", words[0], err)
	}
	if err := p.awaitHello(ctx, limit); err != nil {
		p.kill()
		return nil, err
	}
	return p, nil
}

// Environ returns the environment of the command that starts a worker or a job.
func Environ(launch bench.Launch) []string {
	// By default srun lets the other ranks wait for one that has died, so a crash would
	// look like a hang. The variable comes first, so that the user's own setting wins.
	return slices.Concat([]string{"SLURM_KILL_BAD_EXIT=1"}, machine.EnvironOutsideJob(), launch.Env)
}

func (p *Process) start() (err error) {
	p.cmd.SysProcAttr = Attributes()
	stdout, toStdout := io.Pipe()
	stderr, toStderr := io.Pipe()
	// A stray child may hold the pipes open; the delay keeps that from holding us.
	p.cmd.WaitDelay = time.Second
	p.cmd.Stdout = toStdout
	p.cmd.Stderr = toStderr
	p.stdin, err = p.cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := p.cmd.Start(); err != nil {
		return err
	}
	p.frames = make(chan frame, 64)
	p.ended = make(chan struct{})
	var readers sync.WaitGroup
	readers.Go(func() { p.read(stdout) })
	readers.Go(func() { p.read(stderr) })
	go func() {
		_ = p.cmd.Wait() // ProcessState has the outcome
		p.signal(syscall.SIGKILL)
		_ = toStdout.Close()
		_ = toStderr.Close()
		readers.Wait()
		close(p.frames)
		close(p.ended)
	}()
	return nil
}

// read sorts a stream into frames and the transcript. A line too long for a frame comes in pieces.
func (p *Process) read(stream io.Reader) {
	lines := bufio.NewReaderSize(stream, 64<<10)
	for {
		line, _, err := lines.ReadLine()
		if err != nil {
			return
		}
		if f, ok := receive[frame](line, frameMarker); ok {
			p.frames <- f
		} else {
			p.transcript.add(string(line))
		}
	}
}

func (p *Process) awaitHello(ctx context.Context, limit time.Duration) error {
	alarm, rings := newAlarm()
	alarm.set(limit)
	defer alarm.stop()
	var places []Place
	var algorithms []bench.Algorithm
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-rings:
			return fmt.Errorf("the worker did not start within %v%s%s", limit, indented(p.transcript.summary()), limitsNote())
		case f, alive := <-p.frames:
			switch {
			case !alive:
				return fmt.Errorf("the worker ended as it started (%v)%s%s", p.cmd.ProcessState, indented(p.transcript.summary()), limitsNote())
			case f.Place != nil:
				places = append(places, *f.Place)
			case f.Algorithm != nil:
				algorithms = append(algorithms, *f.Algorithm)
			case f.Hello == nil:
			case f.Hello.Missing != nil:
				return f.Hello.Missing
			case f.Hello.Error != "":
				return errors.New(f.Hello.Error + limitsNote())
			default:
				p.hello = *f.Hello
				p.hello.Places = places
				p.hello.Algorithms = algorithms
				return nil
			}
		}
	}
}

// Hello describes the library and the job.
func (p *Process) Hello() *Hello { return &p.hello }

// Do sends a request, and passes on a reply for each task up to one that is the
// worker's last. If the context ends, so does the worker.
func (p *Process) Do(ctx context.Context, request Request, listener Listener) error {
	_ = send(p.stdin, requestMarker, request) // a dead worker shows as the end of its frames
	for _, task := range request.Tasks {
		reply, err := p.await(ctx, task, listener)
		if err != nil {
			p.kill()
			p.spent = true
			return err
		}
		p.spent = reply.Last
		listener.Reply(reply)
		if reply.Last {
			break
		}
	}
	return nil
}

// suspended reports whether a signal has stopped the launcher, or a rank on this host.
func (p *Process) suspended() bool {
	return machine.Stopped(p.cmd.Process.Pid) || slices.ContainsFunc(p.hello.Places, func(place Place) bool {
		return place.Host == machine.Host() && machine.Stopped(place.PID)
	})
}

// Close ends the worker in good order, so that a profiler can write its report.
// The error is a *[BadEnding] if the worker dies of that, or does not end within
// the limit. Of a worker whose last reply has come, Close only removes what it left behind.
func (p *Process) Close(ctx context.Context, limit time.Duration) error {
	defer p.hello.removeLeftovers()
	if p.spent {
		return nil
	}
	_ = send(p.stdin, requestMarker, Request{Quit: true})
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	alarm := alarm{ring: func() { cancel(&BadEnding{Hung: true, limit: limit, said: p.transcript.summary()}) }}
	alarm.set(limit)
	defer alarm.stop()
	if !p.drain(ctx.Done()) {
		p.kill()
		return context.Cause(ctx)
	}
	if !p.cmd.ProcessState.Success() {
		return &BadEnding{state: p.cmd.ProcessState, said: p.transcript.summary()}
	}
	return nil
}

// BadEnding is the error of a worker that was asked to end, and failed in that.
type BadEnding struct {
	// Hung is set if the worker did not end at all.
	Hung  bool
	limit time.Duration
	state *os.ProcessState
	said  []string
}

func (e *BadEnding) Error() string {
	if e.Hung {
		return fmt.Sprintf("the worker did not end within %v of being asked to%s", e.limit, indented(e.said))
	}
	return fmt.Sprintf("the worker failed as it ended (%v)%s", e.state, indented(e.said))
}

// Printed returns the first lines that a worker printed beside its frames, if it ended well.
func (p *Process) Printed() []string {
	<-p.ended
	if !p.cmd.ProcessState.Success() {
		return nil
	}
	return p.transcript.first
}

// drain discards frames up to the end of the process, or up to stop.
func (p *Process) drain(stop <-chan struct{}) (ended bool) {
	for {
		select {
		case <-stop:
			return false
		case _, alive := <-p.frames:
			if !alive {
				<-p.ended
				return true
			}
		}
	}
}

func (p *Process) signal(s syscall.Signal) { _ = syscall.Kill(-p.cmd.Process.Pid, s) }

// kill ends the worker and all that it started. A launcher is asked first,
// because only it can reach other hosts.
func (p *Process) kill() {
	signals := []syscall.Signal{syscall.SIGKILL}
	if p.launched {
		signals = []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL}
	}
	for _, s := range signals {
		select {
		case <-p.ended:
			return
		default:
		}
		p.signal(s)
		ctx, cancel := context.WithTimeout(context.Background(), killGrace)
		p.drain(ctx.Done())
		cancel()
	}
}
