// Package vector measures the operations on arrays that Thrust's users lean on
// besides sort, scan and fold. Its copy is the ceiling of memory-bound cases.
package vector

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// Suite is the suite Vector.
var Suite = &bench.Suite{
	Name: "Vector",
	Doc:  "copy, fill, transform, gather, search and the other operations on arrays",
	Axes: []bench.Axis{
		bench.Choice("op", "the operation", allOperations...),
		element.Axis("the type of an element", array.KeyTypes...),
		bench.Count("n", "elements in each array", 0),
		bench.Option("dist", "the input: random, few distinct, all equal, extreme, or with an exact inner product",
			uniform, ties, allEqual, extremes, exact),
		bench.Option("at", "where a search's answer is planted, with copies of it further on, or alone and moved between calls",
			atLast, atFirst, atRandom, nowhere, moving),
	},
	Cases:      presets,
	Adapters:   slices.Concat([]bench.Adapter{refAdapter, goAdapter}, thrustAdapters, []bench.Adapter{transferAdapter}),
	Validate:   func(c bench.Case) error { return parse(c).validate() },
	Work:       func(c bench.Case) bench.Work { return parse(c).work() },
	Memory:     func(c bench.Case) float64 { return parse(c).memory() },
	Companions: companions,
	Ceiling:    func(c bench.Case) string { return parse(c).ceiling() },
}

// A distribution is a value of the axis dist.
type distribution string

const (
	uniform  distribution = "uniform"
	ties     distribution = "ties"
	allEqual distribution = "equal"
	extremes distribution = "extremes"
	exact    distribution = "exact"
)

// An answerPlace is a value of the axis at.
type answerPlace string

const (
	atLast   answerPlace = "last"
	atFirst  answerPlace = "first"
	atRandom answerPlace = "random"
	nowhere  answerPlace = "nowhere"
	moving   answerPlace = "roving"
)

// params is a parsed case.
type params struct {
	op   operation
	has  signature // of op
	typ  element.Type
	n    int
	dist distribution
	at   answerPlace
	// hostMemory is empty unless the implementation is the one that does transfers.
	hostMemory hostMemory
}

func parse(c bench.Case) params {
	op := operation(c.Get("op"))
	memory, _ := c.Lookup("memory")
	return params{
		op:         op,
		has:        signatures[op],
		typ:        element.Parse(c.Get("type")),
		n:          c.Int("n"),
		dist:       distribution(c.Get("dist")),
		at:         answerPlace(c.Get("at")),
		hostMemory: hostMemory(memory),
	}
}

func (p params) validate() error {
	countsUp := p.op == opCounting || p.op == opSequence
	narrowInteger := p.typ == element.I32 || p.typ == element.U32
	switch {
	case p.at != atLast && !p.has.search:
		return errors.New("at is for op=find, minelement and maxelement")
	case p.has.transfer && p.hostMemory == "":
		return fmt.Errorf("op=%s is for impl=cuda", p.op)
	case p.has.index && p.n > 1<<32:
		return fmt.Errorf("op=%s takes at most 2^32 elements, as an index has 32 bits", p.op)
	case p.op == opCounting && p.typ.IsFloating():
		return errors.New("op=counting needs an integer type")
	case countsUp && narrowInteger && p.n > 1<<29:
		return fmt.Errorf("op=%s takes at most 2^29 elements of %s, or its values overflow", p.op, p.typ)
	case !p.has.in:
		return array.CheckChoice("dist", p.dist, uniform)
	case p.op == opInnerProduct && p.typ.IsFloating():
		return array.CheckChoice("dist", p.dist, uniform, exact)
	}
	return array.CheckChoice("dist", p.dist, uniform, ties, allEqual, extremes)
}

// rounds reports whether the result depends on the order of operations.
func (p params) rounds() bool {
	return p.op == opInnerProduct && p.typ.IsFloating() && p.dist == uniform
}

func companions(c bench.Case) []bench.Case {
	if parse(c).rounds() {
		return []bench.Case{c.With("dist", string(exact))}
	}
	return nil
}

// traffic returns the bytes in the arrays that are read and written.
func (p params) traffic() float64 {
	bytes := 0
	for _, present := range []bool{p.has.in, p.has.factor, p.has.out} {
		if present {
			bytes += p.typ.Size()
		}
	}
	if p.has.index {
		bytes += 4
	}
	return float64(bytes) * float64(p.n)
}

// memory counts the arrays of the call, and the oracle's output.
func (p params) memory() float64 { return p.traffic() + float64(p.typ.Size())*float64(p.n) }

func (p params) work() bench.Work {
	switch {
	case p.op == opCounting, p.op == opUnique:
		// Counting moves no bytes, and the bytes of unique depend on its input.
		return bench.Work{Amount: float64(p.n), Unit: "keys/s"}
	case p.op == opFind && p.at != atLast && p.at != nowhere:
		// The search may stop early, so it has no rate.
		return bench.Work{}
	case p.has.transfer:
		// Each byte crosses the bus once.
		return bench.Bytes(p.traffic() / 2)
	}
	return bench.Bytes(p.traffic())
}

func (p params) ceiling() string {
	if p.work().Unit != "B/s" || p.has.transfer {
		return ""
	}
	return array.Ceiling(p.traffic())
}
