// Package algos sorts, scans, folds and packs slices, and has the other vector
// operations that parallel programs are made of.
//
// Every operation takes a limit on [Threads] first. It uses fewer when the input
// is too small to repay them, and a repeated call allocates nothing.
//
// Slices that an operation reads and writes in step must have the same length,
// or it panics. A destination must not overlap a source unless the operation
// says that it may be the same slice.
//
// If an operator panics or calls [runtime.Goexit], on whichever goroutine, the
// operation does the same on the caller's, once all its goroutines have stopped.
//
// Sums and products of floats are grouped in a way that depends on the CPU, the
// number of threads and the address of a long destination, and round accordingly.
//
// On amd64 the inner loops use AVX-512 or AVX2, whichever the CPU has. The
// environment variable HPCBENCH_ISA caps that at avx2 or portable.
package algos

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
