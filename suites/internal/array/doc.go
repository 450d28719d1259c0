// Package array holds what the suites sort, scan, reduce and vector share: the
// operators with their inputs and error bounds, the verification of scans and
// folds, and the sizes at which kernels go wrong.
//
// An input is a function of the index, and a result is verified piece by piece.
// So the threads of one process and the ranks of a job divide both in the same way.
package array
