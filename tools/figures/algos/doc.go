// Package figures times package algos beside its peers and prints the tables of
// docs/algos.md. All of it is in BenchmarkFigures, which scripts/algos-figures runs.
package figures
