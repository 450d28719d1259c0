// Package figures measures the table of results/transfer.md, for scripts/figures.
// It times the suite Transfer through hpcbench beside a plain C program.
package figures
