package report

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// Width is the columns of output that goes to no terminal, and the most for a paragraph.
const Width = 100

// TerminalWidth returns the columns within which tables keep: those that the variable
// COLUMNS gives, or else those of the standard output's terminal, or else [Width].
func TerminalWidth() int {
	const narrowest = 40
	columns, _ := strconv.Atoi(os.Getenv("COLUMNS"))
	if columns <= 0 {
		columns, _, _ = term.GetSize(int(os.Stdout.Fd()))
	}
	if columns <= 0 {
		return Width
	}
	return max(columns, narrowest)
}

// ParagraphWidth returns the columns within which running text keeps.
func ParagraphWidth() int { return min(TerminalWidth(), Width) }

func longestLine(text string) int {
	longest := 0
	for line := range strings.SplitSeq(text, "\n") {
		longest = max(longest, utf8.RuneCountInString(line))
	}
	return longest
}

// Fold wraps the long lines of a text at their spaces. A word that is too long is
// broken, at a slash if it has one.
func Fold(text string, width int) string {
	if longestLine(text) <= width {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if longestLine(line) > width {
			lines[i] = wrap(shortWords(line, width), width)
		}
	}
	return strings.Join(lines, "\n")
}

// shortWords splits a line into words, and those into parts of at most width.
func shortWords(line string, width int) []string {
	var words []string
	for word := range strings.FieldsSeq(line) {
		letters := []rune(word)
		for len(letters) > width {
			head := string(letters[:width])
			if slash := strings.LastIndex(head, "/"); slash > 0 {
				head = head[:slash+1]
			}
			words = append(words, head)
			letters = letters[utf8.RuneCountInString(head):]
		}
		words = append(words, string(letters))
	}
	return words
}

// wrap joins words with spaces, in lines of at most width.
func wrap(words []string, width int) string {
	var text strings.Builder
	used := 0
	for i, word := range words {
		length := len([]rune(word))
		if i > 0 && used+1+length > width {
			text.WriteByte('\n')
			used = 0
		} else if i > 0 {
			text.WriteByte(' ')
			used++
		}
		text.WriteString(word)
		used += length
	}
	return text.String()
}

// Paragraph prints text after a lead, and wraps its long lines under its start.
func Paragraph(w io.Writer, lead, text string) {
	margin := strings.Repeat(" ", len([]rune(lead)))
	width := max(ParagraphWidth()-len(margin), narrowestText)
	for line := range strings.Lines(Printable(text)) {
		line = strings.TrimRight(line, " \n")
		if len([]rune(line)) > width {
			line = wrap(strings.Fields(line), width)
		}
		fmt.Fprintln(w, lead+strings.ReplaceAll(line, "\n", "\n"+margin))
		lead = margin
	}
}

// Printable keeps a library's or a user's text from commanding the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
