package gate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/internal/harness/pattern"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// DefaultThreshold is the slowdown that is let through unless the user says otherwise.
const DefaultThreshold = 0.05

// Thresholds gives each case the slowdown that it is allowed in each unit. The
// zero value gives all of them [DefaultThreshold].
type Thresholds struct {
	// Spell adds to a name the axes that are at their defaults, so that a
	// pattern may name those too. It may be nil.
	Spell func(name string) string

	general *threshold
	rules   []rule
}

// A threshold is what holds for one case in one unit.
type threshold struct {
	fraction float64
	// off leaves the unit unjudged.
	off bool
	// named reports whether the user has named this very unit.
	named bool
}

// A rule is one threshold of the user's. A single word before its = may be a
// pattern or a unit, and it holds for whichever it matches.
type rule struct {
	threshold
	text    string
	matches func(name string) bool
	unit    string
	// needsBoth is set if the rule has a pattern and a unit, which must both match.
	needsBoth bool
}

// Add reads 5%, PATTERN=5%, UNIT=5% or "PATTERN UNIT=5%". After an equals sign, off
// may stand for the percentage. Of the rules that match, the last holds.
func (t *Thresholds) Add(text string) error {
	equals := strings.LastIndex(text, "=")
	general := equals < 0
	value, ok := parseThreshold(text[equals+1:])
	if !ok || general && value.off {
		return fmt.Errorf("bad threshold %q; write a percentage from 0%% up with its sign, as in 5%%, Sort/impl=go=10%% or allocs/op=0%%", text)
	}
	if general {
		t.general = &value
		return nil
	}
	r, err := newRule(strings.TrimSpace(text[:equals]), value)
	if err != nil {
		return fmt.Errorf("bad threshold %q: %w", text, err)
	}
	t.rules = append(t.rules, r)
	return nil
}

// parseThreshold reads a percentage, or off.
func parseThreshold(text string) (threshold, bool) {
	text = strings.TrimSpace(text)
	if text == "off" {
		return threshold{off: true}, true
	}
	number, isPercent := strings.CutSuffix(text, "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	return threshold{fraction: percent / 100}, isPercent && err == nil && percent >= 0 && percent <= 1e6
}

// newRule reads what stands before a threshold's equals sign.
func newRule(text string, value threshold) (rule, error) {
	r := rule{threshold: value, text: text}
	cases := text
	unit := text
	// A space after a comma is inside a pattern's list of values.
	space := strings.LastIndex(text, " ")
	if space >= 0 && !strings.HasSuffix(strings.TrimSpace(text[:space]), ",") {
		cases = text[:space]
		unit = text[space+1:]
		r.needsBoth = true
	}
	r.unit = results.TidyUnit(unit)
	var err error
	r.matches, err = matcher(cases)
	return r, err
}

// matcher reads a case pattern, or else a glob of whole names, since those of
// go test need have no axes.
func matcher(text string) (func(string) bool, error) {
	p, err := pattern.Parse(text)
	if err == nil {
		return p.MatchName, nil
	}
	suite, _, _ := strings.Cut(text, "/")
	if suite == "" || strings.Contains(suite, "=") {
		return nil, err
	}
	glob, err := pattern.Glob(strings.TrimPrefix(text, "Benchmark"))
	if err != nil {
		return nil, err
	}
	return glob.MatchString, nil
}

// caseThresholds is the thresholds as they hold for one case.
type caseThresholds struct {
	Thresholds
	// spellings are the forms of the case's name that a pattern may match.
	spellings []string
	// prefix is the package as a report spells it before a name, or empty.
	prefix string
	// used receives the text of each rule that matches.
	used map[string]bool
}

func (t Thresholds) forCase(id results.ID, used map[string]bool) caseThresholds {
	c := caseThresholds{Thresholds: t, used: used}
	if len(t.rules) == 0 {
		return c
	}
	c.spellings = []string{id.Name, results.TrimProcs(id.Name)}
	if t.Spell != nil {
		c.spellings = append(c.spellings, t.Spell(id.Name))
	}
	if id.Package != "" {
		c.prefix = id.Package + "."
	}
	return c
}

// namedBy reports whether a rule's pattern matches the case. The package counts only
// if the rule spells it out, so that a wildcard meant for names matches no package.
func (c caseThresholds) namedBy(r rule) bool {
	prefix := ""
	if strings.HasPrefix(r.text, c.prefix) {
		prefix = c.prefix
	}
	return slices.ContainsFunc(c.spellings, func(name string) bool { return r.matches(prefix + name) })
}

// of returns the threshold of a unit. In a case that is timed, a rule for the
// time holds for its rates and its CPU time too, since those change with it.
func (c caseThresholds) of(unit string, timed bool) threshold {
	t := threshold{fraction: DefaultThreshold}
	if c.general != nil {
		t = *c.general
	}
	followsTime := timed && (results.IsRate(unit) || unit == results.CPUTimeUnit)
	for _, r := range c.rules {
		byName := c.namedBy(r)
		byUnit := r.unit == unit || followsTime && r.unit == results.TimeUnit
		if byName && byUnit || !r.needsBoth && (byName || byUnit) {
			t = r.threshold
			t.named = r.unit == unit
			c.used[r.text] = true
		}
	}
	return t
}

// unused returns a note for each rule that matched nothing.
func (t Thresholds) unused(used map[string]bool) []string {
	var notes []string
	for _, r := range t.rules {
		if !used[r.text] {
			notes = append(notes, fmt.Sprintf("The threshold for %s matches no case and no unit.", r.text))
		}
	}
	return notes
}
