package sort

import (
	_ "embed"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/element"
	"github.com/hpcbench/hpcbench/suites/internal/shim"
)

//go:embed reproduce.tmpl
var templateText string

var template = shim.NewTemplate(templateText)

// A source fills the template of a sort on Thrust.
type source struct {
	shim.Source
	// Keys fills the array in.
	Keys        string
	Pairs, NaNs bool
}

func reproduceOnThrust(shared shim.Source) (bench.Program, error) {
	p := parse(shared.Case)
	s := &source{Source: shared, Pairs: p.op == opPairs, NaNs: p.pattern == withNaNs}
	s.Keys = map[element.Type]func(*shim.Source, params) string{
		element.I32: spellKeys[int32], element.U32: spellKeys[uint32], element.I64: spellKeys[int64],
		element.U64: spellKeys[uint64], element.F32: spellKeys[float32], element.F64: spellKeys[float64],
	}[p.typ](&s.Source, p)
	return template.Program(s, s.Toolchain())
}

func spellKeys[K array.Key](s *shim.Source, p params) string {
	const loop = "for (long i = 0; i < N; i++)\n"
	switch {
	case p.n <= shim.MostListed || p.pattern != uniform:
	case p.typ.IsFloating():
		return loop + "in[i] = 2 * drand48() - 1;"
	default:
		return loop + "in[i] = mrand48() * 0x100000001u;"
	}
	key := keysOf[K](p.pattern, s.Env().Stream("keys 0"), p.n)
	inOrder := slices.Contains([]pattern{sorted, reversed, nearlySorted, appended, prepended, rotated, organPipe, killer}, p.pattern)
	return s.Input("in", min(p.n, shim.MostListed), func(i int) string { return shim.SpellKey(s, key(s.Sampled(i))) }, inOrder)
}
