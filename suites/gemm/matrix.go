package gemm

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// grain is the number of elements that are worth a goroutine.
const grain = 1 << 15

// A matrix is op(A), op(B) or C in memory, with the rest of its batch after it.
type matrix struct {
	blas.Layout
	typ       element.Type
	memory    []byte
	conjugate bool
	// unit is the power of two by which the stored numbers are scaled.
	unit float64
}

// from returns the batch from its matrix t on.
func (m matrix) from(t int) matrix {
	m.memory = m.memory[min(t*m.Stride()*m.typ.Size(), len(m.memory)):]
	return m
}

// view returns the start of the memory as count matrices of another layout.
func (m matrix) view(l blas.Layout, count int) matrix {
	m.Layout = l
	m.memory = m.memory[:l.Len(count)*m.typ.Size()]
	return m
}

// transposed returns the same memory with rows and columns exchanged.
func (m matrix) transposed() matrix {
	m.ByRows = !m.ByRows
	return m
}

// line returns the elements of a line. The lines of a batch are numbered through.
func (m matrix) line(index int) []byte {
	size := m.typ.Size()
	return m.memory[index*m.LD*size:][:m.Length*size]
}

// gap returns the memory between a line and the next.
func (m matrix) gap(index int) []byte {
	size := m.typ.Size()
	return m.memory[(index*m.LD+m.Length)*size : (index+1)*m.LD*size]
}

// rows returns the number of rows.
func (m matrix) rows() int {
	if m.ByRows {
		return m.Lines
	}
	return m.Length
}

// at returns the element in row i and column j.
func (m matrix) at(i, j int) complex128 {
	var parts [2]float64
	m.typ.Number().Read(parts[:m.typ.Parts()], m.memory[m.Index(i, j)*m.typ.Size():], 1)
	if m.conjugate {
		return complex(parts[0], -parts[1])
	}
	return complex(parts[0], parts[1])
}

// set stores the element in row i and column j.
func (m matrix) set(i, j int, z complex128) {
	parts := [2]float64{real(z), imag(z)}
	m.typ.Number().Write(m.memory[m.Index(i, j)*m.typ.Size():], parts[:m.typ.Parts()])
}

// reader returns the matrix in the form that the oracle takes.
func (m matrix) reader() reference.Matrix { return m.at }

// An input says how to make the numbers of a whole matrix, and of its batch.
type input struct {
	name   string
	whole  blas.Layout
	source source
	digits int     // that the numbers are cut to
	unit   float64 // that they are then multiplied by
}

// fill writes count matrices, which are the part of an input from row top and column left on.
func (m matrix) fill(in *input, words bench.Stream, count, top, left int) {
	if m.Length == 0 {
		return
	}
	firstLine, start := left, top
	if m.ByRows {
		firstLine, start = top, left
	}
	bench.Split(count*m.Lines, grain/m.Length, func(lo, hi int) {
		numbers := make([]float64, m.Length*m.typ.Parts())
		for line := lo; line < hi; line++ {
			in.generate(numbers, m.typ.Parts(), words, line/m.Lines, firstLine+line%m.Lines, start)
			m.typ.Number().Write(m.line(line), numbers)
		}
	})
}

// generate makes the numbers of one line of matrix t, from its element start on.
// An element has the given number of parts.
func (in *input) generate(numbers []float64, parts int, words bench.Stream, t, line, start int) {
	firstWord := ((t*in.whole.Lines+line)*in.whole.Length + start) * parts
	for n := range numbers {
		i, j := start+n>>(parts-1), line // The shift divides by 1 or 2.
		if in.whole.ByRows {
			i, j = j, i
		}
		numbers[n] = element.Truncate(in.source(t, i, j, words.At(firstWord+n)), in.digits) * in.unit
	}
}
