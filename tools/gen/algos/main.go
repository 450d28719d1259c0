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

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"

	"github.com/hpcbench/hpcbench/tools/gen/internal/amd64"
	"github.com/hpcbench/hpcbench/tools/gen/internal/arm64"
)

// The file that is being generated.
var (
	asm       *amd64.File
	constants map[string]operand.Mem // by content
	entries   []string               // statements that fill the tables
)

// An architecture is the instruction sets that share a file, and the writer of that file.
type architecture struct {
	name    string
	targets []target
	writer  func(*amd64.File, string) ([]*ir.Function, error)
}

func main() {
	for _, a := range []architecture{
		{"amd64", []target{avx2, avx512}, (*amd64.File).Write},
		{"arm64", []target{neon}, arm64.Write},
	} {
		err := errors.Join(a.write("sort", sorters), a.write("scan", scanners), a.write("vector", vectorLoops))
		if err != nil {
			log.Fatal(err)
		}
	}
}

// write makes an assembly file and a Go file from what emit does for each instruction set.
func (a architecture) write(name string, emit func(target)) error {
	asm = amd64.NewFile("tools/gen/algos")
	constants = map[string]operand.Mem{}
	entries = nil
	for _, t := range a.targets {
		emit(t)
	}
	name += "_" + a.name
	functions, err := a.writer(asm, name+".s")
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
	return asm.WriteGo(name+".go", source.String())
}

// enter adds a statement to the file's init function.
func enter(layout string, args ...any) { entries = append(entries, fmt.Sprintf(layout, args...)) }
