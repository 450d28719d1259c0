package element

import "math"

// A Number is the format of a scalar in memory. The zero Number is not valid.
type Number uint8

// The formats.
const (
	Int8 Number = iota + 1
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Bool8      // C's bool
	Bool32     // Fortran's LOGICAL
	Float16    // IEEE binary16
	BFloat16   // the upper half of a Float32
	Float32    // IEEE binary32
	Float64    // IEEE binary64
	LongDouble // C's long double on this architecture, in 16 bytes
)

// A Kind says what the bits of a [Number] mean.
type Kind uint8

// The kinds.
const (
	Signed Kind = iota
	Unsigned
	Floating
	Logical
)

var numbers = [...]struct {
	kind  Kind
	width int
	// The rest is for floating-point formats.
	digits                   int
	minExponent, maxExponent int
}{
	Int8:     {kind: Signed, width: 1},
	Uint8:    {kind: Unsigned, width: 1},
	Int16:    {kind: Signed, width: 2},
	Uint16:   {kind: Unsigned, width: 2},
	Int32:    {kind: Signed, width: 4},
	Uint32:   {kind: Unsigned, width: 4},
	Int64:    {kind: Signed, width: 8},
	Uint64:   {kind: Unsigned, width: 8},
	Bool8:    {kind: Logical, width: 1},
	Bool32:   {kind: Logical, width: 4},
	Float16:  {Floating, 2, 11, -14, 15},
	BFloat16: {Floating, 2, 8, -126, 127},
	Float32:  {Floating, 4, 24, -126, 127},
	Float64:  {Floating, 8, 53, -1022, 1023},
	// A Value is a pair of float64, so it covers only a part of a long double's
	// range, and not all 113 digits of binary128.
	LongDouble: {Floating, 16, min(longDouble.digits, 96), -900, 900},
}

// Kind returns what the number's bits mean.
func (n Number) Kind() Kind { return numbers[n].kind }

// Width returns the bytes in the number.
func (n Number) Width() int { return numbers[n].width }

// Digits returns the bits in the significand of a floating-point number, with
// the implied one. For [LongDouble] it counts only those that a [Value] can judge.
func (n Number) Digits() int { return numbers[n].digits }

// Exponents returns the least and the greatest e for which 2^e is a normal
// number. For [LongDouble] it gives the range in which a [Value] has all its digits.
func (n Number) Exponents() (least, greatest int) {
	return numbers[n].minExponent, numbers[n].maxExponent
}

// SubnormalExponent returns the e for which 2^e is the least positive number.
func (n Number) SubnormalExponent() int { return numbers[n].minExponent - n.Digits() + 1 }

// Roundoff returns the unit roundoff of a significand of so many bits: the
// greatest relative error of rounding to nearest.
func Roundoff(digits int) float64 { return math.Ldexp(1, -digits) }

// Truncate cuts the significand of x to so many bits.
func Truncate(x float64, digits int) float64 {
	dropped := uint64(1)<<(53-digits) - 1
	return math.Float64frombits(math.Float64bits(x) &^ dropped)
}
