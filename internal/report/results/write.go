package results

import (
	"bytes"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// A Writer builds the text of a results file.
type Writer struct{ bytes.Buffer }

// NewWriter starts a file. Only these three keys are configuration, because
// benchstat splits its tables on any that differs.
func NewWriter(cpu string) *Writer {
	w := &Writer{}
	fmt.Fprintf(w, "goos: %s\ngoarch: %s\ncpu: %s\n", runtime.GOOS, runtime.GOARCH, oneLine(cpu))
	w.Fact("format", strconv.Itoa(newestFormat))
	return w
}

// Fact adds a line of provenance, unless the value is empty.
func (w *Writer) Fact(key, value string) {
	value = oneLine(value)
	if value != "" {
		fmt.Fprintf(w, "# %s = %s\n", key, value)
	}
}

// Comment adds a line that readers ignore.
func (w *Writer) Comment(text string) { fmt.Fprintf(w, "# %s\n", oneLine(text)) }

// A Sample is one benchmark line.
type Sample struct {
	Name        string
	Iterations  int
	Nanoseconds float64
	Rate        float64
	Unit        string  // of the rate; empty for none
	BusRate     float64 // the bus bandwidth of a collective, in bytes a second; 0 for none
	Plan        time.Duration
}

// Sample adds a measurement.
func (w *Writer) Sample(s Sample) {
	fmt.Fprintf(w, "Benchmark%s\t%d\t%s ns/op", s.Name, s.Iterations, number(s.Nanoseconds))
	if s.Unit != "" && s.Rate > 0 {
		fmt.Fprintf(w, "\t%s %s", number(s.Rate), s.Unit)
	}
	if s.BusRate > 0 {
		fmt.Fprintf(w, "\t%s bus-B/s", number(s.BusRate))
	}
	if s.Plan > 0 {
		fmt.Fprintf(w, "\t%d plan-ns", s.Plan.Nanoseconds())
	}
	w.WriteByte('\n')
}

// Fail marks a case that has no timing because it failed.
func (w *Writer) Fail(name, reason string) { w.mark("FAIL", name, reason) }

// Skip marks a case that was not run.
func (w *Writer) Skip(name, reason string) { w.mark("SKIP", name, reason) }

func (w *Writer) mark(word, name, reason string) {
	fmt.Fprintf(w, "--- %s: Benchmark%s\n    (%s)\n", word, name, oneLine(reason))
}

// Finish adds the last line, which a run that was cut short leaves out.
func (w *Writer) Finish(failed bool) {
	if failed {
		w.WriteString("FAIL\n")
	} else {
		w.WriteString("PASS\n")
	}
}

// oneLine keeps a text from starting a line of its own.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// number spells a positive value with at least five digits and no exponent.
func number(x float64) string {
	return strconv.FormatFloat(x, 'f', max(0, 4-int(math.Floor(math.Log10(x)))), 64)
}
