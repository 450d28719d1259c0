package fft

import (
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// An index names an element: its transform in the batch, then three dimensions,
// of which a shorter shape uses the last.
type index [4]int

// An array is a box of the elements of an input or an output, and their memory.
// One process has the whole; a rank of a distributed transform has a slab.
type array struct {
	data         []byte
	single, real bool
	first, count index // the box
	step         index // in elements of data, which starts with element first
}

func elementBytes(single, isReal bool) int {
	size := 16
	if single {
		size /= 2
	}
	if isReal {
		size /= 2
	}
	return size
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
	return (last + 1) * elementBytes(a.single, a.real)
}

// over returns the array on other memory.
func (a array) over(data []byte) *array {
	a.data = data
	return &a
}

// alloc returns a buffer of at least size bytes, in whole elements of the array,
// so that align=element shifts it by one of those.
func (a *array) alloc(env *bench.Env, name string, size int) []byte {
	switch element := elementBytes(a.single, a.real); element {
	case 4:
		return cast.Bytes(bench.Alloc[float32](env, name, size/element))
	case 8:
		return cast.Bytes(bench.Alloc[float64](env, name, size/element))
	default:
		return cast.Bytes(bench.Alloc[complex128](env, name, size/element))
	}
}

// allocAt is alloc for a buffer that starts offset real numbers later.
func (a *array) allocAt(env *bench.Env, name string, offset, size int) []byte {
	if offset == 0 {
		return a.alloc(env, name, size)
	}
	reals := array{single: a.single, real: true}
	skipped := offset * elementBytes(a.single, true)
	buffer := reals.alloc(env, name, skipped+size)
	bench.Poison(buffer[:skipped])
	bench.Freeze(env, "the space before "+name, buffer[:skipped])
	return buffer[skipped:]
}

func (a *array) offset(at index) int {
	offset := 0
	for d := range at {
		offset += (at[d] - a.first[d]) * a.step[d]
	}
	return offset
}

// runs yields the memory of the elements, a row at a time if its elements adjoin.
func (a *array) runs(yield func([]byte) bool) {
	n, size := a.count, elementBytes(a.single, a.real)
	length := 1
	if a.step[3] == 1 {
		length = n[3]
	}
	for row := range n[0] * n[1] * n[2] {
		start := row/n[2]/n[1]*a.step[0] + row/n[2]%n[1]*a.step[1] + row%n[2]*a.step[2]
		for i := 0; i < n[3]; i += length {
			if !yield(a.data[(start+i*a.step[3])*size:][:length*size]) {
				return
			}
		}
	}
}

// read fills values from a row, starting at an element.
func (a *array) read(values []complex128, at index) {
	offset, step := a.offset(at), a.step[3]
	switch {
	case a.real && a.single:
		data := cast.Slice[float32](a.data)[offset:]
		for i := range values {
			values[i] = complex(float64(data[i*step]), 0)
		}
	case a.real:
		data := cast.Slice[float64](a.data)[offset:]
		for i := range values {
			values[i] = complex(data[i*step], 0)
		}
	case a.single:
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
	offset, step := a.offset(at), a.step[3]
	switch {
	case a.real && a.single:
		data := cast.Slice[float32](a.data)[offset:]
		for i, v := range values {
			data[i*step] = float32(real(v))
		}
	case a.real:
		data := cast.Slice[float64](a.data)[offset:]
		for i, v := range values {
			data[i*step] = real(v)
		}
	case a.single:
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

// visit covers the box with pieces of rows, on all CPUs. Each goroutine calls
// worker once, and ranges over its share: the first index of each piece, and
// room for its values.
func (a *array) visit(worker func(pieces func(yield func(index, []complex128) bool))) {
	n := a.count
	perRow := (n[3] + pieceLength - 1) / pieceLength
	bench.Split(n[0]*n[1]*n[2]*perRow, 1<<14/max(min(n[3], pieceLength), 1), func(lo, hi int) {
		worker(func(yield func(index, []complex128) bool) {
			room := make([]complex128, min(n[3], pieceLength))
			for piece := lo; piece < hi; piece++ {
				row, column := piece/perRow, piece%perRow*pieceLength
				at := index{a.first[0] + row/n[2]/n[1], a.first[1] + row/n[2]%n[1], a.first[2] + row%n[2], a.first[3] + column}
				if !yield(at, room[:min(pieceLength, n[3]-column)]) {
					return
				}
			}
		})
	})
}

// fill sets every element: source puts the values of a piece of a row in place.
func (a *array) fill(source func(values []complex128, at index)) {
	a.visit(func(pieces func(func(index, []complex128) bool)) {
		for at, values := range pieces {
			source(values, at)
			a.write(values, at)
		}
	})
}

// flat returns the position of an element in a dense array of the given sizes.
func (at index) flat(sizes index) int {
	return ((at[0]*sizes[1]+at[1])*sizes[2]+at[2])*sizes[3] + at[3]
}

// mirror returns the index of the bin that is the conjugate of this one in the
// transform of a real signal.
func (at index) mirror(sizes index) index {
	for d := 1; d < len(at); d++ {
		if at[d] != 0 {
			at[d] = sizes[d] - at[d]
		}
	}
	return at
}
