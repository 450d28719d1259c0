package results

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/perf/benchunit"
)

var (
	configLine = regexp.MustCompile(`^(goos|goarch|cpu|pkg):[ \t]+(.*)$`)
	// go test starts with goos, behind whatever the first benchmark printed.
	gluedStart     = regexp.MustCompile(`(goos): (\w+)$`)
	provenanceLine = regexp.MustCompile(`^# ([^\s=]+) = (.*)$`)
	unitLine       = regexp.MustCompile(`^Unit\s+(\S+)((?:\s+[^\s=]+=\S*)+)$`)
	// go test puts this behind the name of a benchmark that it has begun.
	outcomeMark = regexp.MustCompile(`--- (FAIL|SKIP): Benchmark(\S*)`)
	// go test follows PASS or FAIL with a line for the package, and prints only
	// that line after a panic or a failed build.
	closingLine = regexp.MustCompile(`^(?:\.*(PASS|FAIL)|(ok|FAIL)\s+(\S+)(?:\t.*|\s+(?:[\d.]+s\b|\[|\(cached\)).*))$`)
	// logLine is what b.Log prints.
	logLine = regexp.MustCompile(`^\s+\S+\.go:\d+: `)
	// crashLine is the first line with which Go's runtime ends a program.
	crashLine = regexp.MustCompile(`(?:panic: |fatal error: |\bSIG[A-Z]+: |^signal: |\tsignal: ).*`)
)

// cutShortComment starts the comment by which hpcbench run marks a partial file.
const cutShortComment = "# cut short"

// A parser reads the Go benchmark format line by line. It does not use package
// benchfmt, which drops a result whose name and numbers are apart, and says
// nothing of the lines that it ignores.
type parser struct {
	file *File
	// tidy receives the lines that have a meaning, in their plain form.
	tidy io.Writer

	pkg string
	// running is the benchmark whose name has been printed, and whose numbers have not.
	running resultLine
	// crash is the runtime's message, if the running benchmark has printed one.
	crash string
	// marked is the case that the previous line failed or skipped. An indented line then gives the reason.
	marked *Case

	// closed reports whether a run has ended, and no other has begun.
	closed bool
	// blamed holds the benchmarks that have failed in this run.
	blamed []string
	// unplaced reports whether the last broken run may yet be followed by a line that names its package.
	unplaced bool
}

func (p *parser) line(whole string) error {
	line := strings.TrimSpace(whole)
	if line == "" {
		return nil
	}
	marked := p.marked
	p.marked = nil
	// A result has tabs, even behind text that the benchmark printed, and a comment has none.
	if line[0] == '#' && !strings.Contains(line, "\t") {
		return p.comment(line)
	}
	if strings.Contains(line, "--- ") {
		if m := outcomeMark.FindStringSubmatch(line); m != nil {
			p.mark(m[2], m[1] == "FAIL")
			return nil
		}
		if strings.HasPrefix(line, "--- FAIL: ") {
			// A test has failed, and tests run before the benchmarks.
			p.beginUnnamed()
			return nil
		}
	}
	if strings.HasPrefix(line, namePrefix) {
		return p.result(whole)
	}
	if m := configLine.FindStringSubmatch(line); m != nil {
		return p.config(m[1], m[2])
	}
	if m := closingLine.FindStringSubmatch(line); m != nil {
		return p.close(m[1]+m[2] == "FAIL", m[3], line)
	}
	if m := unitLine.FindStringSubmatch(line); m != nil {
		fmt.Fprintln(p.tidy, line)
		return p.file.describeUnit(m[1], strings.Fields(m[2]))
	}
	if marked != nil && marked.Reason == "" && unicode.IsSpace(rune(whole[0])) {
		p.explain(marked, line)
		return nil
	}
	if logLine.MatchString(whole) {
		return nil
	}
	if m := gluedStart.FindStringSubmatch(line); m != nil {
		return p.config(m[1], m[2])
	}
	return p.result(whole)
}

// begin notes that a run is under way.
func (p *parser) begin() {
	if p.closed {
		p.blamed = nil
		p.unplaced = false
	}
	p.closed = false
	p.file.Finished = false
}

// beginUnnamed is begin for a line that can come before go test has named the package.
func (p *parser) beginUnnamed() {
	if p.closed {
		p.pkg = ""
	}
	p.begin()
}

func (p *parser) config(key, value string) error {
	p.begin()
	fmt.Fprintf(p.tidy, "%s: %s\n", key, value)
	switch key {
	case "pkg":
		p.pkg = value
		return nil
	case "goos":
		// This is the first line of a run.
		p.pkg = ""
	}
	return p.file.note(key, value)
}

func (p *parser) comment(line string) error {
	if strings.HasPrefix(line, cutShortComment) {
		p.file.CutShort = true
	}
	m := provenanceLine.FindStringSubmatch(line)
	if m == nil {
		return nil
	}
	key, value := m[1], m[2]
	if key == "format" {
		n, err := strconv.Atoi(value)
		if err != nil || n < 1 || n > newestFormat {
			return fmt.Errorf("the file has format %s, and this hpcbench reads only format %d; use a newer hpcbench", value, newestFormat)
		}
	}
	fmt.Fprintln(p.tidy, line)
	return p.file.note(key, value)
}

// mark records that a benchmark failed or was skipped.
func (p *parser) mark(name string, failed bool) {
	p.beginUnnamed()
	p.running = resultLine{}
	isChild := func(other string) bool { return strings.HasPrefix(other, name+"/") }
	if failed && slices.ContainsFunc(p.blamed, isChild) {
		// go test fails a benchmark with any of its sub-benchmarks, which says nothing new.
		return
	}
	p.marked = p.file.mention(ID{p.pkg, name})
	if failed {
		p.marked.fail()
		p.blamed = append(p.blamed, name)
		fmt.Fprintf(p.tidy, "--- FAIL: %s%s\n", namePrefix, name)
	} else {
		p.marked.Skipped = true
		fmt.Fprintf(p.tidy, "--- SKIP: %s%s\n", namePrefix, name)
	}
}

func (p *parser) explain(c *Case, reason string) {
	c.Reason = cmp.Or(c.Reason, reason)
	fmt.Fprintf(p.tidy, "    %s\n", reason)
}

// close ends a run at PASS or FAIL, or at the line for its package.
func (p *parser) close(failed bool, pkg, line string) error {
	if !failed && p.running.padded {
		return p.lostResult()
	}
	if failed && (p.running.padded || p.running.name != "" && p.crash != "") {
		reason := cmp.Or(p.crash, "the process ended while it ran")
		p.mark(strings.TrimPrefix(p.running.name, namePrefix), true)
		if p.marked != nil {
			p.explain(p.marked, reason)
		}
	}
	// After several packages, go test says FAIL once more for all of them.
	repeated := pkg == "" && p.closed && p.file.Failed
	if failed && len(p.blamed) == 0 && !repeated {
		if p.unplaced {
			p.file.Broken = p.file.Broken[:len(p.file.Broken)-1]
		}
		p.file.Broken = append(p.file.Broken, BrokenRun{Package: cmp.Or(pkg, p.pkg), Reason: cmp.Or(p.crash, bracketed(line))})
		p.unplaced = pkg == ""
	}
	if pkg != "" {
		p.blamed = nil
		p.unplaced = false
	}
	p.running = resultLine{}
	p.crash = ""
	p.marked = nil
	p.closed = true
	p.file.Finished = true
	p.file.Failed = p.file.Failed || failed
	fmt.Fprintln(p.tidy, strings.TrimLeft(line, "."))
	return nil
}

// bracketed returns the remark in a line such as "FAIL pkg [build failed]", or "".
func bracketed(line string) string {
	_, remark, _ := strings.Cut(line, "[")
	return strings.TrimSuffix(remark, "]")
}

// result reads a line that may hold a name, numbers, both or neither.
func (p *parser) result(line string) error {
	l := parseResultLine(line)
	if l.padded && p.running.padded {
		return p.lostResult()
	}
	switch {
	case !p.hasNumbers(&l):
		return p.text(&l, line)
	case l.padded || l.whole() || l.name != "" && !p.running.padded:
		return p.sample(l.name, &l)
	case p.running.name != "":
		return p.sample(p.running.name, &l)
	}
	return errors.New("this result has no name: no line before it starts a benchmark; put the name back, or delete the line")
}

// hasNumbers tells the numbers of a result from those that a benchmark prints.
func (p *parser) hasNumbers(l *resultLine) bool {
	switch {
	case len(l.values) == 0:
		return false
	case l.hasGoUnit():
		// Where go test's tabs have survived, printed text has none.
		return l.tabbed || len(l.between) == 0 || !l.padded && !p.running.padded
	case l.padded || p.running.padded:
		return l.tabbed && (len(l.between) == 0 || l.padded)
	case l.name == "":
		return l.tabbed && len(l.between) == 0 && p.running.name != ""
	}
	return l.whole() && (l.tabbed || l.plausibleName())
}

// text reads a line that has no numbers. It may start a benchmark.
func (p *parser) text(l *resultLine, line string) error {
	if len(l.values) == 0 && l.wrecked(line) || p.damaged(l) {
		return errors.New("damaged benchmark line (want a name, the iterations, and pairs of a number and a unit); mend or delete it")
	}
	// A benchmark may print its own name, which lacks the suffix for GOMAXPROCS.
	starts := l.leading && l.plausibleName() && !p.running.padded && !strings.HasPrefix(p.running.name, l.name+"-")
	if l.padded {
		p.begin()
	}
	if l.padded || starts {
		p.running = *l
		p.crash = ""
	}
	if p.crash == "" && strings.Contains(line, ": ") {
		p.crash = strings.TrimSpace(crashLine.FindString(line))
	}
	return nil
}

// damaged reports whether a line that starts with a name can only be a broken result.
func (p *parser) damaged(l *resultLine) bool {
	if !l.leading || !l.plausibleName() || l.padded || p.running.padded {
		return false
	}
	if p.file.Facts["format"] != nil && strings.Contains(l.name, "/impl=") {
		// hpcbench prints nothing but whole results.
		return true
	}
	return len(l.between) >= 2 && isNumber(l.between[0]) && isNumber(l.between[1])
}

func (p *parser) lostResult() error {
	return fmt.Errorf("%s starts before this line, and its result is missing or damaged; mend or delete it", p.running.name)
}

func (p *parser) sample(name string, l *resultLine) error {
	if strings.Trim(l.iterations, "0") == "" {
		return p.noIterations(name, l)
	}
	p.begin()
	p.running = resultLine{}
	p.crash = ""
	c := p.file.mention(ID{p.pkg, strings.TrimPrefix(name, namePrefix)})
	for _, v := range l.values {
		number, unit := benchunit.Tidy(v.number, v.unit)
		if v.unit == "ns/op" {
			number = v.number
		} else if unit == TimeUnit {
			number *= 1e9
		}
		if unit == TimeUnit && !positive(number) {
			return fmt.Errorf("the time of %s is %v ns/op, which no measurement gives; mend or delete the line", c.Name, number)
		}
		c.add(unit, number)
	}
	if p.tidy != io.Discard {
		fmt.Fprintf(p.tidy, "%s\t%s", name, l.iterations)
		for _, v := range l.values {
			fmt.Fprintf(p.tidy, "\t%s %s", v.text, v.unit)
		}
		fmt.Fprintln(p.tidy)
	}
	return nil
}

// noIterations reads what go test prints for a benchmark that skips itself after
// its first iteration, and now and then just before its panic.
func (p *parser) noIterations(name string, l *resultLine) error {
	if !l.tabbed || !l.padded && !p.running.padded {
		return errors.New("damaged benchmark line (0 iterations); mend or delete it")
	}
	crash := p.crash
	p.mark(strings.TrimPrefix(name, namePrefix), false)
	p.marked = nil
	p.running = resultLine{name: name}
	p.crash = crash
	return nil
}

func positive(x float64) bool { return x > 0 && x <= math.MaxFloat64 }
