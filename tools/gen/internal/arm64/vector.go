package arm64

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/operand"
)

var (
	integerSuffixes = map[int]string{1: "B", 2: "W", 4: "D", 8: "Q"}
	floatSuffixes   = map[int]string{4: "PS", 8: "PD"}

	// lanewise holds the instructions on three vectors that have a twin.
	lanewise = twins()
	// laneProducts holds those that can take one lane for a factor.
	laneProducts = ofFloats(map[string]uint32{"VMUL": fmulLane, "VFMADD231": fmlaLane, "VFNMADD231": fmlsLane, "VFMADDSUB231": fmlaLane})
)

func ofFloats(stems map[string]uint32) map[string]uint32 {
	all := map[string]uint32{}
	for stem, instruction := range stems {
		for size, suffix := range floatSuffixes {
			all[stem+suffix] = precise(instruction, size)
		}
	}
	return all
}

func twins() map[string]uint32 {
	all := ofFloats(map[string]uint32{
		"VADD": fadd, "VSUB": fsub, "VMUL": fmul, "VFMADD231": fmla, "VFNMADD231": fmls, "VFMADDSUB231": fmla,
		"VMIN": fmin, "VMAX": fmax, // These two differ from x86's on NaNs and on the sign of zero.
	})
	ofIntegers := func(widest int, stems map[string]uint32) {
		for stem, instruction := range stems {
			for size := 1; size <= widest; size *= 2 {
				all[stem+integerSuffixes[size]] = sized(instruction, size)
			}
		}
	}
	ofIntegers(8, map[string]uint32{"VPADD": add, "VPSUB": sub, "VPCMPEQ": cmeq, "VPCMPGT": cmgt, aboveStem: cmhi})
	ofIntegers(4, map[string]uint32{"VPMULL": mul, "VPMINS": smin, "VPMAXS": smax, "VPMINU": umin, "VPMAXU": umax})
	for stem, instruction := range map[string]uint32{"AND": and, "OR": orr, "XOR": eor} {
		for _, form := range []string{"V%sPS", "V%sPD", "VP%s"} {
			all[fmt.Sprintf(form, stem)] = instruction
		}
	}
	return all
}

// laneBytes returns the size of the lanes that an opcode ends in.
func laneBytes(opcode string) int {
	if strings.HasSuffix(opcode, "PD") {
		return 8
	}
	return map[byte]int{'B': 1, 'W': 2, 'D': 4, 'S': 4, 'Q': 8}[opcode[len(opcode)-1]]
}

func (e *emitter) unary(instruction uint32, a, to vector) {
	e.word(instruction | uint32(a)<<5 | uint32(to))
}

func (e *emitter) binary(instruction uint32, a, b, to vector) {
	e.unary(instruction|uint32(b)<<16, a, to)
}

func (e *emitter) copy(from, to vector) {
	if from != to {
		e.binary(orr, from, from, to)
	}
}

// vector translates an instruction on vectors, and reports whether it knows it.
func (e *emitter) vector(opcode string, ops []operand.Op) bool {
	if instruction, found := lanewise[opcode]; found {
		e.arithmetic(instruction, ops)
		return true
	}
	if product, found := strings.CutSuffix(opcode, "."+byLane); found {
		e.arithmetic(laneProducts[product], ops)
		return true
	}
	if bytes, found := moveBytes[opcode]; found {
		e.move(bytes, ops[0], ops[1])
		return true
	}
	size := laneBytes(opcode)
	in := func(i int) vector { return e.source(ops[i], VectorBytes) }
	switch opcode {
	case "VZEROUPPER":
	case loadPair:
		e.movePair(ldp, ops[0].(operand.Mem), in(1), in(2))
	case storePair:
		e.movePair(stp, ops[0].(operand.Mem), in(1), in(2))
	case loadFour:
		e.binary(ld1Four, vector(e.general(ops[1])), vector(e.general(ops[0])), e.register(ops[2]))
	case loadFirst:
		e.moveFirst(ldr, ld1, e.general(ops[0]), ops[1].(operand.Mem), e.register(ops[2]))
	case storeFirst:
		e.moveFirst(str, st1, e.general(ops[0]), ops[2].(operand.Mem), e.register(ops[1]))
	case "VMOVQ":
		e.unary(fmovToVector, vector(e.general(ops[0])), e.register(ops[1]))
	case "VPEXTRQ":
		e.unary(umov(8, e.immediate(ops[0])), in(1), vector(e.general(ops[2])))
	case "VANDNPS":
		e.binary(bic, in(0), in(1), in(2))
	case "VCMPPS", "VCMPPD":
		e.compareFloats(size, e.immediate(ops[0]), in(2), in(1), in(3))
	case "VPBLENDVB":
		e.blend(in(0), in(1), in(2), in(3))
	case "VPSHUFB": // The two agree on indices below 16 and from 128.
		e.binary(tbl, in(1), in(0), in(2))
	case "VPSLLW", "VPSLLD", "VPSLLQ":
		e.unary(shl(size, e.immediate(ops[0])), in(1), in(2))
	case "VPSRLW", "VPSRLD", "VPSRLQ":
		e.unary(ushr(size, e.immediate(ops[0])), in(1), in(2))
	case "VPMOVSXDQ":
		e.unary(sxtlWords, e.source(ops[0], 8), in(1))
	case "VCVTDQ2PS":
		e.unary(precise(scvtf, 4), in(0), in(1))
	case "VMOVMSKPS", "VMOVMSKPD":
		e.maskBits(size, in(0), e.general(ops[1]))
	case "VPTEST":
		e.testVector(in(0), in(1))
	default:
		return e.rearrange(opcode, ops)
	}
	return true
}

// arithmetic emits the twin of an instruction on three vectors.
func (e *emitter) arithmetic(instruction uint32, ops []operand.Op) {
	a := e.source(ops[1], VectorBytes)
	b := e.source(ops[0], VectorBytes)
	to := e.register(ops[2])
	if instruction == eor && a == b {
		e.word(moviZero | uint32(to))
		return
	}
	if strings.HasPrefix(e.at.Opcode, "VFMADDSUB") { // It subtracts the even lanes of its destination.
		if to == a || to == b {
			e.refuse("its destination is also a factor")
		}
		size := laneBytes(e.at.Opcode)
		signs := e.lanes(size, func(lane int) int { return (1 - lane%2) << (8*size - 1) })
		e.binary(eor, to, signs, to)
	}
	e.binary(instruction, a, b, to)
}

func (e *emitter) compareFloats(size, predicate int, a, b, to vector) {
	const equal, lessThanQuiet = 0, 0x11
	switch predicate {
	case equal:
		e.binary(precise(fcmeq, size), a, b, to)
	case lessThanQuiet:
		e.binary(precise(fcmgt, size), b, a, to)
	default:
		e.refuse("it knows only the predicates of equal and less")
	}
}

// blend takes the bits of yes where the mask has ones, so the mask's bytes must be all
// ones or all zeros. NEON overwrites one of the three sources.
func (e *emitter) blend(mask, yes, no, to vector) {
	switch to {
	case no:
		e.binary(bit, yes, mask, to)
	case yes:
		e.binary(bif, no, mask, to)
	default:
		e.copy(mask, to)
		e.binary(bsl, yes, no, to)
	}
}

// maskBits gathers a bit from each lane of a mask, whose lanes must be all ones or all zeros.
func (e *emitter) maskBits(size int, mask vector, to general) {
	e.binary(and, mask, e.lanes(size, func(lane int) int { return 1 << lane }), spareVector)
	sum := sized(addv, 4)
	if size == 8 {
		sum = addpScalar
	}
	e.unary(sum, spareVector, spareVector)
	e.unary(fmovWord, spareVector, vector(to))
}

// testVector sets the zero flag if a vector is zero.
func (e *emitter) testVector(a, b vector) {
	if a != b {
		e.refuse("only a vector is tested against itself")
	}
	e.binary(sized(umaxp, 4), a, a, spareVector)
	e.unary(fmovQuadword, spareVector, vector(valueRegister))
	e.line("TST %[1]v, %[1]v", valueRegister)
}
