// Package engine plans and runs transforms. A plan is a tree of [Transform]s,
// chosen by rule and with no measuring, whose leaves call package kernel.
//
// Nothing here is typed by its precision: addresses are unsafe pointers, and
// every step and distance is in bytes.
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

// Steps is a step through the output, and the same step through the input.
type Steps struct{ Out, In int }

// at returns the addresses after i steps.
func (s Steps) at(dst, src unsafe.Pointer, i int) (out, in unsafe.Pointer) {
	return unsafe.Add(dst, i*s.Out), unsafe.Add(src, i*s.In)
}

// A Planner makes transforms of one precision and direction.
type Planner struct {
	set     *kernel.Set
	size    int // of a complex element
	inverse bool
	threads int // the most that a team has
}

// NewPlanner returns the planner for complex elements of 8 or 16 bytes.
func NewPlanner(size int, inverse bool, threads int) Planner {
	return Planner{kernel.For(isa.Active, size), size, inverse, threads}
}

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
		return p.prime(n, distance)
	case p.isLarge(n):
		return p.large(n, distance)
	}
	return p.rows(n, distance)
}
