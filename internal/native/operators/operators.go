// Package operators holds the one C header of reduction operators. MPI gets
// them as user functions, compiled into the binary, and the Thrust shim includes
// the header's text.
//
// Operators and types go by the names that cases use:
//
//	sum             i8…u64, f32, f64, c64, c128
//	min, max        i8…u64, f32, f64
//	minpositive     f32, f64
//	complexproduct  c64, c128
//	argmin          struct{Value T; Index int32} for T in i32, u32, i64, u64, f32, f64
//	affine          struct{A, B T} for T in i32, u32, i64, u64
package operators

import _ "embed"

// Header is the text of operators.h.
//
//go:embed operators.h
var Header string
