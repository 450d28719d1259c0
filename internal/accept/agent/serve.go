package agent

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

// An agent serves the requests of one host.
type agent struct {
	suites []*bench.Suite
	// lanes holds one for the CPUs, and then one for each GPU.
	lanes []*lane

	mu  sync.Mutex
	out io.Writer
}

// A lane runs the cases of the CPUs, or those of one GPU.
type lane struct {
	*harness.Harness
	gpu int // or [CPUs]
	// targets are those that have loaded there.
	targets []*sweep.Target
}

// Serve is the whole life of an agent. It ends with its input, whatever it is doing.
func Serve(suites []*bench.Suite, in io.Reader, out io.Writer) error {
	a := &agent{suites: suites, out: out}
	ctx, cancel := context.WithCancelCause(context.Background())
	requests := make(chan Request, 1)
	go func() { cancel(a.read(in, requests)) }()
	go a.beat(ctx)
	for {
		select {
		case <-ctx.Done():
			if err := context.Cause(ctx); !errors.Is(err, context.Canceled) {
				return err
			}
			return nil
		case request := <-requests:
			answer := a.answer(ctx, request)
			answer.Done = true
			a.send(answer)
		}
	}
}

func (a *agent) read(in io.Reader, requests chan<- Request) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, LongestLine)
	for lines.Scan() {
		var request Request
		if json.Unmarshal(lines.Bytes(), &request) != nil {
			return errors.New("the command agent is for hpcbench's own use")
		}
		if request == (Request{}) {
			a.send(Message{})
		} else {
			requests <- request
		}
	}
	return lines.Err()
}

func (a *agent) beat(ctx context.Context) {
	for ctx.Err() == nil {
		a.send(Message{})
		time.Sleep(Heartbeat)
	}
}

// send ignores a failure, since the input ends too when the coordinator is gone.
func (a *agent) send(m Message) {
	text, _ := json.Marshal(m)
	a.mu.Lock()
	defer a.mu.Unlock()
	fmt.Fprintf(a.out, "%s%s\n", Marker, text)
}

// Show is that of [harness.Progress]. The coordinator shows a progress of its own.
func (*agent) Show(string, time.Duration) {}

// Say passes a message of a harness on.
func (a *agent) Say(message string) { a.send(Message{Say: message}) }

// Write passes on what workers print.
func (a *agent) Write(text []byte) (int, error) {
	a.Say(strings.TrimRight(string(text), "\n"))
	return len(text), nil
}

func (a *agent) answer(ctx context.Context, request Request) Message {
	switch {
	case request.Setup != nil:
		inventory, err := a.setUp(ctx, request.Setup)
		if err != nil {
			return Message{Error: err.Error()}
		}
		return Message{Inventory: inventory}
	case a.lanes == nil:
		return Message{Error: "the agent has not been set up"}
	case request.Check != nil:
		return a.check(ctx, request.Check)
	case request.Round != nil:
		return a.round(ctx, request.Round)
	}
	return a.load(ctx, request.Load)
}

// inLanes calls f for some lanes at once, and returns all that the calls do, in the order of the lanes.
func inLanes[T any](lanes []*lane, f func(*lane) T) []T {
	results := make([]T, len(lanes))
	var running sync.WaitGroup
	for i, l := range lanes {
		running.Go(func() { results[i] = f(l) })
	}
	running.Wait()
	return results
}

func (a *agent) check(ctx context.Context, c *Check) Message {
	return Message{Checked: slices.Concat(inLanes(a.lanes, func(l *lane) []Checked {
		unasked := func(t *sweep.Target) bool { return !slices.Contains(c.Labels, t.Label) }
		return c.Run(ctx, l.Harness, slices.DeleteFunc(slices.Clone(l.targets), unasked))
	})...)}
}

// round times the CPUs alone, since the GPUs' results are verified on them, and then all GPUs at once.
func (a *agent) round(ctx context.Context, r *Round) (all Message) {
	measure := func(l *lane) Message { return l.round(ctx, r) }
	for _, m := range slices.Concat(inLanes(a.lanes[:1], measure), inLanes(a.lanes[1:], measure)) {
		all.Checked = append(all.Checked, m.Checked...)
		all.Timings = append(all.Timings, m.Timings...)
	}
	return all
}

func (l *lane) round(ctx context.Context, r *Round) Message {
	schedule := harness.Schedule{Rounds: 1, Sample: r.Sample, Continues: r.Continues}
	return Measure(ctx, l.Harness, l.targets, r.Cases[l.gpu], schedule)
}

// Measure runs those of some named cases that are on the targets. It returns their
// timings, and a summary for each target on which some case did not pass.
func Measure(ctx context.Context, h *harness.Harness, targets []*sweep.Target, names []string, schedule harness.Schedule) (m Message) {
	if len(names) == 0 {
		return m
	}
	for _, t := range targets {
		selected, err := h.Catalog.SelectOn(sweep.Selection{Names: names, Machine: h.Machine}, t)
		o := &harness.Outcome{}
		if selected != nil {
			o, err = h.Run(ctx, selected, schedule)
		}
		if err != nil || o.Groups != nil || o.Unjudged() {
			m.Checked = append(m.Checked, Summarize(t, o, err))
		}
		if o == nil {
			continue
		}
		for _, r := range o.Results {
			for _, sample := range r.Samples {
				m.Timings = append(m.Timings, Timing{Case: r.Item.Name(), GPU: gpuOf(t), Sample: sample})
			}
		}
	}
	return m
}
