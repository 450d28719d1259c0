package collective

import (
	"math"
	"math/bits"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// A class is a kind of operands. With dist=extremes each index has its own,
// which all ranks share.
type class uint64

const (
	uniform class = iota
	exact         // sums that need every digit and no rounding; other operators treat it as uniform
	extreme       // the ends of the range, and values around a change of sign or of byte
	near          // values that are equal, or differ in their last bits
	classes
)

// periodOf returns the length after which a rank's operands repeat. So the expected
// result of any vector costs no more than that of one period. The lengths are primes,
// by which no library shifts a segment. The one for many ranks is shorter, because
// their expected results travel in messages.
func periodOf(ranks int) int {
	if ranks <= bench.FewRanks {
		return 65539
	}
	return 4099
}

// A generator makes the operand of any rank at any index. Its method operand
// changes it, so only one goroutine may call that.
type generator struct {
	*format
	op      *operator
	example *example // or nil
	dist    distribution
	ranks   int
	period  int
	stream  bench.Stream
	// normal keeps subnormal numbers out of sums, for a library that does not promise to keep them.
	normal bool

	// These describe the operand that is being made.
	rank   int
	class  class
	shared uint64 // a random word that all ranks have at this index
	state  uint64 // of this rank's own random words
}

// operand returns the operand of a rank at an index.
func (g *generator) operand(rank, i int) operand {
	if g.example != nil {
		return g.example.operand(rank, i)
	}
	i %= g.period
	g.rank = rank
	g.class = g.classAt(i)
	g.shared = g.stream.At(i)
	g.state = bench.Stream(g.shared).At(rank + 1)
	return g.op.family.draw(g)
}

func (g *generator) classAt(i int) class {
	if g.dist != distExtremes {
		return uniform
	}
	return class(g.stream.At(i%g.period)) % classes
}

// load sets a vector to a rank's operands.
func (g *generator) load(v *vector, rank int) {
	for i := range min(v.n, g.period) {
		v.set(i, g.operand(rank, i))
	}
	forLaterPeriods(v.n, g.period, func(_, lo, hi int) { v.repeatStart(lo, hi) })
}

// next returns another random word of the rank's own.
func (g *generator) next() uint64 {
	g.state += 0x9e3779b97f4a7c15
	return bench.Mix(g.state)
}

// sign returns 1 or −1.
func (g *generator) sign() float64 { return 1 - 2*float64(g.next()%2) }

// variant returns a number below n on which all ranks agree at this index.
func (g *generator) variant(n uint64) uint64 { return (g.shared >> 8) % n }

// sharedCoin returns another choice on which all ranks agree at this index.
func (g *generator) sharedCoin() bool { return (g.shared>>16)%2 == 1 }

// among reports whether the rank is one of k that are chosen for this index.
func (g *generator) among(k int) bool {
	return (g.shared>>32+uint64(g.rank))%uint64(g.ranks) < uint64(k)
}

// headroom returns the bits by which a sum over the ranks can outgrow its terms.
func (g *generator) headroom() int { return bits.Len(uint(g.ranks - 1)) }

// isNaN reports whether this addend or real factor is a NaN. At most one rank's is.
func (g *generator) isNaN() bool { return g.class == extreme && g.variant(16) == 1 && g.among(1) }

// isAbsorbing reports whether this addend is infinite, or this real factor infinite
// or zero. At most one rank's is, so the result does not depend on the order.
func (g *generator) isAbsorbing() bool { return g.class == extreme && g.variant(8) == 0 && g.among(1) }

// fraction returns a multiple of 2^-digits in [-1, 1).
func (g *generator) fraction(digits int) reference.Extended {
	high := min(digits, 53)
	x := reference.Extended{Hi: float64(int64(g.next())>>(63-high)) / float64(uint64(1)<<high)}
	if low := digits - high; low > 0 {
		x = x.Add(reference.Extended{Hi: math.Ldexp(float64(g.next()>>(64-low)), -digits)})
	}
	return x
}

// integer returns a value from the whole range of a number.
func (g *generator) integer(number element.Number) element.Value {
	word := g.next()
	width := uint64(8 * number.Width())
	signBit := uint64(1) << (width - 1)
	switch {
	case g.class == extreme:
		anyBit := uint64(1) << ((word >> 8) % width)
		edges := [...]uint64{0, 1, 2, ^uint64(0), signBit, signBit - 1, signBit + 1, anyBit}
		word = edges[word%uint64(len(edges))]
	case g.class == near:
		common := (g.shared >> 8) ^ (g.shared << 48)
		word = common + word%2
	case g.dist == distPositive:
		word &= signBit - 1
	}
	return number.Wrap(word)
}

func (g *generator) addend() (x operand) {
	for p, number := range g.parts {
		switch {
		case number.Kind() == element.Floating:
			x[p].Real = g.realAddend(number)
		case number.Kind() == element.Signed || g.dist == distPositive || g.op.averages:
			x[p] = g.boundedAddend(number)
		default:
			x[p] = g.integer(number)
		}
	}
	return x
}

// boundedAddend never lets a sum pass the sign bit, in any order, because C leaves a
// signed overflow undefined. As many ranks as the range has room for share it, and
// the others add 0.
func (g *generator) boundedAddend(number element.Number) element.Value {
	limit := int64(1)<<(8*number.Width()-1) - 1
	sharers := min(g.ranks, int(limit/4))
	if !g.among(sharers) {
		return element.Value{}
	}
	whole := max(int64(g.integer(number).Bits), -limit)
	if number.Kind() == element.Unsigned {
		whole &= limit
	}
	return element.Value{Bits: uint64(whole / int64(sharers))}
}

func (g *generator) realAddend(number element.Number) reference.Extended {
	least, greatest := number.Exponents()
	switch {
	case g.class == exact:
		return g.fraction(number.Digits() - g.headroom())
	case g.class != extreme:
		return g.fraction(number.Digits())
	case g.isNaN():
		return reference.Extended{Hi: math.NaN()}
	case g.isAbsorbing() && g.sharedCoin():
		return reference.Extended{Hi: math.Inf(1)}
	case g.isAbsorbing():
		return reference.Extended{Hi: math.Inf(-1)}
	case g.variant(2) == 0 && !g.normal: // Half of these are subnormal.
		return g.fraction(number.Digits()).Scale(math.Ldexp(1, least+1))
	default: // These are as large as they can be if no sum is to overflow.
		return g.fraction(number.Digits()).Scale(math.Ldexp(1, greatest-g.headroom()-1))
	}
}

// factor keeps every operand visible in the product, and the product within range.
func (g *generator) factor() operand {
	number := g.parts[0]
	sign := g.sign()
	switch {
	case len(g.parts) == 2:
		return g.complexFactor(number)
	case number.Kind() == element.Floating:
		return operand{{Real: g.realFactor(number).Scale(sign)}}
	case number.Kind() == element.Signed:
		return operand{{Bits: g.boundedFactor(number) * uint64(int64(sign))}}
	case g.class == extreme:
		return operand{g.integer(number)}
	default:
		return operand{number.Wrap(g.next() | 1)} // An odd factor loses no bit of the others.
	}
}

// complexFactor lies on the unit circle, but for its scale.
func (g *generator) complexFactor(number element.Number) operand {
	sin, cos := math.Sincos(math.Pi * g.fraction(53).Hi)
	if number == element.Float32 {
		sin = float64(float32(sin))
		cos = float64(float32(cos))
	}
	scale := g.scale(number)
	return operand{element.Float(cos * scale), element.Float(sin * scale)}
}

func (g *generator) realFactor(number element.Number) reference.Extended {
	switch {
	case g.isNaN():
		return reference.Extended{Hi: math.NaN()}
	case g.isAbsorbing() && g.sharedCoin():
		return reference.Extended{Hi: math.Inf(1)}
	case g.isAbsorbing():
		return reference.Extended{}
	}
	// A factor is within 2^-closeness of 1, so that no product of them passes e^±32.
	closeness := max(1, g.headroom()-4)
	if number == element.Float16 { // Its range has room for e^±4.
		closeness = max(1, g.headroom()-2)
	}
	offset := g.fraction(number.Digits() - 1 - closeness).Scale(math.Ldexp(1, -closeness))
	return offset.Add(reference.Extended{Hi: 1}).Scale(g.scale(number))
}

// boundedFactor returns the magnitude of a signed factor. A few ranks divide the bits
// among them, and the others give 1, so that no product overflows.
func (g *generator) boundedFactor(number element.Number) uint64 {
	sharers := min(g.ranks, 2*number.Width())
	if !g.among(sharers) {
		return 1
	}
	bitsEach := (8*number.Width() - 1) / sharers
	return max(1, g.next()>>(64-bitsEach))
}

// scale returns 1, or for one rank's extreme factor a power of two so far from 1
// that the product just keeps all its digits, in any order.
func (g *generator) scale(number element.Number) float64 {
	if g.class != extreme || !g.among(1) || number == element.Float16 {
		return 1
	}
	const others = 48 // The rest of the product is within 2^±47.
	least, greatest := number.Exponents()
	if g.sharedCoin() {
		return math.Ldexp(1, least+others+number.Digits())
	}
	return math.Ldexp(1, greatest-others)
}

// candidate returns an operand of a minimum or a maximum.
func (g *generator) candidate() (x operand) {
	if g.isFloating() {
		x[0].Real = g.realCandidate(g.parts[0])
	} else {
		x[0] = g.integer(g.parts[0])
	}
	if !g.op.indexed {
		return x
	}
	// Indices are in no order, so that the lowest rank does not always win a tie.
	x[1] = element.Int32.Wrap(g.next())
	if g.parts[1].Kind() == element.Floating {
		x[1] = element.Float(float64(int32(x[1].Bits) >> 8)) // A float holds 24 bits exactly.
	}
	return x
}

// realCandidate is never NaN, for which the standard defines no order.
func (g *generator) realCandidate(number element.Number) reference.Extended {
	switch g.class {
	case extreme:
		_, greatest := number.Exponents()
		edges := [...]float64{0, 1, math.Inf(1), math.Ldexp(1, greatest), math.Ldexp(1, number.SubnormalExponent())}
		edge := reference.Extended{Hi: edges[g.next()%uint64(len(edges))]}
		return edge.Scale(g.sign())
	case near:
		lastBit := reference.Extended{Hi: math.Ldexp(float64(g.next()%2), -number.Digits())}
		sharedSign := 1 - 2*float64(g.variant(2))
		return lastBit.Add(reference.Extended{Hi: 0.75}).Scale(sharedSign)
	default:
		return g.fraction(number.Digits())
	}
}

// sparse returns a word in which about one bit in P is set, on P ranks, so that one
// rank often decides an or. For an and it returns the complement.
func (g *generator) sparse() uint64 {
	word := g.next()
	for range g.headroom() - 1 {
		word &= g.next()
	}
	if g.op.predefined == mpi.Land || g.op.predefined == mpi.Band {
		return ^word
	}
	return word
}

func (g *generator) mask() operand {
	if g.class == extreme {
		return operand{g.integer(g.parts[0])}
	}
	return operand{g.parts[0].Wrap(g.sparse())}
}

// truth makes a true integer of any single bit, which neither a bitwise operator nor
// a narrower type takes for true. Extreme values also cancel in a sum or a product.
func (g *generator) truth() operand {
	number := g.parts[0]
	bit := g.sparse() & 1
	if number.Kind() == element.Logical {
		return operand{{Bits: bit}}
	}
	if bit == 1 && g.class == extreme {
		if x := g.integer(number); x.Bits != 0 {
			return operand{x}
		}
	}
	return operand{number.Wrap(bit << (g.next() % uint64(8*number.Width())))}
}

// affineMap has an odd multiplier, which loses nothing of what came before.
func (g *generator) affineMap() operand {
	multiplier := g.parts[0].Wrap(g.integer(g.parts[0]).Bits | 1)
	return operand{multiplier, g.integer(g.parts[1])}
}
