package algos

import (
	"math"

	"github.com/hpcbench/hpcbench/internal/cast"
)

// Integer is any integer type.
type Integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint
}

// Float is any floating-point type.
type Float interface{ ~float32 | ~float64 }

// Complex is any complex type.
type Complex interface{ ~complex64 | ~complex128 }

// Real is any type of number that has an order.
type Real interface{ Integer | Float }

// Number is any type that has arithmetic.
type Number interface{ Real | Complex }

// Word is any integer type of 32 or 64 bits.
type Word interface {
	~int32 | ~int64 | ~int | ~uint32 | ~uint64 | ~uint
}

// Key is any integer or floating-point type of 32 or 64 bits.
type Key interface{ Word | Float }

// isFloat relies on integer division, in which 1/2 is 0. It compiles to a constant.
func isFloat[T Real]() bool { return T(1)/2 != 0 }

// isSigned relies on 0−1 wrapping to the greatest value of an unsigned type.
func isSigned[T Real]() bool { return T(0)-1 < 0 }

// limits returns the least and the greatest value of T, infinities included.
func limits[T Real]() (least, greatest T) {
	switch {
	case isFloat[T]():
		return T(math.Inf(-1)), T(math.Inf(1))
	case isSigned[T]():
		greatest = T(uint64(1)<<(8*cast.Size[T]()-1) - 1) // every bit but the sign
		return -greatest - 1, greatest
	}
	return 0, T(0) - 1 // which wraps
}
