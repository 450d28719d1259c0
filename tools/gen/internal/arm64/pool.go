package arm64

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// poolSymbol names the pool in the assembly.
const poolSymbol = "constants<>"

// A pool is all the constant data of a file in one block. AArch64 takes two
// instructions to address a symbol, so a function keeps the pool's address in a register.
type pool struct {
	data    []ir.Datum
	size    int
	symbols map[string]int            // the offsets of the description's data
	vectors map[[VectorBytes]byte]int // and of the back end's own
}

func newPool(file *ir.File) *pool {
	p := &pool{symbols: map[string]int{}, vectors: map[[VectorBytes]byte]int{}}
	for _, section := range file.Sections {
		if global, isData := section.(*ir.Global); isData {
			p.symbols[global.Symbol.Name] = p.add(global.Data, global.Size)
		}
	}
	return p
}

// add appends data, padded to whole vectors, and returns its offset.
func (p *pool) add(data []ir.Datum, size int) int {
	start := p.size
	for _, d := range data {
		p.data = append(p.data, ir.NewDatum(start+d.Offset, d.Value))
	}
	p.size += (size + VectorBytes - 1) &^ (VectorBytes - 1)
	return start
}

// vector returns the offset of a constant, which stands once in the pool.
func (p *pool) vector(bytes [VectorBytes]byte) int {
	if _, known := p.vectors[bytes]; !known {
		var words []ir.Datum
		for word := range slices.Chunk(bytes[:], 8) {
			var value operand.U64
			for i, b := range word {
				value |= operand.U64(b) << (8 * i)
			}
			words = append(words, ir.NewDatum(8*len(words), value))
		}
		p.vectors[bytes] = p.add(words, VectorBytes)
	}
	return p.vectors[bytes]
}

func (p *pool) text() string {
	if p.size == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("\n")
	for _, d := range p.data {
		fmt.Fprintf(&b, "DATA %s+%d(SB)/%d, %s\n", poolSymbol, d.Offset, d.Value.Bytes(), d.Value.Asm())
	}
	fmt.Fprintf(&b, "GLOBL %s(SB), RODATA|NOPTR, $%d\n", poolSymbol, p.size)
	return b.String()
}
