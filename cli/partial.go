package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/report"
)

// A partialFile keeps what a run has found so far beside the run's own file, for
// a job that is killed at its time limit.
type partialFile struct {
	file       outputFile
	host       string // set in a run on each node, where each host has a file
	rounds     int    // that the run is to take
	provenance report.Provenance
	progress   harness.Progress

	seenRounds int
	// notBefore is when the file may next be written for a round.
	notBefore time.Time
}

// newPartialFile returns the one for an output, or nil if that is a device or a pipe.
func newPartialFile(s *session, output string, rounds int, provenance report.Provenance) *partialFile {
	if output == "" || isStream(output) {
		return nil
	}
	p := &partialFile{rounds: rounds, provenance: provenance, progress: s.progress}
	if s.eachNode {
		p.host = machine.Host()
		output += "." + p.host
	}
	p.file.path = output + ".partial"
	return p
}

// save replaces the file in one step. A run of very many quick rounds skips some,
// so that writing takes no more than a twentieth of its time. A failure is never skipped.
func (p *partialFile) save(o *harness.Outcome) {
	start := time.Now()
	newRound := o.Rounds > p.seenRounds
	p.seenRounds = o.Rounds
	if newRound && o.Rounds > 100 && start.Before(p.notBefore) {
		return
	}
	if p.host != "" {
		o = o.OnHost(p.host)
	}
	if err := p.file.write(report.PartialFile(o, p.provenance, p.rounds)); err != nil {
		p.progress.Say(fmt.Sprintf("cannot write %s, so a killed run will keep nothing: %v", p.file.path, rootCause(err)))
	}
	p.notBefore = time.Now().Add(20 * time.Since(start))
}

// remove deletes the file, once the run's own holds all that it did.
func (p *partialFile) remove() {
	if p != nil {
		_ = os.Remove(p.file.path) // a run that ends in its first round has written none
	}
}
