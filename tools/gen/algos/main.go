// Command algos writes the assembly of package algos/internal/kernel into the current folder, with the Go
// files that declare it and enter it in the package's tables.
//
// Each kernel is described once, in terms of a [target] and a [number], and emitted
// for every instruction set and type.
package main

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/mmcloughlin/avo/operand"

	"github.com/hpcbench/hpcbench/tools/gen/internal/amd64"
)

// The file that is being generated.
var (
	asm       *amd64.File
	constants map[string]operand.Mem // by content
	entries   []string               // statements that fill the tables
)

func main() {
	err := errors.Join(write("sort", sorters), write("scan", scanners), write("vector", vectorLoops))
	if err != nil {
		log.Fatal(err)
	}
}

// write makes NAME_amd64.s and NAME_amd64.go from what emit does for each instruction set.
func write(name string, emit func(target)) error {
	asm = amd64.NewFile("tools/gen/algos")
	constants = map[string]operand.Mem{}
	entries = nil
	emit(avx2)
	emit(avx512)
	functions, err := asm.Write(name + "_amd64.s")
	if err != nil {
		return err
	}
	statements := strings.Join(entries, "\n")
	imports := `"github.com/hpcbench/hpcbench/internal/cpu/isa"`
	if strings.Contains(statements, "reflect.") {
		imports = "\"reflect\"\n\n" + imports
	}
	var source strings.Builder
	fmt.Fprintf(&source, "package kernel\n\nimport (\n%s\n)\n\n", imports)
	fmt.Fprintf(&source, "func init() {\n%s\n}\n\n", statements)
	for _, f := range functions {
		fmt.Fprintln(&source, strings.ReplaceAll(f.Stub(), "struct{Lo uint64; Hi uint64}", "Element"))
	}
	return asm.WriteGo(name+"_amd64.go", source.String())
}

// enter adds a statement to the file's init function.
func enter(layout string, args ...any) { entries = append(entries, fmt.Sprintf(layout, args...)) }
