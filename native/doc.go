// Package native loads C libraries at run time, calls their functions, and times
// recorded calls in a C loop, so that a timing holds no cost of cgo. It needs no
// header and no link flag.
//
// # Timing a C function with hpcbench
//
// Load the library with [Open] in the Open of a bench.Implementation, and find the
// function with [Library.Bind]. If the error is [ErrNotFound], return a *bench.Missing.
// Package suites/replay then times the function on a suite's own inputs, as the
// program in examples/native shows.
//
// An adapter with a Prepare of its own takes buffers from bench.Alloc, and records
// the call with [Symbol.Record]. If the function returns a status, it adds
// [Call.Checked]. Its trial's kernel is the [Loop.Run] of [Repeat].
//
// # What can be called
//
// A function may take up to 24 integers or pointers and 4 floating-point numbers,
// in any order. It may return an integer, a pointer or nothing. It must not be
// variadic, nor take or return a struct or a complex number by value. Nothing checks
// the arguments against the function's prototype. Too many arguments are a
// programmer's error, and so is a [Symbol] of 0: both panic.
//
// This works because on Linux, on amd64 and arm64, integers and pointers go in one
// sequence of registers and stack slots, floating-point numbers go in another, and a
// function ignores what lies beyond its own parameters. On other systems, and without
// cgo, the package builds and every library is absent.
package native
