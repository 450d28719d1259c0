package element

import (
	"math"
	"strconv"

	"github.com/hpcbench/hpcbench/reference"
)

// A Value is a scalar of any [Number]. Only one of its fields is in use.
type Value struct {
	// Bits holds an integer or a logical. A signed integer is extended by its sign.
	Bits uint64
	// Real holds a floating-point number.
	Real reference.Extended
}

// Float returns the value of a floating-point number.
func Float(x float64) Value { return Value{Real: reference.Extended{Hi: x}} }

// Wrap returns the integer that has the low bits of the word.
func (n Number) Wrap(word uint64) Value {
	unused := 64 - 8*n.Width()
	if n.Kind() == Signed {
		return Value{Bits: uint64(int64(word<<unused) >> unused)}
	}
	return Value{Bits: word << unused >> unused}
}

// Less reports whether a < b.
func (n Number) Less(a, b Value) bool {
	switch n.Kind() {
	case Floating:
		return a.Real.Less(b.Real)
	case Signed:
		return int64(a.Bits) < int64(b.Bits)
	default:
		return a.Bits < b.Bits
	}
}

// Format spells a value for a message.
func (n Number) Format(v Value) string {
	switch {
	case n == LongDouble && v.Real.Lo != 0:
		return exactly(v.Real).Text('g', 22)
	case n.Kind() == Floating && n.Width() <= 4:
		return strconv.FormatFloat(v.Real.Hi, 'g', -1, 32)
	case n.Kind() == Floating:
		return strconv.FormatFloat(v.Real.Hi, 'g', -1, 64)
	case n.Kind() == Signed:
		return strconv.FormatInt(int64(v.Bits), 10)
	default:
		return strconv.FormatUint(v.Bits, 10)
	}
}

// Store writes a value at the start of dst, which need not be aligned.
func (n Number) Store(dst []byte, v Value) {
	word := v.Bits
	switch n {
	case Float16:
		word = uint64(encodeFloat16(v.Real.Hi))
	case BFloat16:
		word = uint64(encodeBFloat16(v.Real.Hi))
	case Float32:
		word = uint64(math.Float32bits(float32(v.Real.Hi)))
	case Float64:
		word = math.Float64bits(v.Real.Hi)
	case LongDouble:
		longDouble.store(dst, v.Real)
		return
	}
	for i := range dst[:n.Width()] {
		dst[i] = byte(word >> (8 * i))
	}
}

// Load reads the value at the start of src, which need not be aligned.
func (n Number) Load(src []byte) Value {
	if n == LongDouble {
		return Value{Real: longDouble.load(src)}
	}
	var word uint64
	for i, b := range src[:n.Width()] {
		word |= uint64(b) << (8 * i)
	}
	switch n {
	case Float16:
		return Float(decodeFloat16(uint16(word)))
	case BFloat16:
		return Float(decodeBFloat16(uint16(word)))
	case Float32:
		return Float(float64(math.Float32frombits(uint32(word))))
	case Float64:
		return Float(math.Float64frombits(word))
	default:
		return n.Wrap(word)
	}
}
