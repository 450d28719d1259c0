package array

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/reference"
)

// Key is the types of 32 and 64 bits that have an order.
type Key interface {
	int32 | uint32 | int64 | uint64 | float32 | float64
}

// Keys names the types of [Key].
var Keys = []string{"i32", "u32", "i64", "u64", "f32", "f64"}

// Types names every type that some operator takes.
var Types = slices.Concat([]string{"i8", "u8", "i16", "u16"}, Keys, []string{"c64", "c128"})

// IsFloat reports whether T is a floating-point type.
func IsFloat[T reference.Ordered]() bool { return T(1)/2 != 0 }

// IsSigned reports whether T has negative values.
func IsSigned[T reference.Ordered]() bool { return T(0)-1 < 0 }

// Bits returns the width of T.
func Bits[T any]() int {
	var zero T
	return 8 * int(unsafe.Sizeof(zero))
}

// TypeName returns the name that cases give to T.
func TypeName[T reference.Ordered]() string {
	switch {
	case IsFloat[T]():
		return fmt.Sprint("f", Bits[T]())
	case IsSigned[T]():
		return fmt.Sprint("i", Bits[T]())
	}
	return fmt.Sprint("u", Bits[T]())
}

// TypeSize returns the bytes in a value of the named type.
func TypeSize(typ string) int {
	bits, _ := strconv.Atoi(typ[1:])
	return bits / 8
}

// Floating reports whether arithmetic in the named type rounds.
func Floating(typ string) bool { return typ[0] == 'f' || typ[0] == 'c' }

// A Prepare is the [bench.Adapter] function of that name.
type Prepare = func(*bench.Env, bench.Case) (*bench.Trial, error)

// PerKey returns the function that hands a case to the one for its type.
func PerKey(i32, u32, i64, u64, f32, f64 Prepare) Prepare {
	prepares := []Prepare{i32, u32, i64, u64, f32, f64}
	return func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
		return prepares[slices.Index(Keys, c.Get("type"))](env, c)
	}
}

// Only refuses a case unless its axis has one of the values.
func Only(c bench.Case, axis string, values ...string) error {
	if slices.Contains(values, c.Get(axis)) {
		return nil
	}
	return fmt.Errorf("%s=%s is not available here; choose from %s", axis, c.Get(axis), strings.Join(values, ", "))
}

// Pinned refuses an example's case unless it has the values that the example
// fixes, given as "type=i32/n=5".
func Pinned(c bench.Case, values string) error {
	for pair := range strings.SplitSeq(values, "/") {
		if axis, value, _ := strings.Cut(pair, "="); c.Get(axis) != value {
			return fmt.Errorf("example=%s needs %s", c.Get("example"), values)
		}
	}
	return nil
}
