package gemm

import (
	"math"
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cast"
)

// A format is a type of element: how its numbers are stored, and how precise
// they are. A complex element is two numbers.
type format struct {
	codec
	parts int
	// Bits of mantissa, the implied one included: of A and B, of the sums, and of C.
	operand, sum, result int
	// least is the exponent of the least positive number.
	least int
	// narrow marks the types of tensor cores, whose sums are truncated.
	narrow bool
}

var formats = map[string]*format{
	"f32":  {codec: ieee[float32]{}, parts: 1, operand: 24, sum: 24, result: 24, least: -149},
	"f64":  {codec: ieee[float64]{}, parts: 1, operand: 53, sum: 53, result: 53, least: -1074},
	"c64":  {codec: ieee[float32]{}, parts: 2, operand: 24, sum: 24, result: 24, least: -149},
	"c128": {codec: ieee[float64]{}, parts: 2, operand: 53, sum: 53, result: 53, least: -1074},
	"tf32": {codec: ieee[float32]{}, parts: 1, operand: 11, sum: 24, result: 24, least: -149, narrow: true},
	"f16":  {codec: half{}, parts: 1, operand: 11, sum: 24, result: 11, least: -24, narrow: true},
	"bf16": {codec: brain{}, parts: 1, operand: 8, sum: 24, result: 8, least: -133, narrow: true},
}

// size returns the bytes of an element.
func (f *format) size() int { return f.parts * f.width() }

// shorten cuts a mantissa to the given number of bits.
func shorten(v float64, bits int) float64 {
	return math.Float64frombits(math.Float64bits(v) &^ (1<<(53-bits) - 1))
}

// A codec converts numbers between memory and float64.
type codec interface {
	// width returns the bytes of a number.
	width() int
	// read fills dst with every step-th number of src.
	read(dst []float64, src []byte, step int)
	// write stores numbers that the format can hold.
	write(dst []byte, src []float64)
}

type ieee[T float32 | float64] struct{}

func (ieee[T]) width() int { return int(unsafe.Sizeof(T(0))) }

func (ieee[T]) read(dst []float64, src []byte, step int) {
	numbers := cast.Slice[T](src)
	for i := range dst {
		dst[i] = float64(numbers[i*step])
	}
}

func (ieee[T]) write(dst []byte, src []float64) {
	numbers := cast.Slice[T](dst)
	for i, v := range src {
		numbers[i] = T(v)
	}
}

// brain is bfloat16: the upper half of a float32.
type brain struct{}

func (brain) width() int { return 2 }

func (brain) read(dst []float64, src []byte, step int) {
	numbers := cast.Slice[uint16](src)
	for i := range dst {
		dst[i] = float64(math.Float32frombits(uint32(numbers[i*step]) << 16))
	}
}

func (brain) write(dst []byte, src []float64) {
	numbers := cast.Slice[uint16](dst)
	for i, v := range src {
		numbers[i] = uint16(math.Float32bits(float32(v)) >> 16)
	}
}

// half is IEEE binary16. Its fields, moved to their places in a float64, spell
// the number times 2^(15-1023), the difference of the exponents' biases.
type half struct{}

const (
	halfSign     = 0x8000
	halfExponent = 0x7c00
	halfShift    = 52 - 10
	halfRebias   = (1023 - 15) << 52
)

func (half) width() int { return 2 }

func (half) read(dst []float64, src []byte, step int) {
	numbers := cast.Slice[uint16](src)
	for i := range dst {
		h := uint64(numbers[i*step])
		bits := (h &^ halfSign) << halfShift
		switch h & halfExponent {
		case 0:
			bits = math.Float64bits(float64(h&^halfSign) * 0x1p-24)
		case halfExponent:
			bits |= 0x7ff << 52
		default:
			bits += halfRebias
		}
		dst[i] = math.Float64frombits(bits | h&halfSign<<48)
	}
}

func (half) write(dst []byte, src []float64) {
	numbers := cast.Slice[uint16](dst)
	for i, v := range src {
		var h uint16
		switch size := math.Abs(v); {
		case size < 0x1p-14:
			h = uint16(size * 0x1p24)
		case size < 0x1p16:
			h = uint16((math.Float64bits(size) - halfRebias) >> halfShift)
		case math.IsNaN(v):
			h = halfExponent | 0x200
		default:
			h = halfExponent
		}
		numbers[i] = h | uint16(math.Float64bits(v)>>48)&halfSign
	}
}
