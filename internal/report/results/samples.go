package results

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"golang.org/x/perf/benchunit"
)

// This file holds the parser's reading of the lines that may be results.

// result reads a line that may hold a name, numbers, both or neither.
func (p *parser) result(line string) error {
	l := parseResultLine(line)
	if l.padded && p.running.padded {
		return p.missingResult()
	}
	switch {
	case !p.hasNumbers(&l):
		return p.text(&l, line)
	case l.padded || l.whole() || l.name != "" && !p.running.padded:
		// The line's own name holds, unless it is text that a running benchmark printed.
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
		// The units are the benchmark's own, so only go test's tabs show a result.
		return l.tabbed && (len(l.between) == 0 || l.padded)
	case l.name == "":
		// The numbers may belong to a name on an earlier line.
		return l.tabbed && len(l.between) == 0 && p.running.name != ""
	}
	return l.whole() && (l.tabbed || l.plausibleName())
}

// text reads a line that has no numbers. It may start a benchmark.
func (p *parser) text(l *resultLine, line string) error {
	if len(l.values) == 0 && l.isMalformedResult(line) || p.damaged(l) {
		return errors.New("damaged benchmark line (want a name, the iterations, and pairs of a number and a unit); mend or delete it")
	}
	// A benchmark may print its own name, which lacks the suffix for GOMAXPROCS.
	ownName := strings.HasPrefix(p.running.name, l.name+"-")
	starts := l.leading && l.plausibleName() && !p.running.padded && !ownName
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

func (p *parser) missingResult() error {
	return fmt.Errorf("%s starts before this line, and its result is missing or damaged; mend or delete it", p.running.name)
}

func (p *parser) sample(name string, l *resultLine) error {
	if strings.Trim(l.iterations, "0") == "" {
		return p.noIterations(name, l)
	}
	p.begin()
	p.running = resultLine{}
	p.crash = ""
	c := p.file.findOrAdd(ID{p.pkg, strings.TrimPrefix(name, namePrefix)})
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
