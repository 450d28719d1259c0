// Package isa chooses the instruction set that the Go kernels use.
package isa

import (
	"fmt"
	"os"
	"slices"

	"golang.org/x/sys/cpu"
)

// A Level is a set of instructions. Each includes those before it.
type Level int

// The levels.
const (
	Portable Level = iota // plain Go
	AVX2                  // with FMA, BMI1, BMI2 and POPCNT
	AVX512                // F, BW, DQ and VL
)

// Variable names the environment variable that caps the level.
const Variable = "HPCBENCH_ISA"

var names = []string{"portable", "avx2", "avx512"}

func (l Level) String() string { return names[l] }

// Active is the level that kernels use: the CPU's best, or the lower one that
// the environment names. Only tests change it, and not while a kernel runs.
var Active, _ = Requested()

// Best returns the highest level of this CPU.
func Best() Level {
	x := &cpu.X86
	switch {
	case !x.HasAVX2 || !x.HasFMA || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT:
		return Portable
	case !x.HasAVX512F || !x.HasAVX512BW || !x.HasAVX512DQ || !x.HasAVX512VL:
		return AVX2
	}
	return AVX512
}

// Requested returns the level that the environment allows. For a name that it
// does not know, it returns the best level and an error.
func Requested() (Level, error) {
	name := os.Getenv(Variable)
	if i := slices.Index(names, name); i >= 0 {
		return min(Level(i), Best()), nil
	}
	if name != "" {
		return Best(), fmt.Errorf("unknown value %s=%s; choose from portable, avx2, avx512", Variable, name)
	}
	return Best(), nil
}
