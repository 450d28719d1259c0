// Package faults is the catalogue of the faults that hpcbench has found in real libraries.
//
// An entry describes a fault for its users, and its triggers tell the harness how to
// recognise it. Recognition goes by behaviour alone, so no name or version of a library
// has a part in it. A failure is laid to a fault if all of these hold for one [Trigger]:
//
//   - The case has the trigger, and fails with one of its symptoms.
//   - A witness, which is a small case of that kind, fails so on the same library.
//   - The case passes once the fault is allowed for: by a model of what the fault computes,
//     or else as a control, which is the same case without the trigger.
package faults

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

//go:generate go run ../tools/findings ../docs/findings.md

// An Audience says who meets a fault.
type Audience string

// The audiences.
const (
	Ordinary Audience = "ordinary" // Programs meet it by common uses of the library.
	Unusual  Audience = "unusual"  // It takes a valid but rare use.
	Disputed Audience = "disputed" // The library's maintainers do not hold it to be a fault.
)

// A Fault is one entry of the catalogue.
type Fault struct {
	// Name holds no vendor, since the fault may show in any library. It never changes.
	Name string
	// Summary is one sentence, which fits a line of the report.
	Summary string
	Meets   Audience
	// Silent is set if a program can get a wrong result and no error.
	Silent bool
	// Workaround is one sentence, or "" if none is known.
	Workaround string
	// With and Without list the releases that were seen to have the fault, and to lack it.
	With, Without []string
	// Upstream is the address of the report to the library's maintainers, if there is one.
	Upstream string
	// Proof names a plain program in docs/findings that shows the fault. It is empty if the
	// program that check --reproduce writes for the witness does.
	Proof string
	// Rule cites what the fault breaks. A proof has that in its opening comment instead.
	Rule string
	// Note says what else a reader should know, in whole sentences.
	Note     string
	Triggers []Trigger
}

// A Trigger is one kind of case that meets a fault, and the evidence that a failure of
// such a case is that fault. It has either a Model, a Detour or Controls.
type Trigger struct {
	// Cases is a pattern, as in a file of expected failures.
	Cases string
	// When, if set, is a further condition on a case that the pattern matches.
	When func(bench.Case) bool
	// Trait, if set, is one that the case must have by [bench.Suite.HasTrait].
	Trait string
	// Symptoms are regular expressions, of which one must match the start of a
	// failure's "property: detail".
	Symptoms []string
	// Witnesses are names of small cases, without impl. One must fail with a symptom.
	Witnesses []string
	// Spared are names of cases that the fault leaves right. All must pass, which tells
	// the fault from a wider one.
	Spared []string
	// Erratic is set if a case may pass when it is run again, because the fault
	// follows from timing, from earlier calls, or from memory that it has damaged.
	Erratic bool

	// Model has the suite expect just what the fault computes.
	Model bench.Assumption
	// Detour has the suite put the same problem to the library in a way that avoids the fault.
	Detour bench.Assumption
	// Controls are changes that take the trigger out of a case, such as "place=out". The
	// first that gives a valid case is used.
	Controls []string
}

// The symptoms after which a worker is gone.
const (
	crash   = "the process died"
	hang    = "no answer"
	refusal = "the call returned an error"
)

// Hangs reports whether the fault may keep a case from ending.
func (t *Trigger) Hangs() bool { return slices.Contains(t.Symptoms, hang) }

// Fatal reports whether the fault may end the process that meets it.
func (t *Trigger) Fatal() bool {
	return slices.ContainsFunc(t.Symptoms, func(symptom string) bool {
		return strings.HasPrefix(symptom, crash) || strings.HasPrefix(symptom, refusal) || symptom == hang
	})
}

// Damages reports whether the fault may damage memory in a case that passes, so that a later case crashes.
func (t *Trigger) Damages() bool { return t.Erratic && slices.Contains(t.Symptoms, crash) }

// Suite returns the name of the suite whose cases have the trigger.
func (t *Trigger) Suite() string {
	suite, _, _ := strings.Cut(t.Cases, "/")
	return suite
}

// Harm says who meets the fault, and whether they are told.
func (f *Fault) Harm() string {
	who := string(f.Meets) + " programs"
	if f.Meets == Disputed {
		who = string(Disputed)
	}
	if f.Silent {
		return who + ", silent"
	}
	return who + ", not silent"
}

// Witness returns a small case that shows the fault, or "" if no case does.
func (f *Fault) Witness() string {
	if len(f.Triggers) == 0 {
		return ""
	}
	return f.Triggers[0].Witnesses[0]
}

// Evidence names the ways in which the fault is allowed for.
func (f *Fault) Evidence() string {
	var ways []string
	for _, t := range f.Triggers {
		way := "a control"
		if t.Model != "" {
			way = "a model"
		}
		if !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	return strings.Join(ways, " or ")
}

// harmRank is least for the faults that do the most harm.
func (f *Fault) harmRank() int {
	rank := 2 * slices.Index([]Audience{Ordinary, Unusual, Disputed}, f.Meets)
	if !f.Silent {
		rank++
	}
	return rank
}

// All returns the catalogue, with the most harmful faults first.
func All() []*Fault {
	all := slices.Concat(datatypeFaults, reduceFaults, transferFaults, algorithmFaults, thrustFaults, blasFaults)
	slices.SortStableFunc(all, func(a, b *Fault) int { return cmp.Compare(a.harmRank(), b.harmRank()) })
	return all
}

// Named returns the fault of a name, or nil.
func Named(name string) *Fault {
	for _, f := range All() {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// atLeast returns the condition that a count of a case is not below a limit.
func atLeast(axis string, least int) func(bench.Case) bool {
	return func(c bench.Case) bool { return c.Int(axis) >= least }
}

// allOf returns the condition that each of some conditions holds.
func allOf(conditions ...func(bench.Case) bool) func(bench.Case) bool {
	return func(c bench.Case) bool {
		return !slices.ContainsFunc(conditions, func(holds func(bench.Case) bool) bool { return !holds(c) })
	}
}
