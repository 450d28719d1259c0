package arm64

// This file holds AArch64's encodings, without their registers. Each vector
// instruction is in its form for 16 bytes. The destination goes in bits 0 to 4, the
// first source in bits 5 to 9, and the second in bits 16 to 20.

// Instructions on three vectors. Those on integers take [sized], and those on floats [precise].
const (
	add   = 0x4e208400
	sub   = 0x6e208400
	mul   = 0x4e209c00
	cmeq  = 0x6e208c00
	cmgt  = 0x4e203400
	cmhi  = 0x6e203400
	smax  = 0x4e206400
	smin  = 0x4e206c00
	umax  = 0x6e206400
	umin  = 0x6e206c00
	umaxp = 0x6e20a400

	uzp1 = 0x4e001800
	trn1 = 0x4e002800
	zip1 = 0x4e003800
	uzp2 = 0x4e005800
	trn2 = 0x4e006800
	zip2 = 0x4e007800

	fadd  = 0x4e20d400
	fsub  = 0x4ea0d400
	fmul  = 0x6e20dc00
	fmla  = 0x4e20cc00
	fmls  = 0x4ea0cc00
	fmin  = 0x4ea0c400 // fminnm, which passes over a NaN
	fmax  = 0x4e20c400 // fmaxnm
	fcmeq = 0x4e20e400
	fcmgt = 0x6ea0e400

	// These take the first lane of their second source.
	fmulLane = 0x4f809000
	fmlaLane = 0x4f801000
	fmlsLane = 0x4f805000

	and = 0x4e201c00
	bic = 0x4e601c00
	orr = 0x4ea01c00
	eor = 0x6e201c00
	bsl = 0x6e601c00
	bit = 0x6ea01c00
	bif = 0x6ee01c00
	tbl = 0x4e000000
	tbx = 0x4e001000
)

// Instructions with one source or none.
const (
	addv         = 0x4e31b800 // takes sized
	addpScalar   = 0x5ef1b800
	rev64        = 0x4e200800 // takes sized
	scvtf        = 0x4e21d800 // takes precise
	sxtlWords    = 0x0f20a400
	fmovToVector = 0x9e670000
	fmovWord     = 0x1e260000 // to a general register
	fmovQuadword = 0x9e660000 // likewise
	moviZero     = 0x6f00e400
)

// Loads and stores.
const (
	ldp     = 0xad400000
	stp     = 0xad000000
	ld1r    = 0x4d40c000 // takes the logarithm of the size in bits 10 and 11
	ld1     = 0x4d408000 // of the third lane of 4 bytes
	st1     = 0x4d008000 // likewise
	ld1Four = 0x4cc02c00 // adds its second source to its address
	prfm    = 0xf8800000

	// These are the forms of address of prfm, ldr and str. With none, the offset is 9 bits with a sign.
	scaledOffset   = 1 << 24
	registerOffset = 0x00206800
	scaledIndex    = 1 << 12
)

func sized(instruction uint32, size int) uint32   { return instruction | log2(size)<<22 }
func precise(instruction uint32, size int) uint32 { return instruction | uint32(size/8)<<22 }

func str(bytes int) uint32 {
	if bytes == VectorBytes {
		return 0x3c800000
	}
	return 0x3c000000 | log2(bytes)<<30
}

func ldr(bytes int) uint32 { return str(bytes) | 1<<22 }

func laneField(size, lane int) uint32 { return uint32((2*lane+1)*size) << 16 }

func dup(size, lane int) uint32  { return 0x4e000400 | laneField(size, lane) }
func umov(size, lane int) uint32 { return 0x0e003c00 | uint32(size/8)<<30 | laneField(size, lane) }
func ext(bytes int) uint32       { return 0x6e000000 | uint32(bytes)<<11 }
func shl(size, bits int) uint32  { return 0x4f005400 | uint32(8*size+bits)<<16 }
func ushr(size, bits int) uint32 { return 0x6f000400 | uint32(16*size-bits)<<16 }
