// Package figures measures the tables of results/algos.md, for scripts/figures.
// It times package algos beside vqsort, libstdc++ and Thrust.
package figures
