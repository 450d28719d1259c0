package stable

import (
	"math"
	"math/bits"

	"github.com/hpcbench/hpcbench/algos/internal/kernel"
	"github.com/hpcbench/hpcbench/algos/internal/quicksort"
	"github.com/hpcbench/hpcbench/internal/cast"
)

// rank returns the signed integer that sorts as a key does. Unlike [quicksort.Order.Rank]
// it moves negative floats up by one, so that both zeros have the same.
func rank(o quicksort.Order, key int64) int64 {
	flip := key >> 63 & o.Negative
	return (key ^ o.Sign ^ flip) + flip&1
}

// A coder makes the words of one table: a code in the high bits, and an index in the low.
type coder struct {
	quicksort.Order
	indexMask int64
	centre    int64 // a rank near the median
}

func coderOf[K kernel.Bits](keys []K, o quicksort.Order) coder {
	indexBits := bits.Len(uint(len(keys) - 1))
	medianKey := o.Rank(quicksort.Median(keys, o)) // Rank is its own inverse
	return coder{Order: o, indexMask: 1<<indexBits - 1, centre: rank(o, medianKey)}
}

func (c coder) sameCode(a, b int64) bool { return uint64(a^b) <= uint64(c.indexMask) }

// encode makes the words of some keys, the first of which has the index at.
func encode[K kernel.Bits](c coder, words []int64, keys []K, at int) {
	done := 0
	if steps := kernel.SorterOf[K](); steps.Encode != nil {
		done = len(keys) &^ (steps.Lanes - 1)
		steps.Encode(kernel.Address(words), kernel.Address(keys), done, at, c.Sign, c.Negative, c.centre, c.indexMask)
	}
	for i := done; i < len(keys); i++ {
		code := rank(c.Order, int64(keys[i]))
		if cast.Size[K]() == 4 {
			code <<= 32
		} else {
			code = logarithmic(code, c.centre)
		}
		words[i] = code&^c.indexMask | int64(at+i)
	}
}

// logarithmic returns a rank's distance from the centre as a floating-point number
// with 7 bits of exponent. Even after the index has replaced its low bits, such a code
// tells apart both the keys of a dense cluster and those far from the cluster.
func logarithmic(rank, centre int64) int64 {
	below := -int64(kernel.Bit(rank < centre)) // all ones below the centre, and else 0
	distance := uint64((rank - centre) ^ below)
	return int64(math.Float64bits(float64(distance)+1)-math.Float64bits(1))<<4 ^ below
}
