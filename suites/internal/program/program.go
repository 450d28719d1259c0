// Package program writes the stand-alone programs that show a failure without hpcbench.
//
// A suite has a template of C or C++, and fills it from its parsed case. The template holds
// only what is the suite's own. It calls the parts of frame.tmpl for the start and the end,
// and may use any function of helpers.tmpl. [Template.Program] then adds those helpers and the
// standard headers that the text uses, and lays it out. So the white space of a template is
// free, but it has one statement on a line.
package program

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/hpcbench/hpcbench/bench"
)

//go:embed frame.tmpl helpers.tmpl
var shared embed.FS

// A Template is the text of a suite's programs.
type Template struct {
	parsed func() (*template.Template, error)
}

// New returns the template of some texts, which are parsed when it is first used.
func New(texts ...string) Template {
	return Template{sync.OnceValues(func() (*template.Template, error) {
		t, err := template.New("program").Funcs(template.FuncMap{"plus": Plus, "times": Times}).ParseFS(shared, "*.tmpl")
		if err != nil {
			return nil, err
		}
		return t.Parse(strings.Join(texts, "\n"))
	})}
}

// Values fill a template. They are a struct that embeds a [Frame].
type Values interface{ frame() *Frame }

// mostBytes is the size of the longest program. A list of a million blocks cannot be spelt.
const mostBytes = 1 << 20

// emptyMemset matches a statement that does nothing, and that compilers warn of.
var emptyMemset = regexp.MustCompile(`(?m)^\s*memset\(.*, 0\);$`)

// Program returns the program of some values, which is built as the toolchain says.
func (t Template) Program(values Values, toolchain bench.Toolchain) (bench.Program, error) {
	source, err := t.source("program", values)
	if err != nil {
		return bench.Program{}, err
	}
	control, err := t.source("control", values)
	return bench.Program{Source: source, Control: control, Toolchain: toolchain}, err
}

func (t Template) source(name string, values Values) (string, error) {
	text, err := t.execute(name, values)
	if err != nil {
		return "", err
	}
	if len(text) > mostBytes {
		return "", fmt.Errorf("its program would have over %d bytes", mostBytes)
	}
	f := values.frame()
	text = f.checkRefusal(text)
	text = emptyMemset.ReplaceAllString(text, "")
	if !strings.Contains(text, "freeze(") { // The call has no input of its own.
		text = strings.ReplaceAll(text, "check_inputs();", "")
	}
	// A helper may call those before it, which are therefore looked for after it.
	for _, helper := range slices.Backward(helpers) {
		if !helper.isUsedBy(text) {
			continue
		}
		definition, err := t.execute(helper.name, f)
		if err != nil {
			return "", err
		}
		text = definition + "\n" + text
	}
	globals, err := t.execute("globals", f)
	return layOut(withHeaders(globals + "\n" + text)), err
}

func (t Template) execute(name string, values Values) (string, error) {
	parsed, err := t.parsed()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = parsed.ExecuteTemplate(&text, name, values)
	return text.String(), err
}

// A need is a helper or a header, with what a program may use of it.
type need struct {
	name string
	uses string // a regular expression, which is not compiled at the start of every worker
}

func (n need) isUsedBy(text string) bool { return regexp.MustCompile(n.uses).MatchString(text) }

// helpers are the definitions of helpers.tmpl, in the order that they have in a program.
var helpers = []need{
	{"EXPECT", `\bEXPECT\(`},
	{"check", `\bcheck\(`},
	{"give_up", `\bgive_up\(`},
	{"agree", `\bagree\(`},
	{"compare", `\bcompare\(`},
	{"allocate", `\ballocate\(`},
	{"check_guards", `\bcheck_guards\(`},
	{"freeze", `\bfreeze\(`},
}

var standardHeaders = []need{
	{"assert.h", `\bassert\(`},
	{"complex.h", `(float|double) complex\b`},
	{"fenv.h", `\bfegetround\(`},
	{"math.h", `\b(NAN|INFINITY|(fabs|fmin|sqrt|rint|acos)l?\()`},
	{"mpi.h", `\bMPI_Init\(`},
	{"pthread.h", `\bpthread_`},
	{"signal.h", `\bsignal\(`},
	{"stdint.h", `\bu?int\d+_t\b`},
	{"stdio.h", `\bprintf\(`},
	{"stdlib.h", `\b(malloc|realloc|aligned_alloc|exit|setenv|[dlm]rand48)\(`},
	{"string.h", `\bmem(cpy|set)\(`},
	{"sys/mman.h", `\bmmap\(`},
	{"unistd.h", `\b(alarm|usleep|sysconf)\(`},
}

var (
	// ownHeader matches a header that a template names itself.
	ownHeader = regexp.MustCompile(`(?m)^\s*#include .*$`)
	// beyondISO matches what a C library declares only on request, under -std=c11.
	beyondISO = regexp.MustCompile(`\b(setenv|usleep|mmap|[dlm]rand48|pthread_barrier_wait)\(`)
)

// withHeaders puts all of a text's headers at its start, the standard ones first.
func withHeaders(text string) string {
	var lines []string
	if beyondISO.MatchString(text) {
		lines = append(lines, "#define _DEFAULT_SOURCE 1")
	}
	for _, header := range standardHeaders {
		if header.isUsedBy(text) {
			lines = append(lines, "#include <"+header.name+">")
		}
	}
	lines = append(lines, ownHeader.FindAllString(text, -1)...)
	return strings.Join(lines, "\n") + "\n" + ownHeader.ReplaceAllString(text, "")
}
