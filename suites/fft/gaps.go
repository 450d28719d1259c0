package fft

import (
	"bytes"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
)

// poisonByte is what [bench.Poison] writes.
const poisonByte = 0xff

// gapsIntact checks that a buffer is still poison wherever none of the arrays
// that lie in it has an element. It poisons their elements in a copy of the buffer.
func gapsIntact(buffer []byte, arrays ...*array) error {
	gaps := slices.Clone(buffer)
	for _, a := range arrays {
		for run := range a.over(gaps).runs {
			bench.Poison(run)
		}
	}
	if i := firstWritten(gaps); i >= 0 {
		return bench.Wrongf("gaps untouched", "the call wrote to byte %d of the output, which lies between its elements", i)
	}
	return nil
}

// firstWritten returns the first byte of a buffer that is not poison, or -1.
func firstWritten(buffer []byte) int {
	// Counting uses vector instructions, so it is much quicker than the search.
	if bytes.Count(buffer, []byte{poisonByte}) == len(buffer) {
		return -1
	}
	return slices.IndexFunc(buffer, func(b byte) bool { return b != poisonByte })
}
