package report

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/hpcbench/hpcbench/internal/harness"
)

// IsTerminal reports whether a person is watching a stream.
func IsTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// Progress shows messages, each once, and the time that is left: on a terminal in a
// bar, and in a log in a line now and then.
type Progress struct {
	w    io.Writer
	said map[string]bool
	bar  *progressbar.ProgressBar
	// start is when the first case ended, and next when the time left is next shown.
	start, next time.Time
}

// NewProgress returns the progress that is shown on a stream.
func NewProgress(w io.Writer) *Progress { return &Progress{w: w, said: map[string]bool{}} }

const barSteps = 1000

// Show says what was last done, and how long the rest will take if that is known.
func (p *Progress) Show(doing string, left time.Duration) {
	now := time.Now()
	if p.start.IsZero() {
		p.begin(now)
	}
	if now.Before(p.next) {
		return
	}
	elapsed := now.Sub(p.start)
	done := 0
	if left > 0 {
		doing += ", " + harness.Roughly(left) + " left"
		done = int(barSteps * elapsed.Seconds() / (elapsed + left).Seconds())
	}
	if p.bar == nil {
		fmt.Fprintln(p.w, Printable(doing))
		p.next = now.Add(min(elapsed, 30*time.Minute))
		return
	}
	p.bar.Describe(fmt.Sprintf("%-48.48s", doing))
	_ = p.bar.Set(done) // a bar that cannot be drawn is no reason to stop
	// Drawing takes a CPU from the case that is being timed.
	p.next = now.Add(250 * time.Millisecond)
}

func (p *Progress) begin(now time.Time) {
	p.start = now
	if !IsTerminal(p.w) {
		p.next = now.Add(time.Minute)
		return
	}
	p.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(p.w), progressbar.OptionSetWidth(20),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionClearOnFinish())
}

// Say shows a message above the bar.
func (p *Progress) Say(message string) {
	if !p.said[message] {
		p.said[message] = true
		p.End()
		fmt.Fprintln(p.w, Printable(message))
	}
}

// End takes the bar off the screen.
func (p *Progress) End() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
