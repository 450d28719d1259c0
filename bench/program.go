package bench

import "time"

// A Failure is a case that went wrong, as [Adapter.Reproduce] is told of it.
type Failure struct {
	Case Case
	Seed uint64
	// Library describes what failed, and Config is what the user said about it.
	Library Info
	Config  Config
	// Threads is the case's threads as a number.
	Threads int
	// Settings are the variables, each as NAME=value, with which the case forces an algorithm.
	Settings []string
	// Property and Detail are those of a [Wrong], or tell of an error, a crash or a hang.
	Property, Detail string
	// Refused is set if a call returned an error.
	Refused bool
	// Hang is how long to wait for a library that gave no answer. It is 0 for any other failure.
	Hang time.Duration
}

// Env returns an environment with the case's random streams. It has no library and no buffers.
func (f Failure) Env() *Env { return NewEnv(f.Case, f.Seed, nil) }

// A Program shows a failure without hpcbench.
//
// For each of the first few wrong values it prints a line with "got …, want …". It exits
// with status 0 only if the library is right.
type Program struct {
	Source string
	// Control is a program that starts and ends as Source does, and does nothing in between.
	// If the control fails too, the fault is not the case's.
	Control string
	Toolchain
}

// A Toolchain says how to build a program.
type Toolchain struct {
	// Extension is that of the source's file: .c, .cpp or .cu.
	Extension string
	// Here builds it on the very library that failed. Anywhere is the usual
	// command, and names no path.
	Here, Anywhere Build
	// Lacks says what this machine needs for Here, beside the compiler. It is empty if that is nothing.
	Lacks string
}

// A Build is the command that compiles a program.
type Build struct {
	// Compiler has the compiler and its options, and Libraries follows the source's file.
	Compiler, Libraries []string
}
