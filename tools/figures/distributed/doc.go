// Package figures measures the tables of results/distributed.md, for scripts/figures.
// It finds the memory that a rank of a distributed algorithm takes.
package figures
