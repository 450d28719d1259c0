// Package figures measures the tables of results/mpi.md, for scripts/figures.
// It times MPI through hpcbench beside a plain C program.
package figures
