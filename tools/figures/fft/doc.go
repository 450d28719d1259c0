// Package figures holds the benchmarks that print the tables of docs/fft.md: the
// Go transforms beside FFTW, MKL and gonum.
package figures
