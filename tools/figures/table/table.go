// Package table keeps the tables of measurements in the pages of results/.
//
// The package tools/figures/PAGE has one BenchmarkFigures, which calls [Run] for
// each table of results/PAGE.md. In the page, a table stands between two comments:
//
//	<!-- table sort -->
//	<!-- end -->
//
// scripts/figures runs the benchmark with the flag -page, and Run then replaces all
// that stands between them. Without the flag, Run only prints the table.
package table

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/renameio/v2"

	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
)

var page = flag.String("page", "", "the Markdown file whose tables are rewritten")

// A Table is a Markdown table, and the benchmark that is filling it.
type Table struct {
	*testing.B
	libraries []string
	lines     []string
	notes     []string
	model     string // empty if the figures are measured
}

// Run makes a table the sub-benchmark of its name. Use -benchtime 1x.
func Run(b *testing.B, name string, measure func(*Table)) {
	b.Run(name, func(b *testing.B) {
		t := &Table{B: b}
		measure(t)
		if b.Failed() {
			return
		}
		text := t.markdown(hardware())
		fmt.Print("\n", text)
		if *page != "" {
			t.Check(rewrite(*page, name, text))
		}
	})
}

// Check ends the benchmark if there is an error.
func (t *Table) Check(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Hold keeps the Go kernels to one instruction set until the table is done.
func (t *Table) Hold(level isa.Level) {
	if level != isa.Portable && isa.Best() != level && isa.Best() != isa.AVX512 {
		t.Fatalf("this table needs a CPU with %s", level)
	}
	before := isa.Active
	t.Cleanup(func() { isa.Active = before })
	isa.Active = level
}

// Uses names libraries that are measured, each with its version.
func (t *Table) Uses(libraries ...string) {
	for _, library := range libraries {
		if !slices.Contains(t.libraries, library) {
			t.libraries = append(t.libraries, library)
		}
	}
}

// ModelledBy says that the figures come from a model, and from no run on this machine.
func (t *Table) ModelledBy(model string) { t.model = model }

// Header gives the titles of the columns.
func (t *Table) Header(titles ...string) {
	t.Row(titles...)
	t.lines = append(t.lines, strings.Repeat("|---", len(titles))+"|")
}

// Row adds a row.
func (t *Table) Row(cells ...string) {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	t.lines = append(t.lines, "| "+strings.Join(escaped, " | ")+" |")
}

// Note adds a sentence below the table.
func (t *Table) Note(format string, args ...any) {
	t.notes = append(t.notes, fmt.Sprintf(format, args...))
}

func hardware() string {
	traits := []string{isa.Active.String() + " kernels", runtime.Version()}
	if family := machine.Family(); family != "" {
		traits = slices.Insert(traits, 0, "family "+family)
	}
	return fmt.Sprintf("%d CPUs of an %s (%s)", machine.CPUs(), machine.CPU(), strings.Join(traits, ", "))
}

func (t *Table) markdown(hardware string) string {
	caption := "Measured on " + hardware
	if t.model != "" {
		caption = "Modelled by " + t.model + " for code from " + runtime.Version() + ", not measured"
	}
	if len(t.libraries) > 0 {
		caption += ", with " + strings.Join(t.libraries, "; ")
	}
	paragraphs := []string{caption + ".", strings.Join(t.lines, "\n")}
	if len(t.notes) > 0 {
		paragraphs = append(paragraphs, strings.Join(t.notes, " "))
	}
	return strings.Join(paragraphs, "\n\n") + "\n"
}

// rewrite replaces the named table of a page by a text.
func rewrite(path, name, text string) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	const end = "<!-- end -->"
	start := "<!-- table " + name + " -->"
	before, rest, started := strings.Cut(string(old), start)
	inside, after, ended := strings.Cut(rest, end)
	if !started || !ended || strings.Contains(inside, "<!-- table ") {
		return fmt.Errorf("%s needs the lines %s and %s round the table", path, start, end)
	}
	return renameio.WriteFile(path, []byte(before+start+"\n"+text+"\n"+end+after), 0o666)
}
