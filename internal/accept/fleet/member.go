package fleet

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hpcbench/hpcbench/internal/accept/agent"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// endGrace is how long a launch has for each way of ending it.
const endGrace = 2 * time.Second

// A member is one host's agent, as the coordinator sees it.
type member struct {
	*Fleet
	name    string
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	answers chan agent.Message
	// gone is closed when the host is lost, and exited when its launch has ended.
	gone, exited chan struct{}

	// The fleet's mutex guards the rest.
	lost   string
	lostAt time.Time
	// heard counts the messages, and silenceLeft the ticks within which the next must come.
	heard, silenceLeft int
	// limit is that of the present request, and answerLeft the ticks that are left of it.
	limit      time.Duration
	answerLeft int
}

func (m *member) start(words []string) (err error) {
	m.cmd = exec.Command(words[0], words[1:]...)
	m.cmd.Env = machine.EnvironOutsideJob()
	m.cmd.SysProcAttr = worker.Attributes()
	// A stray child may hold the pipes open; the delay keeps that from hiding the agent's death.
	m.cmd.WaitDelay = time.Second
	stdout, toStdout := io.Pipe()
	var stderr lastLines
	m.cmd.Stdout = toStdout
	m.cmd.Stderr = &stderr
	m.stdin, err = m.cmd.StdinPipe()
	if err == nil {
		err = m.cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot start %s: %w", words[0], err)
	}
	m.exited = make(chan struct{})
	go m.read(stdout)
	go func() {
		_ = m.cmd.Wait() // ProcessState has the outcome.
		_ = toStdout.Close()
		close(m.exited)
		m.lose(fmt.Sprintf("lost its task (%v)%s", m.cmd.ProcessState, stderr))
	}()
	return nil
}

// lastLines keeps the end of what a launcher prints.
type lastLines []byte

func (l *lastLines) Write(text []byte) (int, error) {
	const most = 4 << 10
	*l = append(*l, text...)
	*l = (*l)[max(0, len(*l)-most):]
	return len(text), nil
}

func (l lastLines) String() string {
	const most = 3
	lines := strings.FieldsFunc(string(l), func(r rune) bool { return r == '\n' })
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == worker.UnboundNotice })
	return strings.Join(append([]string{""}, lines[max(0, len(lines)-most):]...), "\n")
}

func (m *member) read(stdout *io.PipeReader) {
	defer stdout.Close() //nolint:errcheck // closing a pipe's reader cannot fail
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, agent.LongestLine)
	for lines.Scan() {
		var message agent.Message
		_, text, found := bytes.Cut(lines.Bytes(), []byte(agent.Marker))
		if !found || json.Unmarshal(text, &message) != nil {
			continue
		}
		m.mu.Lock()
		m.heard++
		m.silenceLeft = mostSilence
		m.mu.Unlock()
		if message.Say != "" {
			m.say(message.Say)
		} else if message.Done || message.Endured != nil {
			m.pass(message)
		}
	}
}

// pass gives a message to whoever has asked for it.
func (m *member) pass(message agent.Message) {
	select {
	case m.answers <- message:
	case <-m.gone:
	case <-m.closed:
	}
}

// send ignores a failure, since a dead agent shows as the end of its launch. It may
// block until a hung host is lost.
func (m *member) send(request *agent.Request) { _ = json.NewEncoder(m.stdin).Encode(request) }

func (m *member) setLimit(limit time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.limit = limit
	m.answerLeft = int(limit / tick)
}

func (m *member) ask(ctx context.Context, request *agent.Request, limit time.Duration, hear func(agent.Message)) {
	m.setLimit(limit)
	defer m.setLimit(0)
	m.send(request)
	for {
		select {
		case <-ctx.Done():
			return
		case <-m.gone:
			return
		case message := <-m.answers:
			hear(message)
			if message.Done {
				return
			}
		}
	}
}

func (m *member) timesHeard() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.heard
}

func (m *member) ping(ctx context.Context) {
	before := m.timesHeard()
	m.send(&agent.Request{})
	for m.timesHeard() == before {
		select {
		case <-ctx.Done():
			return
		case <-m.gone:
			return
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// lose gives the host up, unless it is lost already or the fleet is closed.
func (m *member) lose(why string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	select {
	case <-m.closed:
		return
	case <-m.gone:
		return
	default:
	}
	m.lost = why
	m.lostAt = time.Now()
	close(m.gone)
	for _, cancel := range m.watchers {
		cancel(ErrLost)
	}
	m.watchers = nil
	go m.end()
}

// end closes the agent's input, on which it ends. A launcher that stays is asked
// before it is killed, because only it can reach the host.
func (m *member) end() {
	_ = m.stdin.Close()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		select {
		case <-m.exited:
			return
		case <-time.After(endGrace):
			_ = syscall.Kill(-m.cmd.Process.Pid, signal)
		}
	}
}
