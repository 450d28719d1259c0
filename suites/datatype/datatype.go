// Package datatype measures derived datatypes: moving the bytes that a type map
// selects, between memory and a packed buffer or between ranks.
//
// A case's layout is a named one, or a tree of constructors that its name spells.
// Every byte is checked against the reference type map: data must arrive, and gaps must stay
// as they were.
package datatype

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

// Suite is the Datatype suite.
var Suite = &bench.Suite{
	Name:     "Datatype",
	Doc:      "packing and sending with derived datatypes",
	Axes:     axes,
	Cases:    bench.Cases{Timed: timed, Checked: checked},
	Adapters: []bench.Adapter{refAdapter, goAdapter, mpiAdapter},
	Validate: validate,
	Work:     work,
	Memory:   memory,
	HasTrait: func(c bench.Case, trait string) bool { return layout.HasTrait(parse(c).view().Element, trait) },
}

// maxAlive bounds the axis alive.
const maxAlive = 1 << 20

func validate(c bench.Case) error {
	p := parse(c)
	if p.alive > maxAlive {
		return fmt.Errorf("the limit of alive is %d", maxAlive)
	}
	if p.alive > 1 && !p.method.isLocal() {
		return errors.New("alive is for the methods pack, unpack and commit")
	}
	v, err := layout.New(p.layout, p.n)
	if err != nil {
		return err
	}
	if !layout.IsNamed(p.layout) {
		if err := v.Judgeable(p.writes()); err != nil {
			return err
		}
	}
	return cmp.Or(layout.CheckTraits(v.Element, p.traits), p.example.admits(p))
}

func work(c bench.Case) bench.Work {
	p := parse(c)
	if p.method == methodCommit {
		return bench.Work{}
	}
	return bench.Bytes(float64(p.view().Size()))
}

func memory(c bench.Case) float64 {
	// A library may keep this much for a type, and for each block of a list.
	const (
		typeBytes  = 1024
		blockBytes = 256
	)
	p := parse(c)
	v := p.view()
	types := float64(p.alive) * (typeBytes + blockBytes*float64(layout.Blocks(v.Element)))
	if p.children != layout.Uncommitted {
		types *= float64(1 + v.Element.Depth()) // Each level is committed.
	}
	if p.method == methodCommit {
		return types
	}
	_, spanBytes := v.Bounds()
	span := float64(spanBytes)
	size := float64(v.Size())
	if p.method.isLocal() {
		return 2*span + 2*size + types
	}
	// The widest receiver, scattered, spans three times its data.
	bytes := span + 2*max(span, 3*size) + 3*size + types
	if exchanges[p.mode].divided {
		// The expected bytes are copied, and a library may collect the shares in a buffer of its own.
		bytes += size + max(span, 3*size)
	}
	return bytes
}
