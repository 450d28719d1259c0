package array

import (
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// Key is the types of 32 and 64 bits that have an order.
type Key interface {
	int32 | uint32 | int64 | uint64 | float32 | float64
}

type complexNumber interface{ complex64 | complex128 }

var (
	// KeyTypes lists the types of [Key].
	KeyTypes = []element.Type{element.I32, element.U32, element.I64, element.U64, element.F32, element.F64}
	// Types lists every type that some operator takes.
	Types = slices.Concat(
		[]element.Type{element.I8, element.U8, element.I16, element.U16},
		KeyTypes,
		[]element.Type{element.C64, element.C128})
)

// In an integer type 1/2 is 0, and in an unsigned one 0−1 wraps. So these two tests compile
// to constants, and cost nothing in the loops that make inputs.
func isFloat[T reference.Ordered]() bool  { return T(1)/2 != 0 }
func isSigned[T reference.Ordered]() bool { return T(0)-1 < 0 }

// A Prepare is the [bench.Adapter] function of that name.
type Prepare = func(*bench.Env, bench.Case) (*bench.Trial, error)

// PerKey returns the function that hands a case to the one for its type.
func PerKey(i32, u32, i64, u64, f32, f64 Prepare) Prepare {
	prepares := []Prepare{i32, u32, i64, u64, f32, f64}
	return func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		typ := element.Parse(c.Get("type"))
		return prepares[slices.Index(KeyTypes, typ)](env, c)
	}
}
