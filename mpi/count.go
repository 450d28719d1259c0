package mpi

import (
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/native"
)

// largeSuffix ends the name of a function whose counts have 64 bits.
const largeSuffix = "_c"

// HasLargeCounts reports whether the library has the large-count functions of MPI 4.
// Messages, one-sided calls and the collectives other than reductions then take
// counts and displacements of 2³¹ and more.
func (l *Library) HasLargeCounts() bool { return l.defines("MPI_Send" + largeSuffix) }

func exceedsInt(n int) bool { return n < math.MinInt32 || n > math.MaxInt32 }

// widen turns the call to its large-count function if a number needs that.
func (k *call) widen(numbers ...int) {
	i := slices.IndexFunc(numbers, exceedsInt)
	if i < 0 {
		return
	}
	k.large = true
	k.require(k.lib.HasLargeCounts(), "%d does not fit a C int, and the library has no large-count functions", numbers[i])
}

// count passes a count. An int and an MPI_Count both travel in one word.
func (k *call) count(n int) *call {
	k.widen(n)
	return k.pass(native.Int(n))
}

// counts passes an array of counts or of displacements, in the width that the call has so far.
func (k *call) counts(values []int) *call {
	k.widen(values...)
	if k.large {
		return k.addresses(values)
	}
	return k.array(values)
}

// symbol returns the name of the function that the call makes.
func (k *call) symbol() string {
	if k.large {
		return k.name + largeSuffix
	}
	return k.name
}
