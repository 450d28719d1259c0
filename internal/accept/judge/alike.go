package judge

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/internal/accept/agent"
	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/stats"
)

const (
	// memoryTolerance is the share by which hosts with the same modules may differ, in what their kernels keep back.
	memoryTolerance = 0.02
	// rareKind is how many times as many hosts another kind must have, for a kind to look like a mistake.
	rareKind = 20
)

// A Trait is something in which peers should agree.
type Trait struct {
	Name string
	Kind Kind
	// Of returns a host's value.
	Of func(*Host) string
}

const none = "none"

// Traits returns those of a kind's hosts.
func (k NodeKind) Traits() []Trait {
	var memories []float64
	var labels grouping[string, agent.Library]
	hasGPUs := false
	for _, h := range k.Hosts {
		memories = append(memories, float64(h.Machine.Memory))
		hasGPUs = hasGPUs || len(h.gpus()) > 0
		for _, l := range h.Libraries {
			labels.add(l.Label, l)
		}
	}
	usualMemory := stats.Median(memories)
	traits := []Trait{
		{"CPUs", OfHost, func(h *Host) string { return strconv.Itoa(h.Cores) }},
		{"NUMA nodes", OfHost, func(h *Host) string { return strconv.Itoa(h.Machine.NUMANodes) }},
		{"memory", OfHost, func(h *Host) string { return spellMemory(float64(h.Machine.Memory), usualMemory) }},
		{"kernel", OfHost, func(h *Host) string { return h.Kernel }},
	}
	if hasGPUs {
		traits = append(traits,
			Trait{"GPUs", OfGPU, func(h *Host) string { return strconv.Itoa(len(h.gpus())) }},
			Trait{"GPU size", OfGPU, func(h *Host) string { return h.gpuFact("gpu-size") }},
			Trait{"GPU driver", OfGPU, func(h *Host) string { return h.gpuFact("gpu-driver") }})
	}
	for _, label := range labels.keys {
		traits = append(traits, Trait{label, OfLibrary, func(h *Host) string { return h.version(label) }})
	}
	return traits
}

func spellMemory(bytes, usual float64) string {
	if math.Abs(bytes-usual) <= memoryTolerance*usual {
		bytes = usual
	}
	return fmt.Sprintf("%.1f GiB", bytes/(1<<30))
}

// gpuFact lists the distinct values that the host's GPUs have for a fact.
func (h *Host) gpuFact(key string) string {
	var values []string
	for _, l := range h.Libraries {
		if l.Facts[key] != "" {
			values = append(values, l.Facts[key])
		}
	}
	slices.Sort(values)
	return strings.Join(slices.Compact(values), " and ")
}

func (h *Host) version(label string) string {
	units := h.Units(label)
	if units == nil {
		return none
	}
	l := h.Library(label, units[0].GPU)
	if l.Kernel == "" {
		return l.Version
	}
	return l.Version + " (" + l.Kernel + ")"
}

// Usual returns the value of a trait that most of the kind's hosts have.
func (k NodeKind) Usual(t Trait) string {
	usual, _ := k.byValue(t).largest()
	return usual
}

func (k NodeKind) byValue(t Trait) *grouping[string, *Host] {
	var byValue grouping[string, *Host]
	for _, h := range k.Hosts {
		byValue.add(t.Of(h), h)
	}
	return &byValue
}

func (e *Evidence) alike() inquiry {
	kinds := e.Kinds()
	if len(kinds) == 0 {
		return inquiry{summary: "no host has answered"}
	}
	in := inquiry{kind: OfHost}
	largest := slices.MaxFunc(kinds, func(a, b NodeKind) int { return len(a.Hosts) - len(b.Hosts) })
	var parts []string
	for _, k := range kinds {
		parts = append(parts, report.Count(len(k.Hosts), "host")+" of "+k.Name)
		if k.Name != largest.Name && (len(k.Hosts) == 1 || rareKind*len(k.Hosts) <= len(largest.Hosts)) {
			detail := fmt.Sprintf("%s, against %s on %s", k.Name, largest.Name, report.Count(len(largest.Hosts), "host"))
			in.findings = append(in.findings, Finding{Status: Warn, Kind: OfHost, Hosts: namesOf(k.Hosts), Detail: detail + "\nSpeeds are compared only within a kind."})
		}
		for _, t := range k.Traits() {
			in.findings = append(in.findings, k.differences(t)...)
		}
	}
	in.summary = strings.Join(parts, "; ")
	in.findings = append(in.findings, e.libraryWarnings()...)
	return in
}

// libraryWarnings passes on what doctor would call suspect, such as a BLAS that cannot thread.
func (e *Evidence) libraryWarnings() (findings []Finding) {
	var warnings grouping[string, Unit]
	for _, k := range e.Kinds() {
		for _, h := range k.Hosts {
			for _, l := range h.Libraries {
				for _, warning := range l.Warnings {
					warnings.add(l.Label+": "+warning, Unit{h.Name, l.GPU})
				}
			}
		}
	}
	for _, warning := range warnings.keys {
		findings = append(findings, Finding{Status: Warn, Kind: OfLibrary, Hosts: e.unlessAll(warnings.of[warning]), Detail: warning})
	}
	return findings
}

// unlessAll returns the hosts of some units, or none if those are all that have answered.
// No host is worse than another for what all of them have.
func (e *Evidence) unlessAll(units []Unit) []string {
	answered := slices.DeleteFunc(slices.Clone(e.Hosts), func(h *Host) bool { return h.Inventory == nil })
	if hosts := hostsOf(units); len(hosts) < len(answered) {
		return hosts
	}
	return nil
}

// differences names the hosts that have another value than most. Where no value is the
// most common, no host is the odd one, and all are named.
func (k NodeKind) differences(t Trait) (findings []Finding) {
	byValue := k.byValue(t)
	usual, isMajority := byValue.largest()
	for _, value := range byValue.keys {
		other := usual
		if value == usual && isMajority {
			continue
		} else if value == usual {
			rest := slices.DeleteFunc(slices.Clone(byValue.keys), func(key string) bool { return key == usual })
			other = slices.MaxFunc(rest, func(a, b string) int { return len(byValue.of[a]) - len(byValue.of[b]) })
		}
		detail := fmt.Sprintf("%s: %s, against %s on %s", t.Name, value, other, report.Count(len(byValue.of[other]), "host"))
		findings = append(findings, Finding{Status: Warn, Kind: t.Kind, Hosts: namesOf(byValue.of[value]), Detail: detail})
	}
	return findings
}
