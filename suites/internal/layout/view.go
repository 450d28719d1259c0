package layout

import (
	"fmt"

	"github.com/hpcbench/hpcbench/datatype"
)

// A View is Count elements of a type, as a call of MPI takes them.
type View struct {
	Element datatype.Type
	Count   int
}

// Bytes returns the view of n consecutive bytes.
func Bytes(n int) View { return View{datatype.Byte, n} }

func (v View) String() string { return fmt.Sprintf("%d × %s", v.Count, v.Element) }

// Whole returns all the elements as one type.
func (v View) Whole() datatype.Type { return datatype.Contiguous(v.Count, v.Element) }

// Size returns the bytes of data.
func (v View) Size() int { return v.Count * v.Element.Size() }

// Bounds returns the index of offset 0 in the view's memory, and the length of
// that memory, which ends with the last byte of data.
func (v View) Bounds() (origin, span int) {
	t := v.Whole()
	origin = max(-t.TrueLowerBound(), 0)
	return origin, origin + t.TrueLowerBound() + t.TrueExtent()
}

// Blocks counts the listed blocks in the description of a type.
func Blocks(t datatype.Type) int {
	n := len(t.Spec().Displacements)
	for _, old := range t.Spec().Types {
		n += Blocks(old)
	}
	return n
}

// roundUp returns the least multiple of an alignment that is not below n. An
// alignment is a power of two, or 0 for a type without data.
func roundUp(n, alignment int) int {
	mask := max(alignment, 1) - 1
	return (n + mask) &^ mask
}
