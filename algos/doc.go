// Package algos sorts, scans, folds and packs slices, and has the other vector
// operations that parallel programs are made of.
//
// Every operation takes a limit on [Threads] first. It uses fewer threads when
// the input is too small to repay them, and a repeated call allocates nothing.
//
// Slices that an operation reads and writes in step must have the same length.
// A wrong length is a programmer's error, and the operation panics with a message
// such as "algos: dst has 3 elements, need 5". A destination must not overlap a
// source unless the operation says that it may be the same slice.
//
// If an operator panics or calls [runtime.Goexit] on any goroutine, the operation
// does the same on the caller's goroutine, once all the others have stopped.
//
// The grouping of a sum or a product of floats, and so its rounding, depends on
// the CPU, the number of threads and the address of a long destination.
//
// On amd64 the inner loops use AVX-512 or AVX2, whichever the CPU has, and on
// arm64 NEON. The environment variable HPCBENCH_ISA caps that at avx2 or portable.
package algos
