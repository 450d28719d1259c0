package algos

import (
	"fmt"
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

func isFloat[T Real]() bool  { return T(1)/2 != 0 }
func isSigned[T Real]() bool { return T(0)-1 < 0 }

// limits returns the least and the greatest value of T, infinities included.
func limits[T Real]() (least, greatest T) {
	switch {
	case isFloat[T]():
		return T(math.Inf(-1)), T(math.Inf(1))
	case isSigned[T]():
		greatest = T(uint64(1)<<(8*cast.Size[T]()-1) - 1)
		return -greatest - 1, greatest
	}
	return 0, T(0) - 1
}

// elementsIn returns how many elements of type T fit in some bytes, and at least 1.
func elementsIn[T any](bytes int) int { return max(bytes/max(cast.Size[T](), 1), 1) }

// checkLength panics unless the named slice has the length that an operation needs.
func checkLength(name string, length, need int) {
	if length != need {
		panicOnLength(name, length, need)
	}
}

func panicOnLength(name string, length, need int) {
	panic(fmt.Sprintf("algos: %s has %d elements, need %d", name, length, need))
}
