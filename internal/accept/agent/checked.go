package agent

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// Checked sums up the verdicts on the cases of one implementation.
type Checked struct {
	Label, Version string
	GPU            int // or [CPUs]
	// Passed counts the cases that were right, and Left those that the time did not reach.
	Passed, Left int
	Causes       []Cause `json:",omitempty"`
	// Unjudged says why some cases have no verdict, if any has none.
	Unjudged string `json:",omitempty"`
}

// A Cause is the cases that fail in one way.
type Cause struct {
	Suite, Property string
	Cases           int
	// Case is the simplest of them, and Detail what went wrong there.
	Case, Detail string
	// Unrepeatable is set if that case passed when it was run again alone.
	Unrepeatable bool `json:",omitempty"`
	// Fault is the name of the catalogue's entry, if there is one.
	Fault string `json:",omitempty"`
	// Forced holds the settings that force an algorithm, if the cases pass without them.
	Forced []string `json:",omitempty"`
}

// mostCauses bounds what a host that gets everything wrong sends. New faults come first.
const mostCauses = 64

// Summarize returns the summary of a check or a run on one target, and of the error that ended it.
func Summarize(t *sweep.Target, o *harness.Outcome, err error) Checked {
	c := Checked{Label: t.Label, GPU: gpuOf(t)}
	if err != nil {
		c.Unjudged = err.Error()
	}
	if o == nil {
		return c
	}
	c.Version = o.Libraries[0].Version
	c.Left = o.Unlisted
	for _, tally := range o.Omitted {
		c.Passed += tally.Passed
	}
	for _, r := range o.Results {
		switch r.Status {
		case worker.Pass:
			c.Passed++
		case "":
			c.Left++
		case worker.Error:
			c.Unjudged = cmp.Or(c.Unjudged, r.Name+": "+r.Property+": "+r.Detail)
		}
	}
	for _, ending := range o.Unexplained {
		c.Unjudged = cmp.Or(c.Unjudged, ending)
	}
	for _, g := range o.Groups[:min(len(o.Groups), mostCauses)] {
		c.Causes = append(c.Causes, causeOf(g))
	}
	return c
}

func gpuOf(t *sweep.Target) int {
	if t.Impl.GPU && !t.Impl.Distributed() {
		return t.Config.Device
	}
	return CPUs
}

func causeOf(g *harness.Group) Cause {
	r := g.Shrunk
	c := Cause{Suite: r.Item.Suite(), Property: r.Property, Cases: len(g.Results), Case: r.Name, Detail: r.Detail, Unrepeatable: g.Unrepeatable}
	if g.Fault != nil {
		c.Fault = g.Fault.Name
	}
	switch forcing := g.Example.Forcing; {
	case g.OnlyUnderForcing():
		c.Forced = forcing.Settings
	case forcing != nil && forcing.Site: // Every user of the machine meets this.
		c.Detail += "\nThe site's own settings force the algorithm: " + strings.Join(forcing.Settings, " ")
	}
	return c
}

// Run checks some targets of a harness in turn. Each gets an equal share of what is left of the budget.
func (c *Check) Run(ctx context.Context, h *harness.Harness, targets []*sweep.Target) (all []Checked) {
	selection := sweep.Selection{Suites: c.Suites, Names: c.Names, Settings: c.Settings, Preset: c.Preset, Machine: h.Machine, Check: true, Seed: h.Seed}
	end := time.Now().Add(c.Budget)
	defer func() { h.Deadline = time.Time{} }()
	for i, t := range targets {
		if c.Budget > 0 {
			h.Deadline = time.Now().Add(time.Until(end) / time.Duration(len(targets)-i))
		}
		selected, err := h.Catalog.SelectOn(selection, t)
		if err != nil {
			all = append(all, Summarize(t, nil, err))
		} else if selected != nil {
			o, err := h.Check(ctx, selected)
			all = append(all, Summarize(t, o, err))
		}
	}
	return all
}
