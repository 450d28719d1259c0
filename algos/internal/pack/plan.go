package pack

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// A distance is a number of bytes in the destination, and one in the source.
type distance struct{ dst, src int }

func (p distance) times(n int) distance     { return distance{p.dst * n, p.src * n} }
func (p distance) plus(q distance) distance { return distance{p.dst + q.dst, p.src + q.src} }

// A kernel does the iterations from lo up to hi of a copying loop, and lo is below hi.
// dst and src are the addresses of iteration 0.
type kernel interface {
	run(dst, src unsafe.Pointer, lo, hi int)
}

// A step is count iterations of a kernel.
type step struct {
	at     distance
	count  int
	kernel kernel
}

// A Plan copies the data of a type in one direction.
type Plan []step

// Compile returns the plans of a valid type, for memory that has the type's
// offset 0 at index origin. They use the instructions that are active now.
func Compile(t datatype.Type, origin int) (pack, unpack Plan) {
	s := shapeCache{}.of(t)
	plan := func(unpack bool) Plan {
		c := compiler{unpack: unpack, level: isa.Active, bodies: map[*shape]Plan{}}
		return c.steps(s.pieces, c.distance(0, origin+s.offset))
	}
	return plan(false), plan(true)
}

// Run does the whole plan.
func (p Plan) Run(dst, src unsafe.Pointer) {
	for i := range p {
		s := &p[i]
		s.kernel.run(unsafe.Add(dst, s.at.dst), unsafe.Add(src, s.at.src), 0, s.count)
	}
}

// Part does part i of n: its share of every step.
func (p Plan) Part(dst, src unsafe.Pointer, i, n int) {
	for _, s := range p {
		if lo, hi := parallel.Range(s.count, 1, i, n); lo < hi {
			s.kernel.run(unsafe.Add(dst, s.at.dst), unsafe.Add(src, s.at.src), lo, hi)
		}
	}
}

// A nestedLoop repeats a plan.
type nestedLoop struct {
	stride distance
	body   Plan
}

func (k *nestedLoop) run(dst, src unsafe.Pointer, lo, hi int) {
	for i := lo; i < hi; i++ {
		k.body.Run(unsafe.Add(dst, i*k.stride.dst), unsafe.Add(src, i*k.stride.src))
	}
}
