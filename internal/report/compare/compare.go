// Package compare sets results files side by side.
//
// [Load] reads the machines, a [Filter] selects among their cases, and [New] makes a
// [Comparison], which writes itself for a terminal, or as Markdown, CSV or one HTML
// page with plots. [Suspects] points out what looks misconfigured in a file.
package compare

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/report/document"
)

// Columns says what the tables of cases set side by side.
type Columns string

// The kinds of column. By default they are machines if two have a case in
// common, and otherwise implementations.
const (
	ByDefault Columns = ""
	ByMachine Columns = "machine"
	ByImpl    Columns = "impl"
)

// A Comparison is the cases of some machines.
type Comparison struct {
	// hosts has every machine. In machines, three stand for the hosts of a large file, and one case for all its links.
	hosts, machines []*Machine
	by              Columns
	scorecard       bench.Scorecard
}

// New compares machines, and opens with the figures of a scorecard.
func New(machines []*Machine, by Columns, scorecard bench.Scorecard) (*Comparison, error) {
	if !slices.ContainsFunc(machines, func(m *Machine) bool { return len(m.entries) > 0 }) {
		return nil, errors.New("the selection holds no case of these files; without selection flags, compare shows what they have")
	}
	if by == ByDefault {
		by = ByImpl
		if shareCase(poolLinks(machines)) {
			by = ByMachine
		}
	}
	return &Comparison{hosts: machines, machines: summarizeHosts(poolLinks(machines)), by: by, scorecard: scorecard}, nil
}

func shareCase(machines []*Machine) bool {
	seen := map[string]*Machine{}
	for _, e := range entriesOf(machines) {
		name := e.name.String()
		if seen[name] != nil && seen[name] != e.machine {
			return true
		}
		seen[name] = e.machine
	}
	return false
}

func (m *Machine) label() string { return m.Label }

// Text writes the comparison for a terminal.
func (c *Comparison) Text(w io.Writer) error {
	return slices.Concat(c.opening(), c.environment(), c.details("marked *")).Text(w)
}

// Markdown writes the comparison in GitHub's dialect.
func (c *Comparison) Markdown(w io.Writer) error {
	return slices.Concat(c.opening(), c.environment(), c.details("bold")).Markdown(w)
}

// HTML writes one page, with plots.
func (c *Comparison) HTML(w io.Writer) error {
	curves, err := c.curves()
	if err != nil {
		return err
	}
	page := slices.Concat(c.scorecardSection(), c.warningsSection(), c.linkSections(), curves, c.libraries())
	if c.comparesLibraries() {
		page = append(c.opening(), curves...)
	}
	page = slices.Concat(page, c.specifications(), c.details("bold"))
	labels := strings.Join(each(c.machines, (*Machine).label), " · ")
	return page.HTML(w, "Speed of parallel primitives", document.Clip(labels, 200))
}

// opening returns the scorecard, the libraries' ranking, the warnings and the links.
func (c *Comparison) opening() document.Document {
	return slices.Concat(c.scorecardSection(), c.libraries(), c.warningsSection(), c.linkSections())
}

func (c *Comparison) warningsSection() document.Document {
	notes := c.warnings()
	if notes == nil {
		return nil
	}
	return document.Document{{Title: "Worth checking", Notes: notes}}
}
