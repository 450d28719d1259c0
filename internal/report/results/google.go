package results

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	googleStart = regexp.MustCompile(`(?:^|\{)\s*"(?:context"\s*:\s*\{|benchmarks"\s*:\s*\[)`)
	// googlePart is the start of the context or of an object that may be a record.
	googlePart = regexp.MustCompile(`(?:\{\s*)?"(context|benchmarks)"\s*:\s*|\{\s*"([^"\n]*)"`)
	googleEnd  = regexp.MustCompile(`\]\s*(?:\}|,\s*"context")`)
	// Google Benchmark writes these bare, which JSON forbids.
	notFinite = regexp.MustCompile(`(":\s*)(?:-?(NaN)|(-?Infinity))(\s*[,}])`)
)

// googleOutput collects Google Benchmark's JSON. That is not decoded as one
// document, because whatever a benchmark prints lands between its records.
type googleOutput struct {
	text      []byte
	firstLine int
	lastLine  int
}

// collect keeps the lines from the first that looks like Google Benchmark's.
func (g *googleOutput) collect(number int, line string) {
	if g.firstLine == 0 {
		if !strings.Contains(line, `"`) || !googleStart.MatchString(line) {
			return
		}
		g.firstLine = number
	} else if number != g.lastLine {
		g.text = append(g.text, '\n')
	}
	g.lastLine = number
	g.text = append(g.text, line...)
}

// translate gives the records to a parser, as lines of the Go benchmark format.
// It returns the number of the line that it has reached, for an error's message.
func (g *googleOutput) translate(p *parser) (int, error) {
	t := &googleTranslator{parser: p, text: notFinite.ReplaceAll(g.text, []byte(`$1"$2$3"$4`)), sampled: map[string]bool{}}
	err := t.run()
	return g.firstLine + bytes.Count(t.text[:t.offset], []byte("\n")), err
}

type googleTranslator struct {
	parser *parser
	text   []byte
	offset int
	// context waits for a record, which shows that it is Google Benchmark's.
	context *googleContext
	// recordsEnd is the offset after the last record, or 0 before the first.
	recordsEnd int
	sampled    map[string]bool
	failed     bool
}

func (t *googleTranslator) run() error {
	for {
		part := googlePart.FindSubmatchIndex(t.text[t.offset:])
		if part == nil {
			return t.finish()
		}
		if err := t.readPart(part); err != nil {
			return err
		}
	}
}

// readPart reads what a match of googlePart starts.
func (t *googleTranslator) readPart(match []int) error {
	rest := t.text[t.offset:]
	isSection := match[2] >= 0
	if !isSection {
		firstKey := string(rest[match[4]:match[5]])
		t.offset += match[0]
		return t.object(firstKey)
	}
	section := string(rest[match[2]:match[3]])
	t.offset += match[1]
	if section == "context" {
		t.readContext()
	}
	return nil
}

// finish gives the parser the end of the run, if the JSON has its end.
func (t *googleTranslator) finish() error {
	if t.recordsEnd == 0 || !googleEnd.Match(t.text[t.recordsEnd:]) {
		if len(t.sampled) > 0 {
			t.parser.file.CutShort = true
		}
		return nil
	}
	if err := t.describeMachine(); err != nil {
		return err
	}
	if t.failed {
		return t.parser.line("FAIL")
	}
	return t.parser.line("PASS")
}

type googleContext struct {
	Date      string `json:"date"`
	CPUs      int    `json:"num_cpus"`
	BuildType string `json:"library_build_type"`
	Caches    []struct {
		Size int `json:"size"`
	} `json:"caches"`
}

func (t *googleTranslator) readContext() {
	var context googleContext
	decoder := json.NewDecoder(bytes.NewReader(t.text[t.offset:]))
	if decoder.Decode(&context) == nil && context.CPUs > 0 {
		t.context = &context
		t.offset += int(decoder.InputOffset())
	}
}

// describeMachine passes the context on. It lacks the CPU's name, so the sizes
// of the caches tell one kind of machine from another.
func (t *googleTranslator) describeMachine() error {
	c := t.context
	if c == nil {
		return nil
	}
	t.context = nil
	lines := []string{"# date = " + oneLine(c.Date), "# cores = " + strconv.Itoa(c.CPUs), "# library_build_type = " + oneLine(c.BuildType)}
	var sizes []string
	for _, cache := range c.Caches {
		sizes = append(sizes, strconv.Itoa(cache.Size>>10))
	}
	if sizes != nil {
		lines = append(lines, "cpu: caches of "+strings.Join(sizes, ", ")+" KiB")
	}
	return t.emit(lines...)
}

func (t *googleTranslator) emit(lines ...string) error {
	for _, line := range lines {
		if err := t.parser.line(line); err != nil {
			return err
		}
	}
	return nil
}

// object reads the object at the offset. An object that is no record is printed text.
func (t *googleTranslator) object(firstKey string) error {
	var r googleRecord
	decoder := json.NewDecoder(bytes.NewReader(t.text[t.offset:]))
	if err := decoder.Decode(&r.fields); err != nil {
		if errors.Is(err, io.ErrUnexpectedEOF) {
			// The output was cut short, and the parser never gets its end.
			t.offset = len(t.text)
			t.recordsEnd = 0
			return nil
		}
		if firstKey == "name" || firstKey == "cpu_time" {
			return fmt.Errorf("damaged record of Google Benchmark (%w); mend or delete it, or write the file with --benchmark_out", err)
		}
		t.offset++
		return nil
	}
	end := t.offset + int(decoder.InputOffset())
	isRecord := slices.ContainsFunc([]string{"run_name", "real_time", "cpu_time", "error_occurred"}, func(key string) bool { return r.fields[key] != nil })
	if isRecord {
		if err := json.Unmarshal(t.text[t.offset:end], &r); err != nil {
			return fmt.Errorf("damaged record of Google Benchmark (%w); mend or delete it", err)
		}
		if err := t.record(&r); err != nil {
			return err
		}
		t.recordsEnd = end
	}
	t.offset = end
	return nil
}

func (t *googleTranslator) record(r *googleRecord) error {
	if err := t.describeMachine(); err != nil {
		return err
	}
	name := underscored(cmp.Or(r.RunName, r.Name))
	switch {
	case name == "":
		return errors.New("this result has no name; put the name back, or delete the record")
	case r.RunType == "aggregate":
		if r.Aggregate == "mean" && !t.sampled[name] {
			return fmt.Errorf("%s has aggregates, and no repetitions; run it without the options for aggregates only", name)
		}
		return nil
	}
	if len(t.sampled) == 0 {
		if err := t.emit("Unit cpu-ns/op better=lower"); err != nil {
			return err
		}
	}
	t.sampled[name] = true
	if r.Failed || r.Skipped {
		t.failed = t.failed || r.Failed
		t.parser.mark(name, r.Failed)
		reason := oneLine(cmp.Or(r.ErrorMessage, r.SkipMessage))
		if reason != "" && t.parser.marked != nil {
			t.parser.explain(t.parser.marked, reason)
		}
		return nil
	}
	values, err := r.values()
	if err != nil {
		return err
	}
	return t.parser.sample(namePrefix+name, &resultLine{iterations: cmp.Or(string(r.Iterations), "1"), values: values})
}
