// Package figures models the tables of results/arm.md, for scripts/figures. It has qemu
// list the instructions that a call executes, and llvm-mca count their cycles on Neoverse.
package figures
