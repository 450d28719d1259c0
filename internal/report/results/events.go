package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// An event is a line of go test -json.
type event struct {
	Action, Package, Output string
}

var actions = []string{"start", "run", "pause", "cont", "pass", "bench", "fail", "output", "skip", "attr", "artifacts", "build-output", "build-fail"}

// parseEvent tells an event from other text, such as a benchmark's own log in JSON.
func parseEvent(line string) (event, bool) {
	var e event
	if !strings.HasPrefix(strings.TrimSpace(line), "{") || !strings.Contains(line, `"Action"`) {
		return e, false
	}
	err := json.Unmarshal([]byte(line), &e)
	if err != nil && strings.Contains(line, `"Output"`) {
		return event{Action: damagedAction}, true
	}
	return e, err == nil && slices.Contains(actions, e.Action)
}

// damagedAction stands for an event with output that is not valid JSON.
const damagedAction = "damaged"

// An eventStream puts the output of each package together again. The events of
// packages may alternate, and one line may be spread over several events.
type eventStream struct {
	file     *File
	tidy     io.Writer
	packages map[string]*packageOutput
	last     *packageOutput
}

type packageOutput struct {
	parser
	partial strings.Builder
}

func (s *eventStream) add(e event) error {
	if e.Action == damagedAction {
		return errors.New("damaged event of go test -json; mend or delete it")
	}
	if e.Action != "output" {
		return nil
	}
	out := s.output(e.Package)
	for piece := range strings.Lines(e.Output) {
		out.partial.WriteString(piece)
		if out.partial.Len() > maxLine {
			return errLongLine
		}
		if !strings.HasSuffix(piece, "\n") {
			continue
		}
		for line := range strings.SplitSeq(strings.TrimSuffix(out.partial.String(), "\n"), "\r") {
			if err := out.line(undecorate(line)); err != nil {
				return err
			}
		}
		out.partial.Reset()
	}
	return nil
}

func (s *eventStream) output(pkg string) *packageOutput {
	if s.packages == nil {
		s.packages = map[string]*packageOutput{}
	}
	out := s.packages[pkg]
	if out == nil {
		out = &packageOutput{parser: parser{file: s.file, tidy: s.tidy, closed: true}}
		s.packages[pkg] = out
	}
	if out != s.last && out.pkg != "" {
		fmt.Fprintf(s.tidy, "pkg: %s\n", out.pkg)
	}
	s.last = out
	return out
}

// unfinished reports whether the events end in the middle of some package.
func (s *eventStream) unfinished() bool {
	for _, out := range s.packages {
		if !out.closed || out.partial.Len() > 0 {
			return true
		}
	}
	return false
}
