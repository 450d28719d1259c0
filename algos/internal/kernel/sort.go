package kernel

import (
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
	// range, which the caller must have saved. The caller passes from = Block, and
	// makes to−from a multiple of Block and n−to at least Block.
	Partition func(keys *byte, n, from, to int, pivot, flip int64) int
	Block     int // 0 if Partition needs no room: then from is 0 and to is n

	// Networks[i] sorts any number of keys that fills i vectors.
	Networks []Network

	// Encode and Fetch are steps of package stable, and are nil on the portable path.
	// Encode makes the words of a multiple of Lanes keys, the first of which has index at.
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
