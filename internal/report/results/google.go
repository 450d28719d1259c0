package results

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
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
// With an error comes the number of its line.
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
		m := googlePart.FindSubmatchIndex(t.text[t.offset:])
		if m == nil {
			break
		}
		var err error
		if m[2] < 0 {
			firstKey := string(t.text[t.offset+m[4] : t.offset+m[5]])
			t.offset += m[0]
			err = t.object(firstKey)
		} else {
			key := string(t.text[t.offset+m[2] : t.offset+m[3]])
			t.offset += m[1]
			if key == "context" {
				t.readContext()
			}
		}
		if err != nil {
			return err
		}
	}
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

// A googleRecord is one repetition of a benchmark, or an aggregate of them.
type googleRecord struct {
	Name         string      `json:"name"`
	RunName      string      `json:"run_name"`
	RunType      string      `json:"run_type"`
	Aggregate    string      `json:"aggregate_name"`
	Iterations   json.Number `json:"iterations"`
	TimeUnit     string      `json:"time_unit"`
	Failed       bool        `json:"error_occurred"`
	ErrorMessage string      `json:"error_message"`
	Skipped      bool        `json:"skipped"`
	SkipMessage  string      `json:"skip_message"`

	// fields has the counters too, whose names are the benchmark's own.
	fields map[string]json.RawMessage
}

// object reads the object at the offset. One that is no record is printed text.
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
		if reason := oneLine(cmp.Or(r.ErrorMessage, r.SkipMessage)); reason != "" && t.parser.marked != nil {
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

var (
	nanosecondsIn = map[string]float64{"": 1, "ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}
	googleUnits   = map[string]string{"bytes_per_second": "B/s", "items_per_second": "items/s", "allocs_per_iter": "allocs/op"}
	// googleLabels are the fields of a record that may hold a number, and are no measurements.
	googleLabels = []string{"name", "run_name", "label", "error_message", "skip_message",
		"family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads", "iterations"}
)

// values returns the real time, the CPU time and the counters.
func (r *googleRecord) values() ([]value, error) {
	scale, known := nanosecondsIn[r.TimeUnit]
	if !known {
		return nil, fmt.Errorf("%s has the time unit %q; want ns, us, ms or s", r.Name, r.TimeUnit)
	}
	var values []value
	add := func(number float64, unit string) {
		values = append(values, value{number, strconv.FormatFloat(number, 'g', -1, 64), unit})
	}
	realTime, ok := r.number("real_time")
	if !ok {
		return nil, fmt.Errorf("damaged record of Google Benchmark (%s has no real_time); mend or delete it", r.Name)
	}
	add(realTime*scale, "ns/op")
	for _, key := range slices.Sorted(maps.Keys(r.fields)) {
		number, ok := r.number(key)
		switch {
		case !ok && (key == "cpu_time" || googleUnits[key] != ""):
			return nil, fmt.Errorf("damaged record of Google Benchmark (%s of %s is %s, which is no number); mend or delete it", key, r.Name, r.fields[key])
		case !ok || key == "real_time" || slices.Contains(googleLabels, key):
		case key == "cpu_time":
			add(number*scale, "cpu-ns/op")
		default:
			add(number, cmp.Or(googleUnits[key], underscored(key), "_"))
		}
	}
	return values, nil
}

// number returns a field that is a number, with or without quotes.
func (r *googleRecord) number(key string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.Trim(string(r.fields[key]), `"`), 64)
	return number, err == nil
}

// underscored makes one word of a name, as go test does.
func underscored(name string) string { return strings.Join(strings.Fields(name), "_") }
