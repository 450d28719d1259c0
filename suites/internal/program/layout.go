package program

import (
	"regexp"
	"strings"
)

const (
	width       = 120
	indentation = "    "
)

// control matches the head of a statement that governs the next one.
var control = regexp.MustCompile(`^(for|if|else|while)\b.*[^;{}]$|^else$`)

// layOut indents a text by its braces, breaks its long lines, and puts a blank line after
// the headers and around each function.
func layOut(text string) string {
	var out strings.Builder
	var blocks []int // the depth of the line that opened each block
	governed := 0    // the heads without braces that wait for their statement
	previous := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		code, _, _ := strings.Cut(line, " // ")
		depth := governed
		if len(blocks) > 0 {
			depth += blocks[len(blocks)-1] + 1
		}
		if strings.HasPrefix(code, "}") && len(blocks) > 0 {
			depth = blocks[len(blocks)-1]
			blocks = blocks[:len(blocks)-1]
		} else if depth == 0 && startsParagraph(previous, code) {
			out.WriteString("\n")
		}
		writeBroken(&out, strings.Repeat(indentation, depth), line)
		switch {
		case strings.HasPrefix(code, "//"):
		case control.MatchString(code):
			governed++
		default:
			governed = 0
		}
		if strings.HasSuffix(code, "{") {
			blocks = append(blocks, depth)
		}
		previous = code
	}
	return out.String()
}

// startsParagraph reports whether a line outside any function is set apart from the one before.
func startsParagraph(previous, line string) bool {
	switch {
	case previous == "" || strings.HasPrefix(previous, "//") || strings.HasPrefix(line, "#include"):
		return false
	case strings.HasPrefix(previous, "#include") || previous == "}":
		return true
	}
	return strings.HasPrefix(line, "//") || strings.HasSuffix(line, ") {")
}

// writeBroken writes a line, in as many parts as it takes to fit the width.
func writeBroken(out *strings.Builder, margin, line string) {
	continued := margin + indentation + indentation
	for len(margin)+len(line) > width && !strings.HasPrefix(line, "#") {
		at := lastBreak(line, width-len(margin))
		if at < 0 {
			break
		}
		out.WriteString(margin + line[:at] + "\n")
		line = line[at+1:]
		margin = continued
	}
	out.WriteString(margin + line + "\n")
}

// lastBreak returns the index of the last space within a limit that follows a comma or
// a logical operator, or -1. It looks neither into strings nor into comments.
func lastBreak(line string, limit int) int {
	last := -1
	inString := false
	for i := 0; i <= limit && i < len(line); i++ {
		before := line[:i]
		switch {
		case line[i] == '"':
			inString = !inString
		case inString:
		case strings.HasPrefix(line[i:], "//"):
			return last
		case line[i] == ' ' && (strings.HasSuffix(before, ",") || strings.HasSuffix(before, "||") || strings.HasSuffix(before, "&&")):
			last = i
		}
	}
	return last
}
