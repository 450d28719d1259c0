package collective

import (
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// An operand has one or two parts: a number alone, or with its imaginary part, its
// index, or the offset of its affine map.
type operand [2]element.Value

func realOperand(x float64) operand { return operand{element.Float(x)} }

// A format is the C struct of an operand.
type format struct {
	parts   []element.Number
	offsets [2]int
	extent  int
}

func formatOf(op *operator, t *basic) *format {
	first := t.number
	second := t.number
	switch {
	case op.indexed && !t.isFortran(): // Fortran's pairs have an index of the value's own type.
		second = element.Int32
	case !op.indexed && op.family != maps && t.group != complexes:
		return &format{parts: []element.Number{first}, extent: first.Width()}
	}
	step := max(first.Width(), second.Width())
	return &format{parts: []element.Number{first, second}, offsets: [2]int{0, step}, extent: 2 * step}
}

// size returns the bytes of data, without padding.
func (f *format) size() (size int) {
	for _, part := range f.parts {
		size += part.Width()
	}
	return size
}

// alignment returns the width of the widest part.
func (f *format) alignment() int { return f.extent / len(f.parts) }

// isFloating reports whether the first part is a floating-point number.
func (f *format) isFloating() bool { return f.parts[0].Kind() == element.Floating }

// spell formats an operand for a message.
func (f *format) spell(x operand) string {
	if len(f.parts) == 1 {
		return f.parts[0].Format(x[0])
	}
	return "(" + f.parts[0].Format(x[0]) + ", " + f.parts[1].Format(x[1]) + ")"
}
