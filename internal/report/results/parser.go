package results

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var (
	configLine = regexp.MustCompile(`^(goos|goarch|cpu|pkg):[ \t]+(.*)$`)
	// commitLine is the configuration line by which Go's own tools name what they measured.
	commitLine = regexp.MustCompile(`^commit:[ \t]+(\S+)$`)
	// go test starts with goos, behind whatever the first benchmark printed.
	goosAfterText  = regexp.MustCompile(`(goos): (\w+)$`)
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
	// failedNames holds the benchmarks that have failed in this run.
	failedNames []string
	// brokenLacksPackage reports whether the last broken run still waits for the line
	// that names its package.
	brokenLacksPackage bool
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
			p.beginBeforePackage()
			return nil
		}
	}
	if strings.HasPrefix(line, namePrefix) {
		return p.result(whole)
	}
	if m := configLine.FindStringSubmatch(line); m != nil {
		return p.config(m[1], m[2])
	}
	if m := commitLine.FindStringSubmatch(line); m != nil {
		// As configuration, it would make benchstat split the gate's samples into two tables.
		return p.fact("commit", m[1])
	}
	if m := closingLine.FindStringSubmatch(line); m != nil {
		return p.close(m[1]+m[2] == "FAIL", m[3], line)
	}
	if m := unitLine.FindStringSubmatch(line); m != nil {
		fmt.Fprintln(p.tidy, line)
		return p.file.readUnitLine(m[1], strings.Fields(m[2]))
	}
	if marked != nil && marked.Reason == "" && unicode.IsSpace(rune(whole[0])) {
		p.explain(marked, line)
		return nil
	}
	if logLine.MatchString(whole) {
		return nil
	}
	if m := goosAfterText.FindStringSubmatch(line); m != nil {
		return p.config(m[1], m[2])
	}
	return p.result(whole)
}

// begin notes that a run is under way.
func (p *parser) begin() {
	if p.closed {
		p.failedNames = nil
		p.brokenLacksPackage = false
	}
	p.closed = false
	p.file.Finished = false
}

// beginBeforePackage is begin for a line that can come before go test has named the package.
func (p *parser) beginBeforePackage() {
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
	return p.file.addFact(key, value)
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
	return p.file.addFact(key, value)
}

// fact records a line of provenance that another format has given.
func (p *parser) fact(key, value string) error { return p.comment("# " + key + " = " + oneLine(value)) }

// mark records that a benchmark failed or was skipped.
func (p *parser) mark(name string, failed bool) {
	p.beginBeforePackage()
	p.running = resultLine{}
	isChild := func(other string) bool { return strings.HasPrefix(other, name+"/") }
	if failed && slices.ContainsFunc(p.failedNames, isChild) {
		// go test fails a benchmark with any of its sub-benchmarks, which says nothing new.
		return
	}
	p.marked = p.file.findOrAdd(ID{p.pkg, name})
	if failed {
		p.marked.fail()
		p.failedNames = append(p.failedNames, name)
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

// close ends a run at PASS or FAIL, or at the line that go test prints for a package.
func (p *parser) close(failed bool, pkg, line string) error {
	if !failed && p.running.padded {
		return p.missingResult()
	}
	if failed {
		p.failRunning()
		p.noteBroken(pkg, line)
	}
	if pkg != "" {
		p.failedNames = nil
		p.brokenLacksPackage = false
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

// failRunning lays a run's failure to the benchmark that was running, if there is one.
func (p *parser) failRunning() {
	crashed := p.running.name != "" && p.crash != ""
	if !p.running.padded && !crashed {
		return
	}
	reason := cmp.Or(p.crash, "the process ended while it ran")
	p.mark(strings.TrimPrefix(p.running.name, namePrefix), true)
	if p.marked != nil {
		p.explain(p.marked, reason)
	}
}

// noteBroken records a run's failure that no benchmark explains.
func (p *parser) noteBroken(pkg, line string) {
	// After several packages, go test says FAIL once more for all of them.
	repeated := pkg == "" && p.closed && p.file.Failed
	if len(p.failedNames) > 0 || repeated {
		return
	}
	if p.brokenLacksPackage {
		// This line tells more of the same run.
		p.file.Broken = p.file.Broken[:len(p.file.Broken)-1]
	}
	run := BrokenRun{Package: cmp.Or(pkg, p.pkg), Reason: cmp.Or(p.crash, bracketed(line))}
	p.file.Broken = append(p.file.Broken, run)
	p.brokenLacksPackage = pkg == ""
}

// bracketed returns the remark in a line such as "FAIL pkg [build failed]", or "".
func bracketed(line string) string {
	_, remark, _ := strings.Cut(line, "[")
	return strings.TrimSuffix(remark, "]")
}
