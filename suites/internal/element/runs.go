package element

import (
	"math"

	"github.com/hpcbench/hpcbench/internal/cast"
)

const notShortFloat = "element: Read and Write are for floating-point numbers of up to 64 bits"

// Read fills dst with every step-th number of src. The format must be
// floating-point, and no wider than a float64.
func (n Number) Read(dst []float64, src []byte, step int) {
	switch n {
	case Float64:
		read(dst, cast.Slice[float64](src), step)
	case Float32:
		read(dst, cast.Slice[float32](src), step)
	case Float16:
		readEncoded(dst, cast.Slice[uint16](src), step, decodeFloat16)
	case BFloat16:
		readEncoded(dst, cast.Slice[uint16](src), step, decodeBFloat16)
	default:
		panic(notShortFloat)
	}
}

// Write stores the numbers of src side by side in dst. The format must be as for
// [Number.Read]. A format of 16 bits drops the digits that it cannot hold.
func (n Number) Write(dst []byte, src []float64) {
	switch n {
	case Float64:
		write(cast.Slice[float64](dst), src)
	case Float32:
		write(cast.Slice[float32](dst), src)
	case Float16:
		writeEncoded(cast.Slice[uint16](dst), src, encodeFloat16)
	case BFloat16:
		writeEncoded(cast.Slice[uint16](dst), src, encodeBFloat16)
	default:
		panic(notShortFloat)
	}
}

func read[T float32 | float64](dst []float64, src []T, step int) {
	for i := range dst {
		dst[i] = float64(src[i*step])
	}
}

func write[T float32 | float64](dst []T, src []float64) {
	for i, x := range src {
		dst[i] = T(x)
	}
}

func readEncoded(dst []float64, src []uint16, step int, decode func(uint16) float64) {
	for i := range dst {
		dst[i] = decode(src[i*step])
	}
}

func writeEncoded(dst []uint16, src []float64, encode func(float64) uint16) {
	for i, x := range src {
		dst[i] = encode(x)
	}
}

func decodeBFloat16(bits uint16) float64 { return float64(math.Float32frombits(uint32(bits) << 16)) }

func encodeBFloat16(x float64) uint16 { return uint16(math.Float32bits(float32(x)) >> 16) }

// The exponent and the fraction of a normal binary16 number become those of a
// float64 by a shift and a change of the exponent's bias.
const (
	halfSign     = 0x8000
	halfExponent = 0x7c00
	halfQuiet    = 0x0200
	halfShift    = 52 - 10
	halfRebias   = (1023 - 15) << 52
)

func decodeFloat16(half uint16) float64 {
	magnitude := uint64(half &^ halfSign)
	var bits uint64
	switch half & halfExponent {
	case 0: // zero or subnormal
		bits = math.Float64bits(float64(magnitude) * 0x1p-24)
	case halfExponent: // infinity or NaN
		bits = magnitude<<halfShift | 0x7ff<<52
	default:
		bits = magnitude<<halfShift + halfRebias
	}
	sign := uint64(half&halfSign) << 48
	return math.Float64frombits(sign | bits)
}

func encodeFloat16(x float64) uint16 {
	sign := uint16(math.Float64bits(x)>>48) & halfSign
	magnitude := math.Abs(x)
	switch {
	case magnitude < 0x1p-14: // zero or subnormal
		return sign | uint16(magnitude*0x1p24)
	case magnitude < 0x1p16:
		return sign | uint16((math.Float64bits(magnitude)-halfRebias)>>halfShift)
	case math.IsNaN(x):
		return sign | halfExponent | halfQuiet
	default:
		return sign | halfExponent
	}
}
