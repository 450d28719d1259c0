package collective

import (
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi"
)

// A vector is n elements in memory.
type vector struct {
	*layout
	label     string
	memory    []byte
	passed    []byte // what MPI is given: the memory, or its copy on a GPU
	origin, n int
	gap       byte // what every byte that is no data holds
}

// newVector returns a vector whose gaps are filled. A skewed vector starts one part
// later than the case's align says.
func (l *layout) newVector(env *bench.Env, label string, n int, gap byte, skewed bool) *vector {
	unit := l.format.alignment()
	skip := 0
	if skewed {
		skip = unit
	}
	low, high := l.span(n)
	memory := allocUnits(env, label, unit, (skip+high-low)/unit)[skip:]
	if l.hasGaps() {
		fill(memory, gap)
	}
	return &vector{layout: l, label: label, memory: memory, origin: -low, n: n, gap: gap}
}

// allocUnits returns n units of some bytes each, since align=element moves a buffer by one unit.
func allocUnits(env *bench.Env, label string, unit, n int) []byte {
	switch unit {
	case 1:
		return bench.Alloc[byte](env, label, n)
	case 2:
		return cast.Bytes(bench.Alloc[uint16](env, label, n))
	case 4:
		return cast.Bytes(bench.Alloc[uint32](env, label, n))
	case 8:
		return cast.Bytes(bench.Alloc[uint64](env, label, n))
	default:
		return cast.Bytes(bench.Alloc[complex128](env, label, n))
	}
}

func fill(memory []byte, b byte) {
	for i := range memory {
		memory[i] = b
	}
}

func (v *vector) buffer(t *mpi.Datatype) mpi.Buffer {
	return mpi.Typed(v.passed, v.n/v.bundle, t).At(v.origin)
}

// from returns the elements from one on, of a vector without gaps.
func (v *vector) from(first int) *vector {
	rest := *v
	rest.memory = v.memory[first*v.extent:]
	rest.n -= first
	return &rest
}

// part returns the memory of part p of element i.
func (v *vector) part(i, p int) []byte {
	return v.memory[v.origin+v.offsets[p]+i*v.extent:][:v.format.parts[p].Width()]
}

func (v *vector) set(i int, x operand) {
	for p, number := range v.format.parts {
		number.Store(v.part(i, p), x[p])
	}
}

func (v *vector) get(i int) (x operand) {
	for p, number := range v.format.parts {
		x[p] = number.Load(v.part(i, p))
	}
	return x
}

// data yields each part of each element.
func (v *vector) data(yield func([]byte) bool) {
	for i := range v.n {
		for p := range v.format.parts {
			if !yield(v.part(i, p)) {
				return
			}
		}
	}
}

// written returns the output of a call that must write all the data, and no gap.
func (v *vector) written() bench.Output {
	output := bench.Output{Memory: v.memory, Width: v.format.alignment()}
	for _, number := range v.format.parts {
		output.Width = min(output.Width, number.Width())
	}
	if v.hasGaps() {
		output.Runs = v.data
	}
	return output
}

// verifyGaps reports the first byte of a gap that has changed.
func (v *vector) verifyGaps() error {
	if !v.hasGaps() {
		return nil
	}
	blank := *v
	blank.memory = slices.Clone(v.memory)
	for part := range blank.data {
		fill(part, v.gap)
	}
	i := slices.IndexFunc(blank.memory, func(b byte) bool { return b != v.gap })
	if i < 0 {
		return nil
	}
	return bench.Wrongf("gaps untouched", "byte %d of %s is no data, and went from %#x to %#x", i-v.origin, v.label, v.gap, v.memory[i])
}
