// Package figures measures the tables of results/timing.md, for scripts/figures.
// It times libraries through hpcbench beside a plain C program, and whole commands.
package figures
