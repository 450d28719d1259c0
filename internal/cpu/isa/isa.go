// Package isa chooses the instruction set that the Go kernels use.
package isa

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"
)

// A Level is a set of instructions. Levels are ordered only within an architecture's
// list, so compare them for equality.
type Level int

// The levels.
const (
	Portable Level = iota // plain Go
	AVX2                  // with FMA, BMI1, BMI2 and POPCNT
	AVX512                // F, BW, DQ and VL
	NEON                  // that of Armv8.0, which every arm64 CPU has

	Levels // how many there are
)

// Variable names the environment variable that caps the level.
const Variable = "HPCBENCH_ISA"

var names = [Levels]string{Portable: "portable", AVX2: "avx2", AVX512: "avx512", NEON: "neon"}

func (l Level) String() string { return names[l] }

// levelsOf lists the levels of an architecture. Each includes those before it.
func levelsOf(architecture string) []Level {
	switch architecture {
	case "amd64":
		return []Level{Portable, AVX2, AVX512}
	case "arm64":
		return []Level{Portable, NEON}
	}
	return []Level{Portable}
}

// isPresent reports whether the CPU has what a level of its architecture adds to the one before.
func (l Level) isPresent() bool {
	x := &cpu.X86
	switch l {
	case AVX2:
		return x.HasAVX2 && x.HasFMA && x.HasBMI1 && x.HasBMI2 && x.HasPOPCNT
	case AVX512:
		return x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL
	}
	return true
}

// Active is the level that kernels use: the CPU's best, or the lower one that
// the environment names. Only tests change it, and not while a kernel runs.
var Active, _ = Requested()

// Available lists the levels of this CPU, from Portable to the best.
func Available() []Level {
	levels := levelsOf(runtime.GOARCH)
	absent := slices.IndexFunc(levels, func(l Level) bool { return !l.isPresent() })
	if absent >= 0 {
		return levels[:absent]
	}
	return levels
}

// Best returns the highest level of this CPU.
func Best() Level {
	levels := Available()
	return levels[len(levels)-1]
}

// Requested returns the level that the environment allows. For a name that the
// architecture does not have, it returns the best level and an error.
func Requested() (Level, error) { return choose(os.Getenv(Variable), runtime.GOARCH, Best()) }

// choose returns the named level of an architecture, but none above the best.
func choose(name, architecture string, best Level) (Level, error) {
	if name == "" {
		return best, nil
	}
	levels := levelsOf(architecture)
	var choices []string
	for i, level := range levels {
		if level.String() == name {
			return levels[min(i, slices.Index(levels, best))], nil
		}
		choices = append(choices, level.String())
	}
	return best, fmt.Errorf("unknown value %s=%s; choose from %s", Variable, name, strings.Join(choices, ", "))
}
