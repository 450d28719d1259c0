package kernel

import "unsafe"

// portableSorter returns steps in plain Go. They have no branch that depends on the keys.
func portableSorter[B Bits]() Sorter {
	return Sorter{
		Lanes:     8,
		Split:     portableSplit[B],
		Partition: portablePartition[B],
		Networks:  []Network{portableNetwork[B], portableNetwork[B], portableNetwork[B]},
	}
}

// keysAt returns the n keys at an address.
func keysAt[B Bits](p *byte, n int) []B { return unsafe.Slice((*B)(unsafe.Pointer(p)), n) }

// portableSplit writes each key to both ends of the free space, and keeps one copy.
func portableSplit[B Bits](dst, src *byte, n int, pivot, flip int64) int {
	out := keysAt[B](dst, n)
	below := 0
	for i, x := range keysAt[B](src, n) {
		out[below] = x
		out[below+n-1-i] = x
		below += Bit(x^B(flip) < B(pivot))
	}
	return below
}

// portablePartition is Lomuto's partition, with a swap for every key.
func portablePartition[B Bits](keys *byte, n, _, _ int, pivot, flip int64) int {
	s := keysAt[B](keys, n)
	below := 0
	for i, x := range s {
		s[i], s[below] = s[below], x
		below += Bit(x^B(flip) < B(pivot))
	}
	return below
}

// portableNetwork is the network of an insertion sort.
func portableNetwork[B Bits](dst, src *byte, n int, sign, negative int64) {
	// recode turns a key into the signed integer that sorts as it does, and back.
	recode := func(x B) B { return x ^ B(sign) ^ B(int64(x)>>63&negative) }
	out := keysAt[B](dst, n)
	for i, x := range keysAt[B](src, n) {
		x = recode(x)
		for j, y := range out[:i] {
			out[j], x = min(x, y), max(x, y)
		}
		out[i] = x
	}
	for i, x := range out {
		out[i] = recode(x)
	}
}
