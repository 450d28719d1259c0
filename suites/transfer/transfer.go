// Package transfer measures MPI's calls that move data without combining it across a
// communicator: messages between pairs of ranks, collectives, and one-sided calls.
//
// The data of each message follows from the seed, its sender and its receiver, so a
// rank verifies all that it holds without asking another (content.go, buffer.go). Each
// family of calls lays out its buffers and makes its calls in a file of its own:
// pairs.go, collective.go, barrier.go and onesided.go.
package transfer

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

// Suite is the Transfer suite.
var Suite = &bench.Suite{
	Name:     "Transfer",
	Doc:      "MPI's messages, collectives and one-sided calls",
	Axes:     axes(),
	Cases:    bench.Cases{Timed: timed, Checked: checked},
	Adapters: []bench.Adapter{{Impl: impl.MPI, Axes: []bench.Axis{bench.MemoryAxis}, Collective: describeCollective, Prepare: prepare, Reproduce: reproduce}, ncclAdapter},
	Validate: func(c bench.Case) error { return parse(c).validate() },
	Work:     func(c bench.Case) bench.Work { return parse(c).work() },
	Memory:   func(c bench.Case) float64 { return parse(c).memory() },
	HasTrait: func(c bench.Case, trait string) bool { return layout.HasTrait(parse(c).view.Element, trait) },
}

// work counts the bytes of all pairs, of all origins, or of one rank's peers in a collective.
func (p params) work() bench.Work {
	messages := p.ranks - 1
	switch {
	case p.call == messageRate:
		return bench.Work{Amount: float64(p.ranks / 2), Unit: "msg/s"}
	case p.call == pingpong || p.call == bcast:
		messages = 1
	case p.call.family() == pairFamily:
		messages = p.ranks / 2
	case p.call.family() == oneSidedFamily:
		messages = p.origins()
	}
	// Uneven parts have a size that only the seed gives.
	if messages == 0 || p.view.Size() == 0 || p.parts != evenParts {
		return bench.Work{}
	}
	return bench.Bytes(float64(messages) * float64(p.view.Size()))
}

// memory is that of the rank with the most blocks. Those that it receives count twice:
// the harness keeps a copy of a timed result, and a library may need as much to stage it.
func (p params) memory() float64 {
	const blockOverhead = 128 // a block's description, its padding, and its entries in the call's arrays
	sent, received := p.blocks()
	return float64(sent+2*received) * (p.span() + blockOverhead)
}

// blocks returns the most blocks of n elements that one rank sends and receives in an iteration.
func (p params) blocks() (sent, received int) {
	switch p.call {
	case pingpong:
		return 1, 1
	case stream, messageRate:
		return 0, window
	case bistream:
		return window, window
	case bcast, barrier:
		return 0, p.pending
	case scatter, scatterv:
		return p.ranks * p.pending, p.pending
	case gather, gatherv, allgather, allgatherv:
		return p.pending, p.ranks * p.pending
	case alltoall, alltoallv, alltoallw:
		return p.ranks * p.pending, p.ranks * p.pending
	}
	if p.target == rootTarget {
		return p.pending, p.ranks * p.pending
	}
	return p.pending, p.pending
}

// span returns the most bytes of memory that a block takes, with its gaps.
func (p params) span() float64 {
	_, span := p.view.Bounds()
	span = max(span, p.view.Count*p.view.Element.Extent())
	if p.mixed {
		return max(float64(span), scatteredSpan*float64(p.view.Size()))
	}
	return float64(span)
}
