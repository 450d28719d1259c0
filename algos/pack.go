package algos

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/algos/internal/pack"
	"github.com/hpcbench/hpcbench/algos/internal/pool"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
)

// A Packer copies the data of one datatype between memory and consecutive
// bytes. It holds a plan whose size follows the type's description, not its
// number of elements. It is safe for concurrent use.
//
// For several elements of a type, make the packer of [datatype.Contiguous].
type Packer struct {
	size, origin, span int
	pack, unpack       pack.Plan
}

// NewPacker compiles a type. It fails only if the type has an error.
func NewPacker(t datatype.Type) (*Packer, error) {
	if err := t.Err(); err != nil {
		return nil, err
	}
	p := &Packer{size: t.Size(), origin: max(-t.TrueLowerBound(), 0)}
	p.span = p.origin + t.TrueLowerBound() + t.TrueExtent()
	p.pack, p.unpack = pack.Compile(t, p.origin)
	return p, nil
}

// Size returns the number of packed bytes.
func (p *Packer) Size() int { return p.size }

// Origin returns the index in memory of the type's offset 0. It is 0 unless
// the type has data at negative offsets, in which case memory starts at the lowest of them.
func (p *Packer) Origin() int { return p.origin }

// Span returns the length of memory, up to the last byte of data.
func (p *Packer) Span() int { return p.span }

// Pack copies the type's data from memory to the first Size bytes of packed.
// It panics if either is too short.
func (p *Packer) Pack(t Threads, packed, memory []byte) {
	p.checkLengths(packed, memory)
	p.run(t, &p.pack, packed, memory)
}

// Unpack copies the first Size bytes of packed to their places in memory, and
// writes to no gap. It panics if either is too short. As in MPI, entries of the
// type must not overlap.
func (p *Packer) Unpack(t Threads, memory, packed []byte) {
	p.checkLengths(packed, memory)
	p.run(t, &p.unpack, memory, packed)
}

func (p *Packer) checkLengths(packed, memory []byte) {
	if len(packed) < p.size {
		panicOnLength("packed", len(packed), p.size)
	}
	if len(memory) < p.span {
		panicOnLength("memory", len(memory), p.span)
	}
}

// packGrain is the packed bytes that repay the start of a thread.
const packGrain = 1 << 18

type packTask struct {
	plan     *pack.Plan
	dst, src unsafe.Pointer
}

func (t *packTask) Part(i, parts int) { t.plan.Part(t.dst, t.src, i, parts) }

func (p *Packer) run(t Threads, plan *pack.Plan, dst, src []byte) {
	to := unsafe.Pointer(unsafe.SliceData(dst))
	from := unsafe.Pointer(unsafe.SliceData(src))
	parts := t.parts(p.size, packGrain)
	if parts == 1 {
		plan.Run(to, from)
		return
	}
	task, tasks := pool.Borrow[packTask]()
	*task = packTask{plan, to, from}
	parallel.Run(parts, task)
	*task = packTask{}
	tasks.Put(task)
}
