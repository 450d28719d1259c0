package judge

import (
	"slices"
	"strings"
	"time"

	"github.com/hpcbench/hpcbench/internal/accept/agent"
	"github.com/hpcbench/hpcbench/internal/accept/limit"
)

// Evidence is all that an acceptance has found so far.
type Evidence struct {
	Hosts []*Host
	// JobChecked holds the verdicts on the cases that the coordinator ran on MPI.
	JobChecked []agent.Checked
	// Figures are the cases that were timed on each host or GPU, and JobFigures those that were timed on MPI.
	Figures, JobFigures []*Figure
	Links               Links
	Limits              []*limit.Limit
	// Load is nil unless one has begun.
	Load *Load
	// Gaps are the parts that could not be judged.
	Gaps []Finding
	// Cut says why the acceptance has not ended, and Open lists the questions that it has yet to answer.
	Cut  string
	Open []Question
	// Again returns the command that repeats a case, on a GPU or on [agent.CPUs].
	Again func(name string, gpu int) string
}

// A Host is what is known of one.
type Host struct {
	// Name is the scheduler's.
	Name string
	// Inventory is nil if the host never answered.
	*agent.Inventory
	// Lost says why the host was given up, if it was.
	Lost    string
	Checked []agent.Checked
	// Endured is what it did under load, and Retried what it did when its wrong results were tried again.
	Endured, Retried agent.Endured
	Points           []agent.Point
}

// Library returns one that has loaded on a GPU or on [agent.CPUs], or nil.
func (h *Host) Library(label string, gpu int) *agent.Library {
	if h.Inventory == nil {
		return nil
	}
	i := slices.IndexFunc(h.Libraries, func(l agent.Library) bool { return l.Label == label && l.GPU == gpu && l.Broken == "" })
	if i < 0 {
		return nil
	}
	return &h.Libraries[i]
}

// Units returns those of the host on which a library has loaded.
func (h *Host) Units(label string) (units []Unit) {
	for _, l := range h.Libraries {
		if l.Label == label && l.Broken == "" {
			units = append(units, Unit{h.Name, l.GPU})
		}
	}
	return units
}

// gpus returns the model of each GPU that some library has opened, by its number.
func (h *Host) gpus() map[int]string {
	models := map[int]string{}
	for _, l := range h.Libraries {
		if l.GPU != agent.CPUs && l.Broken == "" {
			models[l.GPU] = l.Facts["gpu"]
		}
	}
	return models
}

// A NodeKind is the hosts that have the same models of CPU and GPU, and so are peers.
type NodeKind struct {
	Name  string
	Hosts []*Host
}

// Kinds sorts the hosts that have answered into their kinds.
func (e *Evidence) Kinds() (kinds []NodeKind) {
	var byName grouping[string, *Host]
	for _, h := range e.Hosts {
		if h.Inventory == nil {
			continue
		}
		var models []string
		for _, model := range h.gpus() {
			models = append(models, model)
		}
		slices.Sort(models)
		byName.add(strings.Join(append([]string{h.CPU}, slices.Compact(models)...), " with "), h)
	}
	for _, name := range byName.keys {
		kinds = append(kinds, NodeKind{name, byName.of[name]})
	}
	return kinds
}

func namesOf(hosts []*Host) []string {
	names := make([]string, len(hosts))
	for i, h := range hosts {
		names[i] = h.Name
	}
	return names
}

// A Load describes the work under which the machine was held.
type Load struct {
	Duration time.Duration
	// Cases holds what the cores and the GPUs of each host ran, by its name.
	Cases map[string]LoadCases
	// Link is the case that kept the links busy, with the time of its calls.
	Link       Work
	LinkPoints []agent.Point
	LinkCalls  int
	// LinkFaults are its failures.
	LinkFaults []LinkFault
}

// LoadCases are those of one host. One that did not run has no name.
type LoadCases struct{ Core, GPU Work }

// On returns the case of a GPU, or of [agent.CPUs].
func (c LoadCases) On(gpu int) Work {
	if gpu == agent.CPUs {
		return c.Core
	}
	return c.GPU
}

// A LinkFault is a failure of a case between hosts.
type LinkFault struct {
	Case, Detail string
	Hosts        []string
}
