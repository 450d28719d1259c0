package datatype

import (
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/reference"
)

func customSubject(commit func(datatype.Type, int) (pack, unpack Copy)) benchtest.Subject {
	return benchtest.Subject{Suite: Suite, Adapter: Packer(&bench.Implementation{Name: "mine"}, commit)}
}

func byReference(t datatype.Type, origin int) (pack, unpack Copy) {
	return func(packed, memory []byte) { reference.Pack(packed, memory, origin, t) },
		func(memory, packed []byte) { reference.Unpack(memory, packed, origin, t) }
}

func TestCustomPackerPasses(t *testing.T) {
	s := customSubject(byReference)
	s.Passes(t, s.Checked(bench.Quick)...)
	s.Passes(t, s.Timed(bench.Quick)...)
}

func TestCustomPackerIsJudged(t *testing.T) {
	benchtest.Slow(t)
	customSubject(func(t datatype.Type, origin int) (Copy, Copy) {
		_, unpack := byReference(t, origin)
		return func(packed, memory []byte) { copy(packed, memory) }, unpack
	}).Caught(t)
	customSubject(func(t datatype.Type, origin int) (Copy, Copy) {
		pack, unpack := byReference(t, origin)
		return pack, func(memory, packed []byte) {
			clear(memory)
			unpack(memory, packed)
		}
	}).Caught(t)
}
