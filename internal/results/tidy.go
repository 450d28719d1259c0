package results

import (
	"bytes"
	"fmt"
	"regexp"
)

// configLike is a line that benchstat takes for configuration.
var configLike = regexp.MustCompile(`^\p{Ll}[^\s\p{Lu}:]*:(\s|$)`)

// Tidy makes the whole output of a command, which read as f, fit to be appended
// to a results file. It drops lines such as "warning: …", on which benchstat
// would split its tables, and adds the last line if that is missing.
func Tidy(output []byte, f *File) []byte {
	var w Writer
	for line := range bytes.Lines(output) {
		if line = bytes.TrimRight(line, "\r\n"); !configLike.Match(line) || configLine.Match(line) {
			fmt.Fprintf(&w, "%s\n", line)
		}
	}
	if !f.Finished {
		w.Finish(f.HasFailure())
	}
	return w.Bytes()
}
