package samplesort

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/algos"
)

// A list is a rank's keys and, if it is paired, their values.
type list[K, V algos.Key] struct {
	keys   []K
	values []V
	paired bool
}

// resize gives the list n elements of any content, in its own memory if that is enough.
func (l *list[K, V]) resize(n int) {
	l.keys = resized(l.keys, n)
	if l.paired {
		l.values = resized(l.values, n)
	}
}

func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}

func (l list[K, V]) sort(t algos.Threads) {
	if l.paired {
		algos.SortPairs(t, l.keys, l.values)
	} else {
		algos.Sort(t, l.keys)
	}
}

// partition moves the elements from lo up to hi whose ordinal is below the pivot to the
// front of that range, and returns the index after them. Pairs keep their order.
func (l list[K, V]) partition(t algos.Threads, lo, hi int, pivot uint64) int {
	if l.paired {
		return lo + algos.PartitionPairs(t, l.keys[lo:hi], l.values[lo:hi], keyOf[K](pivot))
	}
	return lo + algos.Partition(t, l.keys[lo:hi], keyOf[K](pivot))
}

// ordinal returns the ordinal of key i. In a sort of pairs, −0 counts as +0.
func (l list[K, V]) ordinal(i int) uint64 {
	if l.paired && l.keys[i] == 0 {
		return ordinalOf(K(0))
	}
	return ordinalOf(l.keys[i])
}

// signBit returns the top bit of a key.
func signBit[K algos.Key]() uint64 { return 1 << (8*unsafe.Sizeof(K(0)) - 1) }

// greatestOrdinal has every bit of a key set.
func greatestOrdinal[K algos.Key]() uint64 { return 2*signBit[K]() - 1 }

// flippedBits returns the bits in which a key differs from its ordinal.
func flippedBits[K algos.Key](negative bool) uint64 {
	isFloat := K(1)/2 != 0 // An integer division gives 0.
	isSigned := K(0)-1 < 0 // An unsigned type wraps.
	switch {
	case isFloat && negative:
		return greatestOrdinal[K]()
	case isSigned:
		return signBit[K]()
	}
	return 0
}

// ordinalOf numbers all keys of a type from 0, in the order of [algos.Sort].
func ordinalOf[K algos.Key](key K) uint64 {
	var bits uint64
	if unsafe.Sizeof(key) == 4 {
		bits = uint64(*(*uint32)(unsafe.Pointer(&key)))
	} else {
		bits = *(*uint64)(unsafe.Pointer(&key))
	}
	return bits ^ flippedBits[K](bits >= signBit[K]())
}

// keyOf is the inverse of ordinalOf.
func keyOf[K algos.Key](ordinal uint64) (key K) {
	bits := ordinal ^ flippedBits[K](ordinal < signBit[K]())
	if unsafe.Sizeof(key) == 4 {
		*(*uint32)(unsafe.Pointer(&key)) = uint32(bits)
	} else {
		*(*uint64)(unsafe.Pointer(&key)) = bits
	}
	return key
}
