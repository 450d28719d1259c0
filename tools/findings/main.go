// Command findings writes the page of the manual that lists the catalogue of faults.
//
//	go generate ./faults
package main

import (
	_ "embed"
	"log"
	"os"
	"strings"
	"text/template"

	"github.com/hpcbench/hpcbench/faults"
)

//go:embed page.tmpl
var pageTemplate string

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: findings FILE")
	}
	text, err := page()
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(os.Args[1], []byte(text), 0o666); err != nil {
		log.Fatal(err)
	}
}

func page() (string, error) {
	functions := template.FuncMap{
		"list":   func(names []string) string { return strings.Join(names, ", ") },
		"escape": strings.NewReplacer("_", `\_`, "*", `\*`, "|", `\|`, "<", `\<`).Replace,
	}
	t, err := template.New("page").Funcs(functions).Parse(pageTemplate)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = t.Execute(&text, faults.All())
	return text.String(), err
}
