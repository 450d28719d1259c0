package layout

import (
	"bytes"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/reference"
)

// differences returns the first index at which two slices differ, and how many do.
func differences(got, want []byte) (first, count int) {
	for i, b := range slices.Backward(want) {
		if got[i] != b {
			first = i
			count++
		}
	}
	return first, count
}

// Verify judges the bytes that the source was packed to.
func (s Source) Verify(got []byte) error {
	if bytes.Equal(got, s.Packed) {
		return nil
	}
	first, count := differences(got, s.Packed)
	// Find the offset in memory that the first wrong byte comes from.
	at := 0
	offset := 0
	reference.Flatten(s.Whole(), func(e reference.Entry) {
		if at <= first {
			offset = e.Offset + first - at
		}
		at += e.Bytes()
	})
	return bench.Wrongf("packed bytes", "packed byte %d = %#02x, want %#02x from offset %d (%d of %d bytes differ), for %s",
		first, got[first], s.Packed[first], offset, count, len(got), s.View)
}

// Verify judges the data that has arrived, and the gaps.
func (d Destination) Verify() error {
	if bytes.Equal(d.Memory, d.want) {
		return nil
	}
	first, count := differences(d.Memory, d.want)
	origin, _ := d.Bounds()
	offset := first - origin
	// The first wrong byte lies in a gap, unless an entry that has arrived covers it.
	property := "gaps untouched"
	at := 0
	reference.Flatten(d.Whole(), func(e reference.Entry) {
		if e.Offset <= offset && offset < e.Offset+min(e.Bytes(), d.Arrives-at) {
			property = "unpacked bytes"
		}
		at += e.Bytes()
	})
	return bench.Wrongf(property, "the byte at offset %d = %#02x, want %#02x (%d of %d bytes differ), for %s",
		offset, d.Memory[first], d.want[first], count, len(d.want), d.View)
}

// The properties of a type's measures.
const (
	sizeProperty       = "size of a type"
	boundsProperty     = "bounds of a type"
	trueBoundsProperty = "true bounds of a type"
)

// VerifyMeasures judges those measures of t that the standard settles.
func VerifyMeasures(t datatype.Type, got, want reference.Measures) error {
	switch {
	case got.Size != want.Size:
		return bench.Wrongf(sizeProperty, "size %d, want %d, for %s", got.Size, want.Size, t)
	case !hasOpenBounds(t) && (got.LowerBound != want.LowerBound || got.Extent != want.Extent):
		return bench.Wrongf(boundsProperty, "lower bound %d and extent %d, want %d and %d, for %s",
			got.LowerBound, got.Extent, want.LowerBound, want.Extent, t)
	case want.Size > 0 && (got.TrueLowerBound != want.TrueLowerBound || got.TrueExtent != want.TrueExtent):
		return bench.Wrongf(trueBoundsProperty, "true lower bound %d and true extent %d, want %d and %d, for %s",
			got.TrueLowerBound, got.TrueExtent, want.TrueLowerBound, want.TrueExtent, t)
	}
	return nil
}
