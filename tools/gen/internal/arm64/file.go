// Package arm64 is the generators' back end for AArch64.
//
// A kernel is described once, in avo's instructions. For NEON the description runs
// with vectors of 16 bytes, avo allocates the registers, and this package then selects
// AArch64 instructions for avo's. An instruction that it has no form of is an error.
//
// Go's assembler lacks most of NEON, so vector instructions are written as words. The
// comment beside each word is its disassembly.
package arm64

import (
	"fmt"
	"os"
	"strings"

	"github.com/mmcloughlin/avo/ir"

	"github.com/hpcbench/hpcbench/tools/gen/internal/amd64"
)

// VectorBytes is the size of a vector.
const VectorBytes = 16

// Vectors is how many vector registers a kernel may use. The back end keeps the other two.
const Vectors = 30

// Write allocates the registers and writes the assembly. It returns the functions.
func Write(f *amd64.File, path string) ([]*ir.Function, error) {
	file, err := f.Compile()
	if err != nil {
		return nil, err
	}
	constants := newPool(file)
	var code strings.Builder
	for _, function := range file.Functions() {
		text, err := translate(function, constants)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", path, function.Name, err)
		}
		code.WriteString(text)
	}
	text := f.Heading() + "#include \"textflag.h\"\n" + constants.text() + code.String()
	return file.Functions(), os.WriteFile(path, []byte(text), 0o666)
}
