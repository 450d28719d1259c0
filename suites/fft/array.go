package fft

import (
	"iter"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// An array is a box of the elements of an input or an output, and their memory.
// One process has the whole, and a rank of a distributed transform has a part.
// Whatever its type, its elements are read and written as complex128.
type array struct {
	data    []byte // starts with the element first
	element element.Type
	first   index
	count   index
	step    index // in elements
}

// bytes returns the size of the memory that the array spans.
func (a *array) bytes() int {
	last := 0
	for d, n := range a.count {
		if n == 0 {
			return 0
		}
		last += (n - 1) * a.step[d]
	}
	return (last + 1) * a.element.Size()
}

// over returns the array on other memory.
func (a array) over(data []byte) *array {
	a.data = data
	return &a
}

// allocElements returns a buffer of some bytes, which align=element shifts by one
// element of the type.
func allocElements(env *bench.Env, name string, t element.Type, bytes int) []byte {
	n := bytes / t.Size()
	switch t {
	case element.F32:
		return cast.Bytes(bench.Alloc[float32](env, name, n))
	case element.F64:
		return cast.Bytes(bench.Alloc[float64](env, name, n))
	case element.C64:
		return cast.Bytes(bench.Alloc[complex64](env, name, n))
	default:
		return cast.Bytes(bench.Alloc[complex128](env, name, n))
	}
}

// contains reports whether an element is in the box.
func (a *array) contains(at index) bool {
	for d := range at {
		if at[d] < a.first[d] || at[d] >= a.first[d]+a.count[d] {
			return false
		}
	}
	return true
}

// offset returns the position of an element in data, in elements.
func (a *array) offset(at index) int {
	offset := 0
	for d := range at {
		offset += (at[d] - a.first[d]) * a.step[d]
	}
	return offset
}

// rows returns how many rows the box has in all.
func (a *array) rows() int { return a.count[0] * a.count[1] * a.count[2] }

// rowStart returns the index of the first element of one of those rows.
func (a *array) rowStart(row int) index {
	plane := row / a.count[2]
	return index{a.first[0] + plane/a.count[1], a.first[1] + plane%a.count[1], a.first[2] + row%a.count[2], a.first[3]}
}

// runs yields the memory of the elements, a row at a time if its elements adjoin.
func (a *array) runs(yield func([]byte) bool) {
	size := a.element.Size()
	length := 1
	if a.step[3] == 1 {
		length = a.count[3]
	}
	for row := range a.rows() {
		start := a.offset(a.rowStart(row))
		for i := 0; i < a.count[3]; i += length {
			if !yield(a.data[(start+i*a.step[3])*size:][:length*size]) {
				return
			}
		}
	}
}

// read fills values from a row, starting at an element.
func (a *array) read(values []complex128, at index) {
	offset := a.offset(at)
	step := a.step[3]
	switch a.element {
	case element.F32:
		data := cast.Slice[float32](a.data)[offset:]
		for i := range values {
			values[i] = complex(float64(data[i*step]), 0)
		}
	case element.F64:
		data := cast.Slice[float64](a.data)[offset:]
		for i := range values {
			values[i] = complex(data[i*step], 0)
		}
	case element.C64:
		data := cast.Slice[complex64](a.data)[offset:]
		for i := range values {
			values[i] = complex128(data[i*step])
		}
	default:
		data := cast.Slice[complex128](a.data)[offset:]
		for i := range values {
			values[i] = data[i*step]
		}
	}
}

// write rounds values into a row, starting at an element.
func (a *array) write(values []complex128, at index) {
	offset := a.offset(at)
	step := a.step[3]
	switch a.element {
	case element.F32:
		data := cast.Slice[float32](a.data)[offset:]
		for i, v := range values {
			data[i*step] = float32(real(v))
		}
	case element.F64:
		data := cast.Slice[float64](a.data)[offset:]
		for i, v := range values {
			data[i*step] = real(v)
		}
	case element.C64:
		data := cast.Slice[complex64](a.data)[offset:]
		for i, v := range values {
			data[i*step] = complex64(v)
		}
	default:
		data := cast.Slice[complex128](a.data)[offset:]
		for i, v := range values {
			data[i*step] = v
		}
	}
}

// pieceLength is the most elements of a row that are handled at once.
const pieceLength = 512

// pieces yields pieces of rows: the index of a piece's first element, and room for
// its values. The room is the same each time.
type pieces = iter.Seq2[index, []complex128]

// inParallel cuts the box into pieces, and calls work on each CPU with a share of them.
func (a *array) inParallel(work func(pieces)) {
	const leastShare = 1 << 14 // elements that are worth a goroutine
	length := max(min(a.count[3], pieceLength), 1)
	perRow := (a.count[3] + pieceLength - 1) / pieceLength
	bench.Split(a.rows()*perRow, leastShare/length, func(lo, hi int) {
		work(func(yield func(index, []complex128) bool) {
			room := make([]complex128, length)
			for piece := lo; piece < hi; piece++ {
				column := piece % perRow * pieceLength
				at := a.rowStart(piece / perRow)
				at[3] += column
				if !yield(at, room[:min(pieceLength, a.count[3]-column)]) {
					return
				}
			}
		})
	})
}

// fill sets every element. The source gives the values of a piece that starts at an index.
func (a *array) fill(source func(values []complex128, at index)) {
	a.inParallel(func(share pieces) {
		for at, values := range share {
			source(values, at)
			a.write(values, at)
		}
	})
}
