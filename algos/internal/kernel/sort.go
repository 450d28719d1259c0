package kernel

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
)

// Bits is the types that stand for any key of their size.
type Bits interface{ int32 | int64 }

// A Sorter is the steps of a quicksort on keys of one size. A key x is below a
// pivot if x^flip < pivot as signed integers.
type Sorter struct {
	Lanes int // keys in a vector

	// Split copies n ≥ 2·Lanes keys, those below the pivot first, and returns
	// their number.
	Split func(dst, src *byte, n int, pivot, flip int64) int

	// Partition moves keys[from:to] to the ends of keys[:n], those below the pivot
	// to the front, and returns their number. It overwrites the keys outside that
	// range. from is Block, n−to is at least Block, and Block divides to−from.
	Partition func(keys *byte, n, from, to int, pivot, flip int64) int
	Block     int // 0 if Partition needs no room: then from is 0 and to is n

	// Networks[i] sorts any number of keys that fills i vectors.
	Networks []Network

	// The steps of a stable sort are nil on the portable path. Encode makes its
	// words from a multiple of Lanes keys.
	Encode func(words, keys *byte, n, at int, sign, negative, centre, indexMask int64)

	Fetch      [2]Fetch // for values of 32 and of 64 bits
	FetchAhead int
}

// A Fetch copies the key and the value of the pairs whose indices are in n words.
// It reads FetchAhead words more, to prefetch their pairs.
type Fetch func(keys, values, pairs, words *byte, n int, indexMask int64)

// A Network sorts n keys by the signed order of x ^ sign ^ (negative if x < 0).
// dst may be src.
type Network func(dst, src *byte, n int, sign, negative int64)

var sorters = [levels][2]Sorter{isa.Portable: {portableSorter[int32](), portableSorter[int64]()}}

// SorterOf returns the sorter for the active instruction set.
func SorterOf[B Bits]() *Sorter { return &sorters[isa.Active][cast.Size[B]()/8] }

// The portable steps have no branch that depends on the keys.
func portableSorter[B Bits]() Sorter {
	return Sorter{Lanes: 8, Split: split[B], Partition: partition[B], Networks: []Network{network[B], network[B], network[B]}}
}

func slice[T any](p *byte, n int) []T { return unsafe.Slice((*T)(unsafe.Pointer(p)), n) }

// Bit returns 1 for true, without a branch.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func split[B Bits](dst, src *byte, n int, pivot, flip int64) int {
	out, left := slice[B](dst, n), 0
	for i, x := range slice[B](src, n) {
		out[left], out[left+n-1-i] = x, x
		left += Bit(x^B(flip) < B(pivot))
	}
	return left
}

func partition[B Bits](keys *byte, n, _, _ int, pivot, flip int64) int {
	s, left := slice[B](keys, n), 0
	for i, x := range s {
		s[i], s[left] = s[left], x
		left += Bit(x^B(flip) < B(pivot))
	}
	return left
}

func network[B Bits](dst, src *byte, n int, sign, negative int64) {
	recode := func(x B) B { return x ^ B(sign) ^ B(int64(x)>>63&negative) }
	out := slice[B](dst, n)
	for i, x := range slice[B](src, n) {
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
