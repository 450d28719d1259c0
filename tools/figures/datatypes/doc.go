// Package figures measures the tables of results/datatypes.md, for scripts/figures.
// It times the Go packer beside MPI_Pack and MPI_Unpack.
package figures
