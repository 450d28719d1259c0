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
	// input is what an operand is made from. It is nil in a result.
	input *input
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
func (m *matrix) line(index int) []byte {
	size := m.typ.Size()
	return m.memory[index*m.LD*size:][:m.Length*size]
}

// gap returns the memory between a line and the next.
func (m *matrix) gap(index int) []byte {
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
func (m *matrix) at(i, j int) complex128 {
	var parts [2]float64
	m.typ.Number().Read(parts[:m.typ.Parts()], m.memory[m.Index(i, j)*m.typ.Size():], 1)
	return m.join(parts)
}

// join returns the element that is stored as the given numbers.
func (m *matrix) join(parts [2]float64) complex128 {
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
	parts  int // the numbers in an element
	words  bench.Stream
	source source
	digits int     // that the numbers are cut to
	unit   float64 // that they are then multiplied by
}

// piece is the most elements of a line that are held as float64 at once. They stay in cache.
const piece = 1 << 11

// fill writes count matrices, which are the part of the input from row top and column left on.
func (m matrix) fill(count, top, left int) {
	if m.Length == 0 {
		return
	}
	firstLine, firstElement := left, top
	if m.ByRows {
		firstLine, firstElement = top, left
	}
	pieces := (m.Length + piece - 1) / piece // in each line
	bench.Split(count*m.Lines*pieces, grain/min(piece, m.Length), func(lo, hi int) {
		buffer := make([]float64, min(piece, m.Length)*m.input.parts)
		for index := lo; index < hi; index++ {
			line := index / pieces
			start := index % pieces * piece
			numbers := buffer[:min(piece, m.Length-start)*m.input.parts]
			m.input.generate(numbers, line/m.Lines, firstLine+line%m.Lines, firstElement+start)
			m.typ.Number().Write(m.line(line)[start*m.typ.Size():], numbers)
		}
	})
}

// generate makes the numbers of one line of matrix t, from its element start on.
func (in *input) generate(numbers []float64, t, line, start int) {
	firstWord := ((t*in.whole.Lines+line)*in.whole.Length + start) * in.parts
	for n := range numbers {
		i, j := start+n>>(in.parts-1), line // The shift divides by 1 or 2.
		if in.whole.ByRows {
			i, j = j, i
		}
		numbers[n] = element.Truncate(in.source(t, i, j, in.words.At(firstWord+n)), in.digits) * in.unit
	}
}

// remade returns the whole of matrix t from row top and column left on, in the form that
// the oracle takes. Each element is made anew, so it may be one that another rank holds.
func (m matrix) remade(t, top, left int) reference.Matrix {
	return func(i, j int) complex128 {
		line, start := left+j, top+i
		if m.ByRows {
			line, start = start, line
		}
		var parts [2]float64
		m.input.generate(parts[:m.input.parts], t, line, start)
		return m.join(parts)
	}
}
