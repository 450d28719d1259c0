package fft

import (
	"errors"
	"fmt"
	"slices"
)

// A Spec describes a batch of transforms, and where their elements lie. Only
// Shape is required. The bindings of other libraries take it too.
type Spec struct {
	// Shape is the length of each of 1 to 3 dimensions; the last varies fastest.
	// For a real transform it is the shape of the real array.
	Shape []int
	// Batch is the number of transforms; 0 means 1.
	Batch int
	// Inverse selects the exponent's + sign. Nothing is scaled: a forward and an
	// inverse transform together multiply by the product of Shape.
	Inverse bool
	// Real says that the input of a forward transform, or the output of an
	// inverse one, is real. The complex side then holds only the first n/2+1
	// elements of the last dimension, since the rest are their conjugates.
	Real bool
	// In and Out lay out the input and the output.
	In, Out Layout
	// Threads is the most threads to use; 0 means all.
	Threads int
}

// A Layout places element j of row r of transform b at index
//
//	b·Distance + (r·Pitch + j)·Stride
//
// where the rows run over all dimensions but the last. It counts in the array's
// own elements, real or complex. The zero value leaves no gaps. A real
// transform in place needs a Pitch of 2·(n/2+1) on its real side.
type Layout struct {
	Stride   int // 0 means 1
	Pitch    int // 0 means the length of a row
	Distance int // 0 means the number of rows times Pitch times Stride
}

// maxIndex keeps every count of bytes within an int.
const maxIndex = 1 << 56

// Complete returns the spec with its defaults filled in, or why it is invalid.
func (s Spec) Complete() (Spec, error) {
	switch {
	case len(s.Shape) < 1 || len(s.Shape) > 3:
		return s, fmt.Errorf("fft: shape %v must have 1 to 3 dimensions", s.Shape)
	case slices.Min(s.Shape) < 1:
		return s, fmt.Errorf("fft: shape %v must have lengths of at least 1", s.Shape)
	case s.Batch < 0:
		return s, fmt.Errorf("fft: batch %d is negative", s.Batch)
	}
	s.Shape = slices.Clone(s.Shape)
	s.Batch = max(s.Batch, 1)
	in, out := s.RowLengths()
	err := errors.Join(s.completeLayout(&s.In, "input", in), s.completeLayout(&s.Out, "output", out))
	if err == nil && s.overlaps(s.Out, out) {
		err = fmt.Errorf("fft: output layout %+v makes the transforms of a batch overlap", s.Out)
	}
	return s, err
}

// completeLayout fills in the defaults of one side, whose rows have the given length.
func (s *Spec) completeLayout(l *Layout, side string, row int) error {
	if min(l.Stride, l.Pitch, l.Distance) < 0 || l.Pitch != 0 && l.Pitch < row {
		return fmt.Errorf("fft: %s layout %+v must have no negative value, and a pitch of at least %d", side, *l, row)
	}
	l.Stride = max(l.Stride, 1)
	l.Pitch = max(l.Pitch, row)
	// The extent is a float so that it cannot wrap around.
	extent := float64(l.Stride) * float64(l.Pitch)
	for _, n := range s.Shape[:len(s.Shape)-1] {
		extent *= float64(n)
	}
	if float64(s.Batch)*max(extent, float64(l.Distance)) > maxIndex {
		return fmt.Errorf("fft: the %s spans over 2^56 elements", side)
	}
	if l.Distance == 0 {
		l.Distance = s.Rows() * l.Pitch * l.Stride
	}
	return nil
}

// overlaps reports whether the transforms of a batch may share an element.
func (s *Spec) overlaps(l Layout, row int) bool {
	consecutive := l.Distance >= s.span(l, row)
	interleaved := (s.Batch-1)*l.Distance < l.Stride
	return !consecutive && !interleaved
}

// span is the distance from one transform's first element to just past its last.
func (s *Spec) span(l Layout, row int) int { return ((s.Rows()-1)*l.Pitch+row-1)*l.Stride + 1 }

// Rows returns the number of rows in one transform.
func (s *Spec) Rows() int {
	rows := 1
	for _, n := range s.Shape[:len(s.Shape)-1] {
		rows *= n
	}
	return rows
}

// RowLengths returns the number of elements in a row of the input and of the output.
func (s *Spec) RowLengths() (in, out int) {
	n := s.Shape[len(s.Shape)-1]
	switch {
	case !s.Real:
		return n, n
	case s.Inverse:
		return n/2 + 1, n
	}
	return n, n/2 + 1
}

// Lengths returns the least lengths of the input and of the output of a
// complete spec, each in its own elements.
func (s *Spec) Lengths() (in, out int) {
	in, out = s.RowLengths()
	return (s.Batch-1)*s.In.Distance + s.span(s.In, in), (s.Batch-1)*s.Out.Distance + s.span(s.Out, out)
}
