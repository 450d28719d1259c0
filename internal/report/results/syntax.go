package results

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const namePrefix = "Benchmark"

// A resultLine is a line of text, split into the parts of a result. Any part
// may be absent: go test prints a name, then runs the benchmark, which may
// print too, and only then prints the numbers.
type resultLine struct {
	// name has its prefix.
	name string
	// padded reports whether spaces and a tab follow the name, as only go test prints it.
	padded bool
	// leading reports whether the name starts the line.
	leading bool
	// between is the words after the name, or else from the start, up to the numbers.
	between []string

	iterations string
	// tabbed reports whether a tab follows the iterations, as go test prints them.
	tabbed bool
	values []value
}

// A value is one measurement of a result.
type value struct {
	number     float64
	text, unit string
}

func newValue(number float64, unit string) value {
	return value{number: number, text: strconv.FormatFloat(number, 'g', -1, 64), unit: unit}
}

var (
	// paddedName finds a name behind printed text that did not end its line.
	paddedName = regexp.MustCompile(`(Benchmark\S*)(?: +\t|\t *\d+\t| {2,}\.*\s*\d+\s)`)
	// goName is the start of a name that go test accepts.
	goName = regexp.MustCompile(`^Benchmark(?:[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{Nd}_][\pL\p{Nd}_]*)?(?:-\d+)?(?:/|$)`)
)

func parseResultLine(line string) resultLine {
	var l resultLine
	rest := l.cutName(line)
	l.between = strings.Fields(rest)
	l.cutNumbers(rest)
	return l
}

// cutName finds the name, and returns the text after it.
func (l *resultLine) cutName(line string) string {
	line = strings.TrimLeftFunc(line, unicode.IsSpace)
	if !strings.Contains(line, namePrefix) {
		return line
	}
	var start, end int
	if strings.HasPrefix(line, namePrefix) {
		end = strings.IndexFunc(line, unicode.IsSpace)
		if end < 0 {
			end = len(line)
		}
	}
	// The first word may be printed text, with the true name further on.
	mayFollow := !isPadding(line[end:]) && strings.Contains(line[end:], namePrefix)
	if end == 0 || mayFollow {
		if m := paddedName.FindStringSubmatchIndex(line); m != nil {
			start, end = m[2], m[3]
		}
	}
	if end == 0 {
		return line
	}
	start += printedBefore(line[start:end])
	l.name = line[start:end]
	l.leading = start == 0
	l.padded = isPadding(line[end:])
	return line[end:]
}

// isPadding reports whether a text starts with spaces and then a tab.
func isPadding(text string) bool {
	return strings.HasPrefix(text, " ") && strings.HasPrefix(strings.TrimLeft(text, " "), "\t")
}

// printedBefore returns where the name starts in a word such as
// BenchmarkSort...BenchmarkSort-8, whose first part the benchmark printed.
func printedBefore(word string) int {
	last := strings.LastIndex(word, namePrefix)
	if last == 0 {
		return 0
	}
	printed := word[:last]
	name := word[last:]
	besideName := strings.ReplaceAll(printed, TrimProcs(name), "")
	printedOwnName := !strings.ContainsFunc(besideName, func(r rune) bool { return r == '/' || r == '_' || unicode.IsLetter(r) })
	wordIsNoName := !goName.MatchString(word) && !strings.Contains(printed, "/")
	if goName.MatchString(name) && (printedOwnName || wordIsNoName) {
		return last
	}
	return 0
}

// cutNumbers takes the iterations and the values from the end of the words.
func (l *resultLine) cutNumbers(text string) {
	words := l.between
	values := make([]value, 0, len(words)/2)
	for len(words) >= 3 && isUnit(words[len(words)-1]) {
		digits := words[len(words)-2]
		unit := words[len(words)-1]
		number, err := strconv.ParseFloat(digits, 64)
		if err != nil {
			break
		}
		values = append(values, value{number, digits, unit})
		words = words[:len(words)-2]
	}
	if len(values) == 0 {
		return
	}
	// The iterations may touch text that the benchmark printed.
	last := words[len(words)-1]
	printed := strings.TrimRight(last, "0123456789")
	if printed == last {
		return
	}
	slices.Reverse(values)
	l.values = values
	l.iterations = last[len(printed):]
	l.tabbed = strings.Contains(text, last+"\t")
	l.between = words[:len(words)-1]
	if printed != "" {
		l.between = append(l.between, printed)
	}
}

// isUnit reports whether a word may be a unit. go test pads the iterations to
// eight columns, so a word that ends in eight digits is printed text that touches them.
func isUnit(word string) bool {
	const countWidth = 8
	digits := len(word) - len(strings.TrimRight(word, "0123456789"))
	return digits < countWidth && !isNumber(word)
}

func isNumber(word string) bool {
	if !strings.ContainsAny(word[:1], "+-.0123456789") {
		return false
	}
	_, err := strconv.ParseFloat(word, 64)
	return err == nil
}

// hasGoUnit reports whether a value is in one of go test's own units.
func (l *resultLine) hasGoUnit() bool {
	return slices.ContainsFunc(l.values, func(v value) bool {
		return v.unit == "ns/op" || v.unit == "sec/op" || v.unit == "MB/s" || v.unit == "B/op" || v.unit == "allocs/op"
	})
}

// whole reports whether the line is a result and nothing else.
func (l *resultLine) whole() bool { return l.leading && len(l.between) == 0 && len(l.values) > 0 }

// plausibleName tells a name from prose such as "Benchmarking" and "Benchmark 1: sleep".
func (l *resultLine) plausibleName() bool {
	first, size := utf8.DecodeRuneInString(strings.TrimPrefix(l.name, namePrefix))
	return size > 0 && !unicode.IsLower(first) && first != ':'
}

// goTestNumbers finds go test's iterations and time anywhere in a line.
var goTestNumbers = regexp.MustCompile(`\d\t *\S+ ns/op`)

// isMalformedResult reports whether a line without values was meant to be a result.
func (l *resultLine) isMalformedResult(line string) bool {
	if !strings.Contains(line, "ns/op") {
		return false
	}
	counted := l.name != "" && len(l.between) > 0 && isNumber(l.between[0])
	return counted || goTestNumbers.MatchString(line)
}
