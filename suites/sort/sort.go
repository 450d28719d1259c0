// Package sort measures ascending sorts in place: of keys alone, and stable
// sorts of keys that each carry a 32-bit value.
package sort

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// Suite is the suite Sort.
var Suite = &bench.Suite{
	Name: "Sort",
	Doc:  "ascending sort of keys, or stable sort of pairs by key",
	Axes: []bench.Axis{
		element.Axis("the type of a key", array.KeyTypes...),
		bench.Count("n", "keys, over all ranks", 0),
		bench.Option("dist", "the pattern of the keys", patterns...),
		bench.Option("op", "keys alone, or each with a 32-bit value and stably", opKeys, opPairs),
		bench.Option("example", "a worked example", noExample, random32M),
	},
	Cases:    presets,
	Adapters: slices.Concat([]bench.Adapter{refAdapter, goAdapter, mpiAdapter}, thrustAdapters),
	Validate: validate,
	Work:     func(c bench.Case) bench.Work { return bench.Work{Amount: float64(parse(c).n), Unit: "keys/s"} },
	Memory:   memory,
}

// An operation is a value of the axis op.
type operation string

const (
	opKeys  operation = "keys"
	opPairs operation = "pairs"
)

// An example is a value of the axis example.
type example string

const (
	noExample example = "none"
	// random32M is Thrust's first example: 32·2²⁰ random integers.
	random32M example = "random32m"

	random32MValues = "type=i32/n=33554432/dist=uniform/op=keys"
)

// valueBytes is the size of the value in a pair.
const valueBytes = 4

// params is a parsed case.
type params struct {
	typ     element.Type
	n       int // keys over all ranks
	pattern pattern
	op      operation
	example example
}

func parse(c bench.Case) params {
	return params{
		typ:     element.Parse(c.Get("type")),
		n:       c.Int("n"),
		pattern: pattern(c.Get("dist")),
		op:      operation(c.Get("op")),
		example: example(c.Get("example")),
	}
}

func validate(c bench.Case) error {
	p := parse(c)
	switch {
	case p.example == random32M:
		return array.Pinned(c, random32MValues)
	case (p.pattern == signedZeros || p.pattern == withNaNs) && !p.typ.IsFloating():
		return fmt.Errorf("dist=%s needs a floating-point type", p.pattern)
	case p.op == opPairs && p.n > 1<<32:
		return errors.New("op=pairs takes at most 2^32 keys, as a value has 32 bits")
	}
	return nil
}

// dataBytes returns the size of all keys and values.
func (p params) dataBytes() float64 {
	size := p.typ.Size()
	if p.op == opPairs {
		size += valueBytes
	}
	return float64(size) * float64(p.n)
}

// memory counts the data, and twice as much for the sort's own buffers, which a sort of
// pairs and Thrust on OpenMP need. A rank has two lists for the keys that arrive, and a
// saved copy of its own, but it needs those buffers only for pairs.
func memory(c bench.Case) float64 {
	p := parse(c)
	switch {
	case c.Ranks() == 0:
		return 3 * p.dataBytes()
	case p.op == opKeys:
		return 4 * p.dataBytes() / float64(c.Ranks())
	}
	return 6 * p.dataBytes() / float64(c.Ranks())
}

// refuseNaNs is for a sort that needs < to be a strict weak order.
func (p params) refuseNaNs() error {
	if p.pattern == withNaNs {
		return errors.New("the order of NaNs is undefined here")
	}
	return nil
}
