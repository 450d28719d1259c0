package scan

import (
	_ "embed"
	"fmt"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/shim"
)

//go:embed reproduce.tmpl
var templateText string

var template = shim.NewTemplate(templateText)

// A source fills the template of a scan on Thrust.
type source struct {
	shim.OperatorSource
	Kind    kind
	InPlace bool
	// Head spells whether element i starts a segment.
	Head string
}

func reproduceOnThrust(shared shim.Source) (bench.Program, error) {
	p := parse(shared.Case)
	s := &source{OperatorSource: shared.WithOperator(), Kind: p.kind, InPlace: p.place == inPlace}
	s.Head = fmt.Sprintf("lrand48() %% %d == 0", p.segment)
	if p.N <= shim.MostListed {
		var flags []byte
		for i := range p.N {
			flags = append(flags, '0'+headAt(s.Env().Stream("heads"), p.segment, i))
		}
		s.Head = fmt.Sprintf("%q[i] == '1'", flags)
	}
	return template.Program(s, s.Toolchain())
}
