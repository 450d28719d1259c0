package fft

// An index names an element: its transform in the batch, then its plane, its row and
// its column. A shape of fewer than three dimensions uses the last ones. An index
// also serves for the sizes of those four, and for the steps along them.
type index [4]int

// flat returns the position of an element in a dense array of the given sizes.
func (at index) flat(sizes index) int {
	return ((at[0]*sizes[1]+at[1])*sizes[2]+at[2])*sizes[3] + at[3]
}

// mirror returns the index of the bin that is the conjugate of this one in the
// transform of a real signal.
func (at index) mirror(sizes index) index {
	for d := 1; d < len(at); d++ {
		if at[d] != 0 {
			at[d] = sizes[d] - at[d]
		}
	}
	return at
}

// inColumn returns the index of another element of the same row.
func (at index) inColumn(column int) index {
	at[3] = column
	return at
}
