package element

import (
	"encoding/binary"
	"math"
	"math/big"
	"runtime"
	"slices"

	"github.com/hpcbench/hpcbench/reference"
)

// A longFormat is a layout of C's long double: some bytes of significand, then
// 15 bits of exponent and a sign.
type longFormat struct{ digits, bytes int }

var (
	x87       = longFormat{digits: 64, bytes: 8}
	binary128 = longFormat{digits: 113, bytes: 14} // The leading digit is implied.

	longDouble = nativeLongFormat()
)

func nativeLongFormat() longFormat {
	if runtime.GOARCH == "amd64" {
		return x87
	}
	return binary128
}

const (
	longBias     = 16382  // of the exponent, for a significand in [½, 1)
	longInfinite = 0x7fff // the exponent of the infinities and of NaN
	longSign     = 0x8000
)

// exactly returns the sum of the two parts of x.
func exactly(x reference.Extended) *big.Float {
	return new(big.Float).SetPrec(128).Add(big.NewFloat(x.Hi), big.NewFloat(x.Lo))
}

func (f longFormat) store(dst []byte, x reference.Extended) {
	fraction := big.NewFloat(0)
	exponent := 0
	switch {
	case math.IsNaN(x.Hi):
		fraction = big.NewFloat(0.75) // The second digit makes the NaN a quiet one.
		exponent = longInfinite
	case math.IsInf(x.Hi, 0):
		fraction = big.NewFloat(0.5)
		exponent = longInfinite
	case x.Hi != 0:
		exponent = exactly(x).MantExp(fraction) + longBias
	}
	if math.Signbit(x.Hi) {
		exponent |= longSign
	}
	significand, _ := fraction.SetMantExp(fraction, f.digits).Int(nil)
	slices.Reverse(significand.FillBytes(dst[:16]))
	// In binary128 the exponent takes the place of the leading digit.
	binary.LittleEndian.PutUint16(dst[f.bytes:], uint16(exponent))
}

func (f longFormat) load(src []byte) reference.Extended {
	top := binary.LittleEndian.Uint16(src[f.bytes:])
	exponent := int(top & longInfinite)
	sign := 1.0
	if top&longSign != 0 {
		sign = -1
	}
	bigEndian := slices.Clone(src[:f.bytes])
	slices.Reverse(bigEndian)
	significand := new(big.Int).SetBytes(bigEndian)
	if exponent != 0 {
		significand.SetBit(significand, f.digits-1, 1)
	}
	if exponent == longInfinite && int(significand.TrailingZeroBits()) < f.digits-1 {
		return reference.Extended{Hi: math.NaN()}
	}
	x := new(big.Float).SetInt(significand)
	x.SetMantExp(x, exponent-longBias-f.digits)
	hi, _ := x.Float64()
	if math.IsInf(hi, 0) {
		return reference.Extended{Hi: sign * hi}
	}
	lo, _ := x.Sub(x, big.NewFloat(hi)).Float64()
	return reference.Extended{Hi: hi, Lo: lo}.Scale(sign)
}
