package sort

import (
	"math"
	"unsafe"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/suites/internal/array"
)

// A pattern is a value of the axis dist.
type pattern string

const (
	uniform      pattern = "uniform"
	sorted       pattern = "sorted"
	reversed     pattern = "reversed"
	fewValues    pattern = "few"    // 16 distinct keys
	skewed       pattern = "skewed" // frequencies by Zipf's law
	allEqual     pattern = "equal"
	nearlySorted pattern = "nearly"    // sorted but for one random key
	appended     pattern = "appended"  // sorted but for the last key, which defeats a careless test for order
	prepended    pattern = "prepended" // sorted but for the first key
	rotated      pattern = "rotated"   // two sorted halves, which meet where two threads do
	organPipe    pattern = "organpipe" // a rise and a fall
	sawtooth     pattern = "sawtooth"  // many short rises
	killer       pattern = "killer"    // quadratic for a quicksort whose pivot is the median of three
	narrow       pattern = "narrow"    // keys that differ in 11 bits only, so that a radix sort skips passes
	randomBits   pattern = "bits"      // floats of every exponent
	extremes     pattern = "extremes"
	signedZeros  pattern = "zeros"
	withNaNs     pattern = "nan" // one key in 8 is a NaN
)

var patterns = []pattern{
	uniform, sorted, reversed, fewValues, skewed, allEqual, nearlySorted, appended, prepended,
	rotated, organPipe, sawtooth, killer, narrow, randomBits, extremes, signedZeros, withNaNs,
}

// keysOf returns the function that gives key i of an input of n keys.
func keysOf[K array.Key](p pattern, s bench.Stream, n int) func(i int) K {
	random := array.Uniform[K](s)
	ramp := array.Ramp(s, n)
	// ascending gives the key that has place i in the sorted input.
	ascending := func(i int) K { return array.Scale[K](ramp(i)) }
	// distinct gives value v of a fixed set. Its words lie apart from those that choose among them.
	distinct := func(v uint64) K { return random(-1 - int(v)) }
	// choice decides what is random about the input as a whole.
	choice := bench.Mix(s.At(-1))
	switch p {
	case sorted:
		return ascending
	case reversed:
		return func(i int) K { return ascending(n - 1 - i) }
	case fewValues:
		return func(i int) K { return distinct(s.At(i) >> 60) }
	case skewed:
		return func(i int) K { return distinct(zipf(s.At(i))) }
	case allEqual:
		return func(int) K { return random(0) }
	case appended:
		return func(i int) K { return ascending((i + 1) % n) }
	case prepended:
		return func(i int) K { return ascending((i + n - 1) % n) }
	case nearlySorted:
		stray := int(choice % uint64(max(n, 1)))
		return func(i int) K {
			if i == stray {
				return random(-1)
			}
			return ascending(i)
		}
	case rotated:
		return func(i int) K { return ascending((i + (n+1)/2) % n) }
	case organPipe:
		return func(i int) K { return ascending(2 * min(i, n-1-i)) }
	case sawtooth:
		period := 2 + int(choice>>58)
		return func(i int) K { return ascending(i % period * n / period) }
	case killer:
		return func(i int) K { return ascending(musserPlace(i, n)) }
	case narrow:
		const width = 11
		shifts := uint64(8*cast.Size[K]() - width + 1)
		window := uint64(1<<width-1) << (choice % shifts)
		return func(i int) K { return numberFromBits[K](s.At(-1)&^window | s.At(i)&window) }
	case randomBits:
		return func(i int) K { return numberFromBits[K](s.At(i)) }
	case extremes:
		return array.Among(s, array.Extremes[K]()...)
	case signedZeros:
		return array.Among(s, 0, K(math.Copysign(0, -1)), K(0)-1, 1)
	case withNaNs:
		quietNaN := toBits(K(math.NaN()))
		return func(i int) K {
			word := s.At(i)
			if word>>20&7 == 0 {
				return fromBits[K](word | quietNaN)
			}
			return random(i)
		}
	}
	return random
}

// zipf turns a random word into a value v below 2²⁰ whose frequency is about 1/v.
// It takes 20 bits that start with a 1, and drops a uniform number of them.
func zipf(word uint64) uint64 {
	dropped := (word & 0xffff) * 20 >> 16
	return (word>>44 | 1<<19) >> dropped
}

// musserPlace returns the sorted place of key i in Musser's median-of-three killer sequence.
func musserPlace(i, n int) int {
	half := n / 2
	switch {
	case i >= half:
		return min(2*(i-half)+1, n-1)
	case i%2 == 0:
		return i
	default:
		return half + i - 1
	}
}

func toBits[K array.Key](key K) uint64 {
	if unsafe.Sizeof(key) == 4 {
		return uint64(*(*uint32)(unsafe.Pointer(&key)))
	}
	return *(*uint64)(unsafe.Pointer(&key))
}

func fromBits[K array.Key](word uint64) (key K) {
	if unsafe.Sizeof(key) == 4 {
		*(*uint32)(unsafe.Pointer(&key)) = uint32(word)
	} else {
		*(*uint64)(unsafe.Pointer(&key)) = word
	}
	return key
}

// numberFromBits is fromBits, but turns a NaN into a number by clearing the top bit of its exponent.
func numberFromBits[K array.Key](word uint64) K {
	if key := fromBits[K](word); !isNaN(key) {
		return key
	}
	return fromBits[K](word &^ (1 << (8*cast.Size[K]() - 2)))
}

func isNaN[K array.Key](key K) bool { return math.IsNaN(float64(key)) }

// The value of a pair is its index in the input times an odd number. So a value tells
// where its pair came from, and a sort by key and value does not pass for a stable one.
const (
	scramble   = 0x9e3779b1
	unscramble = 0x0e8b2f51 // the inverse of scramble modulo 2³²
)

func valueAt(index int) uint32    { return uint32(index) * scramble }
func indexOf(value uint32) uint32 { return value * unscramble }
