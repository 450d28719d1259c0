package report

import (
	"cmp"
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitRoot struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (c *junitCounts) add(test junitCase) {
	c.Tests++
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	case test.Skipped != nil:
		c.Skipped++
	}
}

// JUnit writes a test case for each entry. A wrong result is a failure, a crash,
// a hang or a case without a verdict is an error, and an expected failure is
// skipped with its reason.
func JUnit(w io.Writer, title string, entries []Entry) error {
	root := junitRoot{Name: title}
	for _, e := range entries {
		suiteName, _, _ := strings.Cut(e.Name, "/")
		test := junitCase{Name: e.Name, Class: suiteName, Output: e.Note}
		message := &junitMessage{Message: cmp.Or(e.Reason, e.Property, e.Detail), Text: e.text()}
		switch worker.Status(e.Status) {
		case worker.Pass:
		case worker.Skip, worker.Known:
			test.Skipped = message
		case worker.Crash, worker.Timeout, worker.Error:
			test.Error = message
		default:
			test.Failure = message
		}
		if len(root.Suites) == 0 || root.Suites[len(root.Suites)-1].Name != suiteName {
			root.Suites = append(root.Suites, &junitSuite{Name: suiteName})
		}
		suite := root.Suites[len(root.Suites)-1]
		suite.Cases = append(suite.Cases, test)
		suite.add(test)
		root.add(test)
	}
	text, err := xml.MarshalIndent(root, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}

func (e Entry) text() string {
	lines := []string{e.Library, e.Detail}
	if e.Fault != "" {
		lines = append(lines, "known fault: "+e.Fault)
	}
	if e.Again != "" {
		lines = append(lines, "again: "+e.Again)
	}
	if e.Shrunk != nil {
		lines = append(lines, "shrunk to "+e.Shrunk.Name, e.Shrunk.Detail)
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}
