package bench

import "slices"

// An Assumption names a known fault that a trial is to allow for. The harness runs a
// case that has failed once more under one, to learn whether that fault explains it.
type Assumption string

// Assumptions are those of one trial. No case passes a check or is timed under any.
type Assumptions []Assumption

// Has reports whether an assumption is among them.
func (all Assumptions) Has(a Assumption) bool { return slices.Contains(all, a) }
