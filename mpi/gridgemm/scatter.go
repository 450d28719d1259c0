package gridgemm

import (
	"errors"
	"slices"

	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/mpi"
)

// A distribution moves a batch of matrices between rank 0 and the blocks of a grid.
type distribution[T blas.Scalar] struct {
	comm      *mpi.Comm
	block     []T           // this rank's block of each matrix, with no gaps
	blockType *mpi.Datatype // all of that as one element; nil if it is empty
	transfers []*transfer
}

// A transferKey is what the blocks of one Scatterv or Gatherv must have in common. Such
// a call takes one datatype, so each of the up to four shapes of block needs its own.
// It takes displacements as a C int, so they count from an origin that lies near enough.
type transferKey struct {
	lines, length int
	origin        int
}

// A transfer is one such call.
type transfer struct {
	transferKey
	hasOwn bool // whether this rank's block is among those that it moves
	// Only rank 0 has the datatype of a block in the whole matrices, and the place of each.
	typ   *mpi.Datatype
	parts mpi.Parts
}

// plan cuts count matrices of a layout into the blocks of a grid.
func (d *distribution[T]) plan(g *Grid, l blas.Layout, count int) error {
	d.comm = g.all.Comm
	m, n := l.Length, l.Lines
	if l.ByRows {
		m, n = n, m
	}
	for rank := range d.comm.Size() {
		b := BlockOf(m, n, rank, g.rows(), g.columns())
		if b.M == 0 || b.N == 0 {
			continue
		}
		start := l.Index(b.Top, b.Left)
		key := transferKey{lines: b.N, length: b.M, origin: start - start%g.mostCount}
		if l.ByRows {
			key.lines, key.length = b.M, b.N
		}
		t := d.transferFor(key)
		if d.comm.Rank() == 0 {
			t.parts.Counts[rank] = 1
			t.parts.Displacements[rank] = start - key.origin
		}
		if rank == d.comm.Rank() {
			t.hasOwn = true
			if err := d.allocate(key, count); err != nil {
				return err
			}
		}
	}
	if d.comm.Rank() > 0 {
		return nil
	}
	for _, t := range d.transfers {
		if err := t.commit(d.comm.Library(), datatype.Of[T](), l, count); err != nil {
			return err
		}
	}
	return nil
}

// transferFor returns the transfer that has the key, which it adds if there is none.
func (d *distribution[T]) transferFor(key transferKey) *transfer {
	if i := slices.IndexFunc(d.transfers, func(t *transfer) bool { return t.transferKey == key }); i >= 0 {
		return d.transfers[i]
	}
	t := &transfer{transferKey: key}
	if d.comm.Rank() == 0 {
		t.parts = mpi.Parts{Counts: make([]int, d.comm.Size()), Displacements: make([]int, d.comm.Size())}
	}
	d.transfers = append(d.transfers, t)
	return t
}

// allocate makes this rank's blocks. Their datatype is nested, so that each count in it
// fits in a C int even if the number of elements does not.
func (d *distribution[T]) allocate(shape transferKey, count int) (err error) {
	d.block = make([]T, count*shape.lines*shape.length)
	line := datatype.Contiguous(shape.length, datatype.Of[T]())
	d.blockType, err = d.comm.Library().Commit(datatype.Contiguous(count, datatype.Contiguous(shape.lines, line)))
	return err
}

// commit makes the vector type of a block, and turns the displacements from elements into
// extents of that type. The type is resized to the greatest step that reaches every
// block, which is one block's height if the grid divides a matrix that has no gaps.
func (t *transfer) commit(library *mpi.Library, element datatype.Type, l blas.Layout, count int) (err error) {
	step := t.length
	for _, displacement := range t.parts.Displacements {
		step = gcd(step, displacement)
	}
	for rank := range t.parts.Displacements {
		t.parts.Displacements[rank] /= step
	}
	block := datatype.Vector(t.lines, t.length, l.LD, element)
	if count > 1 {
		block = datatype.HVector(count, 1, l.Stride()*element.Size(), block)
	}
	t.typ, err = library.Commit(datatype.Resized(0, step*element.Size(), block))
	return err
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// buffers returns the two sides of a transfer: the whole matrices, which only rank 0
// has, and this rank's blocks, which are empty unless the transfer moves them.
func (d *distribution[T]) buffers(t *transfer, matrices []T) (whole, own mpi.Buffer) {
	if d.comm.Rank() == 0 {
		whole = mpi.Typed(matrices[t.origin:], 0, t.typ)
	}
	if t.hasOwn {
		return whole, mpi.Typed(d.block, 1, d.blockType)
	}
	return whole, mpi.Slice(d.block[:0])
}

func (d *distribution[T]) scatter(matrices []T) error {
	for _, t := range d.transfers {
		whole, own := d.buffers(t, matrices)
		if err := d.comm.Scatterv(whole, t.parts, own, 0); err != nil {
			return err
		}
	}
	return nil
}

func (d *distribution[T]) gather(matrices []T) error {
	for _, t := range d.transfers {
		whole, own := d.buffers(t, matrices)
		if err := d.comm.Gatherv(own, whole, t.parts, 0); err != nil {
			return err
		}
	}
	return nil
}

// free frees the datatypes that have been committed.
func (d *distribution[T]) free() (err error) {
	if d.blockType != nil {
		err = d.blockType.Free()
	}
	for _, t := range d.transfers {
		if t.typ != nil {
			err = errors.Join(err, t.typ.Free())
		}
	}
	return err
}
