// Package engine plans and runs transforms. A plan is a tree of [Transform]s whose
// leaves call package kernel. Rules and a model of cycles choose it; nothing is measured.
//
// [Planner.Array] splits a transform of several dimensions into rows and columns,
// and [Planner.Rows] and [Planner.Columns] each choose an algorithm by the length.
//
// Nothing here is typed by its precision: addresses are unsafe pointers, and
// every step and distance is in bytes. A lane is one of the adjacent elements that
// a kernel treats alike, and a leg is one of the inputs or outputs of a butterfly.
package engine

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/fft/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
)

// A Transform does count transforms, which lie as far apart as was planned. Each
// output either starts where its input does, or overlaps no input.
//
// All threads of a team call Run, and each returns when its own share is done.
type Transform interface {
	Run(t *Thread, dst, src unsafe.Pointer, count int)
}

// Steps is a step through the output, and the same step through the input. As the
// distance between transforms, the zero value says that there is only one.
type Steps struct{ Out, In int }

// equalSteps returns one step for both arrays.
func equalSteps(bytes int) Steps { return Steps{Out: bytes, In: bytes} }

func (s Steps) times(n int) Steps { return Steps{Out: n * s.Out, In: n * s.In} }

// at returns the addresses after i steps.
func (s Steps) at(dst, src unsafe.Pointer, i int) (out, in unsafe.Pointer) {
	return unsafe.Add(dst, i*s.Out), unsafe.Add(src, i*s.In)
}

// The bytes of a complex element in each precision.
const (
	singleSize = 8
	doubleSize = 16
)

// A Planner makes transforms of one precision and direction.
type Planner struct {
	set     *kernel.Set
	size    int // the bytes of a complex element
	inverse bool
	threads int // the size of the largest team that will run a transform
}

// NewPlanner returns the planner for complex elements of 8 or 16 bytes.
func NewPlanner(size int, inverse bool, threads int) Planner {
	return Planner{set: kernel.For(isa.Active, size), size: size, inverse: inverse, threads: threads}
}

// forward returns the same planner for the forward direction.
func (p Planner) forward() Planner {
	p.inverse = false
	return p
}

// Rows plans complex transforms of n adjacent elements.
func (p Planner) Rows(n int, distance Steps) Transform {
	switch {
	case !hasKernels(n):
		return p.convolution(n, distance)
	case isPrime(n) && !p.hasButterfly(n) && p.set.Prime != nil:
		return p.smallPrime(n, distance)
	case p.needsFourStep(n):
		return p.fourStep(n, distance)
	}
	return p.cooleyTukey(n, distance)
}
