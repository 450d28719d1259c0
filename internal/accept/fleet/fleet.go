// Package fleet keeps an agent on each host, and notices the hosts that die or hang.
//
// Each agent has a launch of its own, so the loss of one host touches no other.
package fleet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/hpcbench/hpcbench/internal/accept/agent"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
)

// The limits are counted in ticks of the coordinator, so that a suspension of the job costs one.
const (
	tick = time.Second
	// mostSilence is the ticks after which a host that sends no heartbeat is lost.
	mostSilence = int(5 * agent.Heartbeat / tick)
)

// ErrLost is the cause of a context of [Fleet.Watch].
var ErrLost = errors.New("a host was lost")

// A Host is where an agent is to run.
type Host struct {
	Name string
	// Command returns the words that run a command there.
	Command func(words ...string) []string
}

// A Fleet is the agents of all hosts.
type Fleet struct {
	members []*member
	say     func(string)
	closed  chan struct{}

	// mu guards watchers, and the members' fields that say so.
	mu       sync.Mutex
	watchers []context.CancelCauseFunc
}

// Start starts an agent on each host. The function say gets their remarks, from several
// goroutines. A host on which no agent starts is lost.
func Start(hosts []Host, say func(string)) (*Fleet, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	f := &Fleet{say: say, closed: make(chan struct{})}
	// A scheduler starts some tens of steps a second, from a file system that may be slow.
	startLimit := int(time.Minute/tick) + len(hosts)/10
	for _, host := range hosts {
		m := &member{Fleet: f, name: host.Name, silenceLeft: startLimit, answers: make(chan agent.Message), gone: make(chan struct{})}
		if err := m.start(host.Command(self, agent.Command)); err != nil {
			f.Close()
			return nil, err
		}
		f.members = append(f.members, m)
	}
	go f.watch()
	return f, nil
}

// watch loses the hosts that are silent or late.
func (f *Fleet) watch() {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-f.closed:
			return
		case <-ticker.C:
		}
		overdue := f.countDown()
		// Slurm suspends the agents of a job, but not a coordinator on a login node.
		since := time.Now().Add(-time.Duration(mostSilence) * tick)
		if len(overdue) > 0 && machine.SuspendedSince(context.Background(), os.Getenv("SLURM_JOB_ID"), since) {
			continue
		}
		for m, why := range overdue {
			m.lose(why)
		}
	}
}

// countDown takes a tick from each member's limits, and says why any is overdue.
func (f *Fleet) countDown() map[*member]string {
	f.mu.Lock()
	defer f.mu.Unlock()
	overdue := map[*member]string{}
	for _, m := range f.members {
		m.silenceLeft--
		m.answerLeft--
		switch {
		case m.lost != "":
		case m.silenceLeft < 0 && m.heard == 0:
			overdue[m] = "did not start its task"
		case m.silenceLeft < 0:
			overdue[m] = fmt.Sprintf("has been silent for %d s", mostSilence)
		case m.limit > 0 && m.answerLeft < 0:
			overdue[m] = fmt.Sprintf("did not finish its work within %v", m.limit)
		}
	}
	return overdue
}

// Ask sends each living host the request that it has, if that is not nil, and waits for
// all answers. The function hear gets their messages, one at a time. A host that takes
// longer than a positive limit is lost.
func (f *Fleet) Ask(ctx context.Context, limit time.Duration, request func(host string) *agent.Request, hear func(host string, m agent.Message)) {
	var hearing sync.Mutex
	var asking sync.WaitGroup
	// No answer is heard before all requests are made, since those may follow from what was heard.
	hearing.Lock()
	for _, m := range f.living() {
		if r := request(m.name); r != nil {
			asking.Go(func() {
				m.ask(ctx, r, limit, func(message agent.Message) {
					hearing.Lock()
					defer hearing.Unlock()
					hear(m.name, message)
				})
			})
		}
	}
	hearing.Unlock()
	asking.Wait()
}

func (f *Fleet) living() (living []*member) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, m := range f.members {
		if m.lost == "" {
			living = append(living, m)
		}
	}
	return living
}

// RollCall returns once each host has been heard anew, or is lost.
func (f *Fleet) RollCall(ctx context.Context) {
	var calling sync.WaitGroup
	for _, m := range f.living() {
		calling.Go(func() { m.ping(ctx) })
	}
	calling.Wait()
}

// A Loss says why a host was lost, and when.
type Loss struct {
	Why  string
	When time.Time
}

// Lost returns the hosts that have been lost, by their names.
func (f *Fleet) Lost() map[string]Loss {
	f.mu.Lock()
	defer f.mu.Unlock()
	lost := map[string]Loss{}
	for _, m := range f.members {
		if m.lost != "" {
			lost[m.name] = Loss{m.lost, m.lostAt}
		}
	}
	return lost
}

// Watch returns a context that ends, with [ErrLost], when the next host is lost.
func (f *Fleet) Watch(ctx context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.watchers = append(f.watchers, cancel)
	return ctx, cancel
}

// Close ends all agents. No host is lost by that.
func (f *Fleet) Close() {
	close(f.closed)
	var ending sync.WaitGroup
	for _, m := range f.members {
		ending.Go(m.end)
	}
	ending.Wait()
}
