// Package figures has the benchmark behind the tables of docs/gemm.md, which
// times package blas beside OpenBLAS, MKL, BLIS and gonum.
package figures
