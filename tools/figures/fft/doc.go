// Package figures measures the tables of results/fft.md, for scripts/figures.
// It times package fft beside FFTW, MKL and gonum.
package figures
