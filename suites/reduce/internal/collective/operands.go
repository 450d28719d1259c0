package collective

import (
	"math"
	"math/bits"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/reference"
)

// A class is a kind of operands. With dist=extremes each index has its own,
// which all ranks share.
type class uint64

const (
	uniform class = iota
	exact         // sums that need every digit and no rounding; the others treat it as uniform
	extreme       // the ends of the range, and values around a change of sign or of byte
	near          // values that are equal, or differ in their last bits
	classes
)

// A draw is the making of one rank's operand at one index.
type draw struct {
	*element
	op          *operator
	rank, ranks int
	// positive keeps integers and their sums below the sign bit. Such cases still
	// judge a library that is known to go wrong above it.
	positive bool
	class
	own, shared uint64 // random words: the rank's, and that of all ranks
}

// next returns another random word of the rank's.
func (d *draw) next() uint64 {
	d.own += 0x9e3779b97f4a7c15
	return bench.Mix(d.own)
}

// headroom returns the bits by which a sum over the ranks can outgrow its terms.
func (d *draw) headroom() int { return bits.Len(uint(d.ranks - 1)) }

// among reports whether the rank is one of k that are chosen for this index.
func (d *draw) among(k int) bool { return (d.shared>>32+uint64(d.rank))%uint64(d.ranks) < uint64(k) }

// hasNaN reports whether one rank's addend or real factor is a NaN at this index.
func (d *draw) hasNaN() bool { return d.class == extreme && d.shared>>8%16 == 1 }

// fraction returns a multiple of 2^-digits in [-1, 1).
func (d *draw) fraction(digits int) reference.Extended {
	high := min(digits, 53)
	x := reference.Extended{Hi: float64(int64(d.next())>>(63-high)) / float64(uint64(1)<<high)}
	if digits > high {
		x = x.Add(reference.Extended{Hi: math.Ldexp(float64(d.next()>>(64-digits+high)), -digits)})
	}
	return x
}

// integer returns a value from the whole range of a format.
func (d *draw) integer(format number) value {
	switch word, top := d.next(), uint64(1)<<(8*format.width-1); d.class {
	case extreme:
		edges := [...]uint64{0, 1, 2, ^uint64(0), top, top - 1, top + 1, 1 << (word >> 8 % uint64(8*format.width))}
		return format.wrap(edges[word%uint64(len(edges))])
	case near:
		return format.wrap(d.shared>>8 ^ d.shared<<48 + word%2)
	default:
		if d.positive {
			word &= top - 1
		}
		return format.wrap(word)
	}
}

// addend never lets a signed sum overflow, in any order: C leaves that undefined.
func addend(d *draw) (x operand) {
	for p, format := range d.parts {
		switch {
		case format.kind == floating:
			x[p].real = d.realAddend(format)
		case format.kind == signed || d.positive:
			limit := int64(1)<<(8*format.width-1) - 1
			if k := int64(min(d.ranks, int(limit/4))); d.among(int(k)) {
				x[p].bits = uint64(max(int64(d.integer(format).bits), -limit) / k)
			}
		default:
			x[p] = d.integer(format)
		}
	}
	return x
}

func (d *draw) realAddend(format number) reference.Extended {
	least, greatest := format.exponents()
	switch {
	case d.class == exact:
		return d.fraction(format.digits() - d.headroom())
	case d.class != extreme:
		return d.fraction(format.digits())
	case d.hasNaN() && d.among(1):
		return reference.Extended{Hi: math.NaN()}
	case d.shared>>8%8 == 0 && d.among(1):
		return reference.Extended{Hi: math.Inf(int(d.shared>>16%2) - 1)}
	case d.shared>>8%2 == 0: // half of these are subnormal
		return d.fraction(format.digits()).Scale(math.Ldexp(1, least+1))
	default:
		return d.fraction(format.digits()).Scale(math.Ldexp(1, greatest-d.headroom()-1))
	}
}

// factor keeps every operand visible in the product, and that within range.
func factor(d *draw) operand {
	format, sign := d.parts[0], 1-2*int64(d.next()%2)
	switch {
	case len(d.parts) == 2:
		sin, cos := math.Sincos(math.Pi * d.fraction(53).Hi)
		if format == f32 {
			sin, cos = float64(float32(sin)), float64(float32(cos))
		}
		scale := d.magnitude(format)
		return operand{float(cos * scale), float(sin * scale)}
	case format.kind == floating && d.hasNaN() && d.among(1):
		return operand{float(math.NaN())}
	case format.kind == floating && d.class == extreme && d.shared>>8%8 == 0 && d.among(1):
		return operand{float([]float64{0, math.Inf(1)}[d.shared>>16%2] * float64(sign))}
	case format.kind == floating:
		// Within 2^-closeness of ±1, so that no product of them passes e^±32.
		closeness := max(1, d.headroom()-4)
		offset := d.fraction(format.digits() - 1 - closeness).Scale(math.Ldexp(1, -closeness))
		return operand{{real: offset.Add(reference.Extended{Hi: 1}).Scale(float64(sign) * d.magnitude(format))}}
	case format.kind == signed:
		// A few ranks divide the bits among them, and the others give a sign.
		magnitude, k := uint64(1), min(d.ranks, 2*format.width)
		if d.among(k) {
			magnitude = max(1, d.next()>>(64-(8*format.width-1)/k))
		}
		return operand{{bits: magnitude * uint64(sign)}}
	case d.class == extreme:
		return operand{d.integer(format)}
	default:
		return operand{format.wrap(d.next() | 1)}
	}
}

// magnitude returns 1, or for one rank's extreme factor a power of two so far from
// 1 that the product just keeps all its digits, in any order.
func (d *draw) magnitude(format number) float64 {
	if d.class != extreme || !d.among(1) {
		return 1
	}
	const others = 48 // the rest of the product is within 2^±47
	least, greatest := format.exponents()
	return math.Ldexp(1, []int{greatest - others, least + others + format.digits()}[d.shared>>16%2])
}

// candidate is never NaN, for which the standard defines no order.
func candidate(d *draw) (x operand) {
	format := d.parts[0]
	switch {
	case format.kind != floating:
		x[0] = d.integer(format)
	case d.class == extreme:
		least, greatest := format.exponents()
		edges := [...]float64{0, 1, math.Inf(1), math.Ldexp(1, greatest), math.Ldexp(1, least-format.digits()+1)}
		x[0].real = reference.Extended{Hi: edges[d.next()%uint64(len(edges))]}.Scale(1 - 2*float64(d.next()%2))
	case d.class == near:
		last := reference.Extended{Hi: math.Ldexp(float64(d.next()%2), -format.digits())}
		x[0].real = last.Add(reference.Extended{Hi: 0.75}).Scale(1 - 2*float64(d.shared>>8%2))
	default:
		x[0].real = d.fraction(format.digits())
	}
	if d.op.indexed {
		// Indices are in no order, so that the lowest rank does not always win a tie.
		if index := i32.wrap(d.next()); d.parts[1].kind == floating {
			x[1] = float(float64(int32(index.bits) >> 8))
		} else {
			x[1] = index
		}
	}
	return x
}

// sparse returns a word with about one bit in as many set as there are ranks, so
// that one rank often decides an or. For an and it is the complement.
func (d *draw) sparse() uint64 {
	word := d.next()
	for i := 1; i < d.headroom(); i++ {
		word &= d.next()
	}
	if d.op.name == "land" || d.op.name == "band" {
		return ^word
	}
	return word
}

func mask(d *draw) operand {
	if d.class == extreme {
		return operand{d.integer(d.parts[0])}
	}
	return operand{d.parts[0].wrap(d.sparse())}
}

// truth makes a true integer of any single bit, which neither a bitwise operator
// nor a narrower type takes for true. Extreme ones also cancel in a sum or a product.
func truth(d *draw) operand {
	format, bit := d.parts[0], d.sparse()&1
	if format.kind == logical {
		return operand{{bits: bit}}
	}
	if bit == 1 && d.class == extreme {
		if x := d.integer(format); x.bits != 0 {
			return operand{x}
		}
	}
	return operand{format.wrap(bit << (d.next() % uint64(8*format.width)))}
}

// affineMap has an odd multiplier, which forgets nothing of what came before.
func affineMap(d *draw) operand {
	return operand{d.parts[0].wrap(d.integer(d.parts[0]).bits | 1), d.integer(d.parts[1])}
}
