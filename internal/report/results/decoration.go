package results

import (
	"regexp"
	"strings"
)

var (
	// escape is a terminal's sequence for a colour or for the cursor.
	escape = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]`)
	// timestamp is what a CI system puts before each line of its log.
	timestamp = regexp.MustCompile(`^(?:` +
		// GitHub's command-line client names the job and the step first, and GitLab adds the stream.
		`(?:[^\t]*[^\t ]\t[^\t]*\t\x{FEFF}?)?\d{4}-\d\d-\d\dT` + clock + `(?: [0-9a-f]{2}[OE]\+?)?` +
		`|` + date + clock +
		`|\[` + date + clock + `\]:?` +
		`)(?:[ \t]|$)`)
)

const (
	date  = `(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?`
	clock = `\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d)?`
)

// undecorate removes what a log has added to a line: colours, a timestamp, and
// the byte-order mark that each of several appended files may bring.
func undecorate(line string) string {
	line = strings.TrimPrefix(line, "\uFEFF")
	if strings.Contains(line, "\x1b") {
		line = escape.ReplaceAllString(line, "")
	}
	if strings.Contains(line, ":") {
		line = line[len(timestamp.FindString(line)):]
	}
	return line
}
