// Gen writes the assembly of package kernel into the current folder, with the Go
// files that declare it and enter it in the package's tables.
//
// Each kernel is described once, in terms of a [unit] and a [number], and emitted
// for every instruction set and type.
package main

import (
	"errors"
	"fmt"
	"go/format"
	"log"
	"os"
	"regexp"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

// The file in the making.
var (
	asm       *build.Context
	constants map[string]operand.Mem // by content
	entries   []string               // statements that fill the tables
)

func main() {
	err := errors.Join(write("sort", sorters), write("scan", scanners), write("vector", vectorLoops))
	if err != nil {
		log.Fatal(err)
	}
}

// write makes NAME_amd64.s and NAME_amd64.go from what emit does for each unit.
func write(name string, emit func(unit)) error {
	asm, constants, entries = build.NewContext(), map[string]operand.Mem{}, nil
	emit(avx2)
	emit(avx512)
	file, err := asm.Result()
	if err == nil {
		err = pass.Compile.Execute(file)
	}
	if err != nil {
		return err
	}
	config := printer.Config{Name: "tools/gen/algos", Pkg: "kernel"}
	code, err := printer.NewGoAsm(config).Print(file)
	if err != nil {
		return err
	}
	if err := checkAVX2(string(code)); err != nil {
		return err
	}
	var source strings.Builder
	statements, imports := strings.Join(entries, "\n"), `"github.com/hpcbench/hpcbench/internal/cpu/isa"`
	if strings.Contains(statements, "reflect.") {
		imports = "\"reflect\"\n\n" + imports
	}
	fmt.Fprintf(&source, "// %s\n\npackage kernel\n\nimport (\n%s\n)\n\n", config.GeneratedWarning(), imports)
	fmt.Fprintf(&source, "func init() {\n%s\n}\n\n", statements)
	for _, f := range file.Functions() {
		fmt.Fprintln(&source, strings.ReplaceAll(f.Stub(), "struct{Lo uint64; Hi uint64}", "Element"))
	}
	declarations, err := format.Source([]byte(source.String()))
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(name+"_amd64.s", code, 0o666), os.WriteFile(name+"_amd64.go", declarations, 0o666))
}

var needsAVX512 = regexp.MustCompile(`Requires:.*AVX512|\b[XY](1[6-9]|[23]\d)\b`)

// checkAVX2 refuses an AVX2 kernel that would run only on a CPU with AVX-512,
// which no test on such a CPU can notice. avo hands out Y16 and up without a word.
func checkAVX2(code string) error {
	for function := range strings.SplitSeq(code, "// func ") {
		name, _, _ := strings.Cut(function, "(")
		if use := needsAVX512.FindString(function); use != "" && strings.HasSuffix(name, avx2.name) {
			return fmt.Errorf("%s needs AVX-512: %s", name, use)
		}
	}
	return nil
}

// enter adds a statement to the file's init function.
func enter(layout string, args ...any) { entries = append(entries, fmt.Sprintf(layout, args...)) }
