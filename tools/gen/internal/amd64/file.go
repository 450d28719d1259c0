// Package amd64 is the ground that the generators of assembly share. It adds to avo
// what each of them needs: labels, loops, operands, and the writing of files.
// Package arm64 writes the same files for NEON.
package amd64

import (
	"fmt"
	"go/format"
	"os"
	"regexp"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// A File is assembly that is being generated. Each instruction is a method, with its
// operands in Go's order: the destination is last.
type File struct {
	*build.Context
	config printer.Config
	labels int // the number made so far in the present function
}

// NewFile returns an empty file. The generator's name stands in its first line.
func NewFile(generator string) *File {
	return &File{Context: build.NewContext(), config: printer.Config{Name: generator}}
}

// Begin starts a function.
func (f *File) Begin(name string, attributes attr.Attribute, signature string) {
	f.Function(name)
	f.Attributes(attributes)
	f.SignatureExpr(signature)
	f.labels = 0
}

// Leave returns from a function that has used vector registers.
func (f *File) Leave() {
	f.VZEROUPPER()
	f.RET()
}

// Parameter loads a parameter into a new register.
func (f *File) Parameter(name string) reg.GPVirtual {
	r := f.GP64()
	f.Load(f.Param(name), r)
	return r
}

// Copy returns a new register that holds a value.
func (f *File) Copy(from operand.Op) reg.GPVirtual {
	r := f.GP64()
	f.MOVQ(from, r)
	return r
}

// Address returns a new register that holds an address.
func (f *File) Address(m operand.Mem) reg.GPVirtual {
	r := f.GP64()
	f.LEAQ(m, r)
	return r
}

// ReadOnly starts a block of constant data, and returns its address.
func (f *File) ReadOnly(name string) operand.Mem {
	m := f.StaticGlobal(name)
	f.DataAttributes(attr.RODATA | attr.NOPTR)
	return m
}

// MaskTable adds 32 bytes of ones followed by 32 of zeros, and returns the address
// between them. AVX2 loads the mask of a vector's first n bytes from n bytes below it.
func (f *File) MaskTable(name string) operand.Mem {
	table := f.ReadOnly(name)
	for _, word := range []operand.I64{-1, -1, -1, -1, 0, 0, 0, 0} {
		f.AppendDatum(word)
	}
	return table.Offset(32)
}

// Clear empties the file, for another architecture. Its method values stay valid.
func (f *File) Clear() { *f.Context = *build.NewContext() }

// Compile checks the instructions, and allocates their registers.
func (f *File) Compile() (*ir.File, error) {
	file, err := f.Result()
	if err != nil {
		return nil, err
	}
	return file, pass.Compile.Execute(file)
}

// Heading returns the first paragraph of a generated file.
func (f *File) Heading() string { return "// " + f.config.GeneratedWarning() + "\n\n" }

// Write allocates the registers and writes the assembly. It returns the functions.
func (f *File) Write(path string) ([]*ir.Function, error) {
	file, err := f.Compile()
	if err != nil {
		return nil, err
	}
	code, err := printer.NewGoAsm(f.config).Print(file)
	if err != nil {
		return nil, err
	}
	if err := checkAVX2(string(code)); err != nil {
		return nil, err
	}
	return file.Functions(), os.WriteFile(path, code, 0o666)
}

// WriteGo formats and writes Go source that goes with the assembly.
func (f *File) WriteGo(path, source string) error {
	formatted, err := format.Source([]byte(f.Heading() + source))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return os.WriteFile(path, formatted, 0o666)
}

var needsAVX512 = regexp.MustCompile(`Requires:.*AVX512|\b[XY](1[6-9]|[23]\d)\b`)

// checkAVX2 refuses a function that has AVX2 in its name and would run only on a CPU
// with AVX-512. No test on such a CPU could notice, and avo hands out Y16 and up silently.
func checkAVX2(code string) error {
	for function := range strings.SplitSeq(code, "// func ") {
		name, _, _ := strings.Cut(function, "(")
		use := needsAVX512.FindString(function)
		if use != "" && strings.Contains(name, "AVX2") {
			return fmt.Errorf("%s needs AVX-512: %s", name, use)
		}
	}
	return nil
}
