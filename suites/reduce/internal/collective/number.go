package collective

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"runtime"
	"slices"
	"strconv"

	"github.com/hpcbench/hpcbench/reference"
)

// A number is the format of a scalar in memory.
type number struct {
	kind  kind
	width int // bytes
}

type kind int

const (
	signed kind = iota
	unsigned
	floating
	logical
)

// A value is a scalar of any format. It has bits, extended by its sign if it has
// one, or else it is real.
type value struct {
	bits uint64
	real reference.Extended
}

func float(x float64) value { return value{real: reference.Extended{Hi: x}} }

// wrap returns the integer with the low bits of a word.
func (n number) wrap(word uint64) value {
	spare := 64 - 8*n.width
	if n.kind == signed {
		return value{bits: uint64(int64(word<<spare) >> spare)}
	}
	return value{bits: word << spare >> spare}
}

func (n number) less(a, b value) bool {
	switch n.kind {
	case floating:
		return a.real.Less(b.real)
	case signed:
		return int64(a.bits) < int64(b.bits)
	default:
		return a.bits < b.bits
	}
}

// digits returns the bits in a significand. For binary128 it gives only as many
// as the oracle can judge.
func (n number) digits() int {
	switch n.width {
	case 4:
		return 24
	case 8:
		return 53
	default:
		return min(longDouble.digits, 96)
	}
}

// exponents returns the least and the greatest e for which 2^e is normal. For
// long double it gives those at which the oracle has all its digits.
func (n number) exponents() (least, greatest int) {
	switch n.width {
	case 4:
		return -126, 127
	case 8:
		return -1022, 1023
	default:
		return -900, 900
	}
}

func (n number) format(v value) string {
	switch {
	case n.kind == floating && v.real.Lo != 0 && n.width == 16:
		return widen(v.real).Text('g', 22)
	case n.kind == floating:
		return strconv.FormatFloat(v.real.Hi, 'g', -1, min(8*n.width, 64))
	case n.kind == signed:
		return fmt.Sprint(int64(v.bits))
	default:
		return fmt.Sprint(v.bits)
	}
}

func (n number) store(dst []byte, v value) {
	word := v.bits
	if n.kind == floating {
		switch n.width {
		case 4:
			word = uint64(math.Float32bits(float32(v.real.Hi)))
		case 8:
			word = math.Float64bits(v.real.Hi)
		default:
			longDouble.store(dst, v.real)
			return
		}
	}
	for i := range dst[:n.width] {
		dst[i] = byte(word >> (8 * i))
	}
}

func (n number) load(src []byte) value {
	switch {
	case n.kind != floating:
		var word uint64
		for i, b := range src[:n.width] {
			word |= uint64(b) << (8 * i)
		}
		return n.wrap(word)
	case n.width == 4:
		return float(float64(math.Float32frombits(binary.LittleEndian.Uint32(src))))
	case n.width == 8:
		return float(math.Float64frombits(binary.LittleEndian.Uint64(src)))
	default:
		return value{real: longDouble.load(src)}
	}
}

// A longFormat is some bytes of significand, then 15 bits of exponent and a sign.
type longFormat struct{ digits, bytes int }

var (
	x87       = longFormat{64, 8}
	binary128 = longFormat{113, 14} // its leading digit is implied

	longDouble = map[bool]longFormat{true: x87, false: binary128}[runtime.GOARCH == "amd64"]
)

const (
	longBias     = 16382 // of a significand in [½, 1)
	longInfinite = 0x7fff
)

func widen(x reference.Extended) *big.Float {
	return new(big.Float).SetPrec(128).Add(big.NewFloat(x.Hi), big.NewFloat(x.Lo))
}

func (f longFormat) store(dst []byte, x reference.Extended) {
	fraction, exponent := big.NewFloat(0), 0
	switch {
	case math.IsNaN(x.Hi): // a quiet one
		fraction, exponent = big.NewFloat(0.75), longInfinite
	case math.IsInf(x.Hi, 0):
		fraction, exponent = big.NewFloat(0.5), longInfinite
	case x.Hi != 0:
		exponent = widen(x).MantExp(fraction) + longBias
	}
	if math.Signbit(x.Hi) {
		exponent |= 1 << 15
	}
	significand, _ := fraction.SetMantExp(fraction, f.digits).Int(nil)
	slices.Reverse(significand.FillBytes(dst[:16]))
	binary.LittleEndian.PutUint16(dst[f.bytes:], uint16(exponent))
}

func (f longFormat) load(src []byte) reference.Extended {
	top := binary.LittleEndian.Uint16(src[f.bytes:])
	exponent, sign := int(top&longInfinite), 1-2*float64(top>>15)
	bytes := slices.Clone(src[:f.bytes])
	slices.Reverse(bytes)
	significand := new(big.Int).SetBytes(bytes)
	if exponent != 0 {
		significand.SetBit(significand, f.digits-1, 1)
	}
	if exponent == longInfinite && int(significand.TrailingZeroBits()) < f.digits-1 {
		return reference.Extended{Hi: math.NaN()}
	}
	x := new(big.Float).SetInt(significand)
	hi, _ := x.SetMantExp(x, exponent-longBias-f.digits).Float64()
	if math.IsInf(hi, 0) {
		return reference.Extended{Hi: sign * hi}
	}
	lo, _ := x.Sub(x, big.NewFloat(hi)).Float64()
	return reference.Extended{Hi: hi, Lo: lo}.Scale(sign)
}
