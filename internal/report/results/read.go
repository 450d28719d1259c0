package results

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxLine      = 16 << 20
	newestFormat = 1
)

var errLongLine = fmt.Errorf("the line is too long; the limit is %d MiB", maxLine>>20)

// ReadFile reads a results file, which must mention a case or a failure.
func ReadFile(path string) (*File, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w; hpcbench run -o FILE writes a results file", err)
	}
	defer in.Close() //nolint:errcheck // it was only read
	f, err := Read(in, path)
	if err != nil || len(f.Cases) > 0 || f.Failed {
		return f, err
	}
	if tests := f.Fact(UnmatchedKey); tests != "" {
		return nil, fmt.Errorf("%s holds only tests that match no case of hpcbench: %s", path, tests)
	}
	return nil, fmt.Errorf("%s is empty of benchmark results; write it with hpcbench run -o FILE, "+
		"go test -bench, or Google Benchmark's --benchmark_format=json", path)
}

// Read reads the Go benchmark format, the events of go test -json, Google Benchmark's
// JSON, and the logs of OSU's benchmarks and of nccl-tests. It passes over any other output among them. An error names
// the path and the line.
func Read(in io.Reader, path string) (*File, error) {
	return read(in, path, io.Discard)
}

// ReadTidy is [Read], and also returns what it found in the plain Go benchmark
// format, fit for benchstat and to be appended to a results file. That text has
// no log lines such as "warning: …", on which benchstat would split its tables,
// and it ends in PASS or FAIL.
func ReadTidy(in io.Reader, path string) (*File, []byte, error) {
	var tidy Writer
	f, err := read(in, path, &tidy)
	if err != nil {
		return nil, nil, err
	}
	if !f.Finished {
		tidy.Finish(f.HasFailure())
	}
	return f, tidy.Bytes(), nil
}

// A reader hands each line of an input to the parser of its format.
type reader struct {
	text   *parser
	events eventStream
	google googleOutput
	logs   logReader
}

func read(in io.Reader, path string, tidy io.Writer) (*File, error) {
	file := &File{Path: path}
	text := &parser{file: file, tidy: tidy}
	r := &reader{text: text, events: eventStream{file: file, tidy: tidy}, logs: logReader{parser: text}}
	lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	number := 1
	for ; lines.Scan(); number++ {
		// A progress bar ends in a carriage return alone.
		for line := range strings.SplitSeq(lines.Text(), "\r") {
			if err := r.line(number, undecorate(line)); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, number, err)
			}
		}
	}
	err := lines.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		err = errLongLine
	}
	if err == nil {
		err = r.logs.finish()
	}
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, number, err)
	}
	if number, err := r.google.translate(r.text); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, number, err)
	}
	file.CutShort = file.CutShort || r.text.running.padded || r.events.unfinished()
	if file.CutShort {
		file.Finished = false
	}
	return file, nil
}

func (r *reader) line(number int, line string) error {
	if e, ok := parseEvent(line); ok {
		return r.events.add(e)
	}
	taken, err := r.logs.line(line)
	if taken || err != nil {
		return err
	}
	r.google.collect(number, line)
	return r.text.line(line)
}
