// Package figures measures the tables of results/distributed.md, for scripts/figures:
// the speed of the distributed algorithms on two ranks, and the memory of a rank.
package figures
