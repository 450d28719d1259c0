// Command loops writes the plain loops of package algos, once for each operator.
//
// Generic code would not do. The compiler calls a method of a type parameter through a
// dictionary, and inlines a function argument only into a loop that is too short to unroll.
package main

import (
	"bytes"
	_ "embed"
	"go/format"
	"log"
	"os"
	"text/template"
)

//go:embed loops.tmpl
var text string

// An operator is a type with a method Combine.
type operator struct{ Type, Element string }

var operators = []operator{
	{"Sum[T]", "T"},
	{"Min[T]", "T"},
	{"Max[T]", "T"},
	{"MinPositive[T]", "T"},
	{"ComplexProduct[T]", "T"},
	{"ArgMin[T]", "Indexed[T]"},
	{"Affine[T]", "AffineMap[T]"},
	{"*funcOperator[T]", "T"},
	{"foreign[T]", "T"},
}

func main() {
	if err := write("loops.go"); err != nil {
		log.Fatal(err)
	}
}

func write(name string) error {
	var source bytes.Buffer
	if err := template.Must(template.New(name).Parse(text)).Execute(&source, operators); err != nil {
		return err
	}
	formatted, err := format.Source(source.Bytes())
	if err != nil {
		return err
	}
	return os.WriteFile(name, formatted, 0o666)
}
