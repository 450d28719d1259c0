package reduce

import (
	_ "embed"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/shim"
)

//go:embed reproduce.tmpl
var templateText string

var template = shim.NewTemplate(templateText)

// A source fills the template of a fold on Thrust.
type source struct {
	shim.OperatorSource
	// Fill sets the array in.
	Fill string
}

func reproduceOnThrust(shared shim.Source) (bench.Program, error) {
	p := parseFold(shared.Case)
	s := &source{OperatorSource: shared.WithOperator()}
	s.Fill = s.Operands()
	if literal, ok := literalFolds[p.example]; ok {
		s.Fill = s.Input("in", p.N, func(i int) string { return s.Spell(literal.in[i*p.Op.Size:]) }, true)
	}
	return template.Program(s, s.Toolchain())
}
