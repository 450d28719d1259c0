// Package figures measures the tables of results/gemm.md, for scripts/figures.
// It times package blas beside OpenBLAS, MKL, BLIS and gonum.
package figures
