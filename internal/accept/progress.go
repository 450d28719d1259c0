package accept

import (
	"sync"
	"time"

	"github.com/hpcbench/hpcbench/internal/harness"
)

// A progress shows the stages of an acceptance. What the harnesses of hundreds of hosts have
// to say would bury those, so it is shown only to a user who asks for all output.
type progress struct {
	mu      sync.Mutex
	shown   harness.Progress
	verbose bool
}

func newProgress(h *harness.Harness) *progress {
	return &progress{shown: h.Progress, verbose: h.Echo != nil}
}

// Show is for a harness.
func (*progress) Show(string, time.Duration) {}

// Say is for a harness.
func (p *progress) Say(message string) {
	if p.verbose {
		p.announce(message)
	}
}

func (p *progress) announce(message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.shown.Say(message)
}

func (p *progress) count(doing string, left time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.shown.Show(doing, left)
}
