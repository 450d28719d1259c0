package arm64

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
)

// A pattern says where each byte of a result comes from, among the bytes of two vectors.
type pattern [VectorBytes]byte

// cleared stands in a pattern for a byte that is zero. It is also how tbl clears one.
const cleared = 0xff

// patternOf spells a choice of lanes as one of bytes. A source below 0 clears its lane.
func patternOf(size int, source func(lane int) int) pattern {
	var p pattern
	for i := range p {
		p[i] = cleared
		if lane := source(i / size); lane >= 0 {
			p[i] = byte(lane*size + i%size)
		}
	}
	return p
}

// of returns what the pattern makes of two vectors, which are themselves patterns.
func (p pattern) of(a, b pattern) pattern {
	sources := [...]pattern{a, b}
	for i, from := range p {
		if from != cleared {
			p[i] = sources[from/VectorBytes][from%VectorBytes]
		}
	}
	return p
}

// rearrange translates an instruction that only moves lanes, and reports whether it was one.
func (e *emitter) rearrange(opcode string, ops []operand.Op) bool {
	last := len(ops) - 1
	size := laneBytes(opcode)
	lanes := VectorBytes / max(size, 1)
	control := func() int { return e.immediate(ops[0]) }
	one := func(size int, source func(lane int) int) {
		a := e.source(ops[last-1], VectorBytes)
		e.shuffle(patternOf(size, source), a, a, e.register(ops[last]))
	}
	two := func(p pattern) {
		e.shuffle(p, e.register(ops[last-1]), e.register(ops[last-2]), e.register(ops[last]))
	}
	switch opcode {
	case shuffle:
		two(pattern([]byte(ops[0].(operand.String))))
	case "VPSHUFD", "VPERMILPS":
		one(4, func(i int) int { return control() >> (2 * i) & 3 })
	case "VPERMILPD":
		one(8, func(i int) int { return control() >> i & 1 })
	case "VMOVSLDUP":
		one(4, func(i int) int { return i &^ 1 })
	case "VMOVSHDUP":
		one(4, func(i int) int { return i | 1 })
	case "VSHUFPS":
		two(patternOf(4, func(i int) int { return control()>>(2*i)&3 + i/2*4 }))
	case "VUNPCKLPS", "VUNPCKLPD", "VPUNPCKLQDQ":
		two(patternOf(size, func(i int) int { return i/2 + i%2*lanes }))
	case "VUNPCKHPS", "VUNPCKHPD", "VPUNPCKHQDQ":
		two(patternOf(size, func(i int) int { return (lanes+i)/2 + i%2*lanes }))
	case "VPALIGNR": // Its second vector is the lower one.
		two(patternOf(1, func(i int) int { return (i + control()) ^ VectorBytes }))
	case "VBROADCASTSS", "VPBROADCASTB", "VPBROADCASTW", "VPBROADCASTD", "VPBROADCASTQ":
		e.broadcast(size, ops[0], e.register(ops[1]))
	case "VMOVDDUP":
		e.broadcast(8, ops[0], e.register(ops[1]))
	case "VPMOVZXBW", "VPMOVZXBD", "VPMOVZXBQ":
		e.widenBytes(size, e.source(ops[0], lanes), e.register(ops[1]))
	default:
		return false
	}
	return true
}

func (e *emitter) broadcast(size int, from operand.Op, to vector) {
	if m, inMemory := from.(operand.Mem); inMemory {
		e.unary(ld1r|log2(size)<<10, vector(e.pointer(e.addressOf(m))), to)
		return
	}
	e.unary(dup(size, 0), e.register(from), to)
}

func (e *emitter) widenBytes(size int, from, to vector) {
	e.shuffle(patternOf(1, func(i int) int {
		if i%size != 0 {
			return -1
		}
		return i / size
	}), from, from, to)
}

// A permutation is an instruction that shuffles without a vector of indices.
type permutation struct {
	instruction uint32
	pattern     pattern
	unary       bool
}

var permutations = allPermutations()

func allPermutations() []permutation {
	var all []permutation
	for size := 8; size >= 1; size /= 2 {
		lanes := VectorBytes / size
		binary := func(instruction uint32, source func(i int) int) {
			all = append(all, permutation{sized(instruction, size), patternOf(size, source), false})
		}
		binary(zip1, func(i int) int { return i/2 + i%2*lanes })
		binary(zip2, func(i int) int { return (lanes+i)/2 + i%2*lanes })
		binary(uzp1, func(i int) int { return 2 * i })
		binary(uzp2, func(i int) int { return 2*i + 1 })
		binary(trn1, func(i int) int { return i&^1 + i%2*lanes })
		binary(trn2, func(i int) int { return i | 1 + i%2*lanes })
		for lane := range lanes {
			all = append(all, permutation{dup(size, lane), patternOf(size, func(int) int { return lane }), true})
		}
		if size < 8 {
			all = append(all, permutation{sized(rev64, size), patternOf(size, func(i int) int { return i ^ (8/size - 1) }), true})
		}
	}
	for bytes := 1; bytes < VectorBytes; bytes++ {
		all = append(all, permutation{ext(bytes), patternOf(1, func(i int) int { return i + bytes }), false})
	}
	return all
}

// A step applies a permutation to two values: 0 and 1 are the sources, and 2 is the step before.
type step struct {
	permutation
	a, b int
}

// plans holds the fewest steps for each pattern that one or two can make.
var plans = allPlans()

var (
	firstSource  = patternOf(VectorBytes, func(int) int { return 0 })
	secondSource = patternOf(VectorBytes, func(int) int { return 1 })
)

func allPlans() map[pattern][]step {
	all := map[pattern][]step{}
	// extend adds what one more step makes of some values, and returns what is new.
	extend := func(before []step, values ...pattern) (found []pattern) {
		for _, p := range permutations {
			for a := range values {
				for b := range values {
					result := p.pattern.of(values[a], values[b])
					if all[result] == nil {
						all[result] = append(slices.Clone(before), step{p, a, b})
						found = append(found, result)
					}
				}
			}
		}
		return found
	}
	for _, first := range extend(nil, firstSource, secondSource) {
		extend(all[first], firstSource, secondSource, first)
	}
	return all
}

// shuffle emits the fewest instructions that make a pattern.
func (e *emitter) shuffle(p pattern, a, b, to vector) {
	if a == b {
		p = p.of(firstSource, firstSource)
	}
	plan := plans[p]
	readsOnlyFirst := p == p.of(firstSource, firstSource)
	switch {
	case p == firstSource:
		e.copy(a, to)
	case p == secondSource:
		e.copy(b, to)
	case readsOnlyFirst && len(plan) != 1:
		e.lookUp(tbl, p, 0, a, to)
	case plan != nil:
		values := [...]vector{a, b, spareVector}
		for _, s := range plan[:len(plan)-1] {
			e.permute(s, values, spareVector)
		}
		e.permute(plan[len(plan)-1], values, to)
	default:
		e.lookUp(tbl, p, 0, a, spareVector)
		e.lookUp(tbx, p, VectorBytes, b, spareVector)
		e.copy(spareVector, to)
	}
}

func (e *emitter) permute(s step, values [3]vector, to vector) {
	if s.unary {
		e.unary(s.instruction, values[s.a], to)
		return
	}
	e.binary(s.instruction, values[s.a], values[s.b], to)
}

// lookUp takes the bytes of a pattern that lie in one source, which starts at an index.
func (e *emitter) lookUp(instruction uint32, p pattern, start int, source, to vector) {
	e.binary(instruction, source, e.lanes(1, func(i int) int { return int(p[i]) - start }), to)
}
