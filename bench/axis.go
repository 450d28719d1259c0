package bench

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An Axis is one parameter of a case, spelled name=value in the case's name.
type Axis struct {
	Name string
	Doc  string
	// Default is the value that a name leaves out. An axis without one is a
	// main axis, which every name spells.
	Default string
	// Values lists the choices. It is empty for an open axis, which has Parse.
	Values []string
	// Parse checks a value of an open axis and returns its one spelling. That
	// has no white space, comma, slash or equals sign, and does not end in a
	// minus and digits, which benchstat would read as GOMAXPROCS.
	Parse func(value string) (string, error)
	// Shrink proposes values that are simpler than the given one, the boldest
	// first. Each must be strictly simpler, so that shrinking ends.
	Shrink func(value string) []string
	// Neutral marks an axis that changes how a problem is solved but not the
	// problem, so that it has no part in the seed of the inputs.
	Neutral bool
	// Beside lists values whose cases a table puts side by side, in one row.
	Beside []string
	// Overlap, if set, names two of those values, from whose times a table gives the share that overlaps.
	Overlap *Overlap
}

// An Overlap is two values of an axis. A case with Alone times a call by itself, and
// one with Exposed times what is left of that call beside other work.
type Overlap struct{ Alone, Exposed string }

// Choice returns a main axis with a fixed set of values.
func Choice[T ~string](name, doc string, values ...T) Axis {
	return Axis{Name: name, Doc: doc, Values: Names(values...)}
}

// Option returns an axis with a fixed set of values, the first its default.
func Option[T ~string](name, doc string, values ...T) Axis {
	return Choice(name, doc, values...).Or(string(values[0]))
}

// Names returns a suite's typed constants as the values of an axis.
func Names[T ~string](values ...T) []string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = string(value)
	}
	return names
}

// Count returns a main axis of whole numbers from least up, as [ParseSize]
// reads them.
func Count(name, doc string, least int) Axis {
	return Shape(name, doc, least, 1)
}

// Shape returns a main axis of sizes such as 64 or 3x4x5. It has any one of
// the given numbers of dimensions, and each is at least least.
func Shape(name, doc string, least int, dimensions ...int) Axis {
	parse := func(value string) (string, error) {
		shape, err := ParseShape(value)
		switch {
		case err != nil:
			return "", err
		case !slices.Contains(dimensions, len(shape)):
			forms := make([]string, len(dimensions))
			for i, d := range dimensions {
				forms[i] = FormatShape(slices.Repeat([]int{64}, d))
			}
			return "", fmt.Errorf("want a size of the form %s", strings.Join(forms, " or "))
		case slices.Min(shape) < least:
			return "", fmt.Errorf("the least size is %d", least)
		}
		return FormatShape(shape), nil
	}
	shrink := func(value string) []string {
		shape, _ := ParseShape(value)
		var smaller []string
		for i, n := range shape {
			for _, m := range below(n, least) {
				smaller = append(smaller, FormatShape(slices.Replace(slices.Clone(shape), i, i+1, m)))
			}
		}
		return smaller
	}
	return Axis{Name: name, Doc: doc, Parse: parse, Shrink: shrink}
}

// below lists sizes from least towards n, halving the gap at each step, so
// that repeated shrinking finds a threshold by bisection.
func below(n, least int) []int {
	var sizes []int
	for gap := n - least; gap > 0; gap /= 2 {
		sizes = append(sizes, n-gap)
	}
	return sizes
}

// Or returns the axis with a default, so that names may leave it out.
func (a Axis) Or(value string) Axis {
	a.Default = value
	return a
}

// AsNeutral returns the axis with Neutral set.
func (a Axis) AsNeutral() Axis {
	a.Neutral = true
	return a
}

// Canonical returns the one spelling of a value, or why the axis refuses it.
func (a Axis) Canonical(value string) (string, error) {
	if value != "" && value == a.Default || slices.Contains(a.Values, value) {
		return value, nil
	}
	if a.Parse == nil {
		return "", fmt.Errorf("unknown value %s=%s; choose from %s", a.Name, value, strings.Join(a.Values, ", "))
	}
	canonical, err := a.Parse(value)
	if err != nil {
		return "", fmt.Errorf("bad value %s=%s: %w", a.Name, value, err)
	}
	return canonical, nil
}

// MaxRanks is the most ranks of a case or a job.
const MaxRanks = 1 << 20

// An Align is a value of the axis align, which says where buffers lie.
type Align string

// The alignments.
const (
	AlignLine    Align = "line"    // a buffer starts on a cache line
	AlignElement Align = "element" // it starts one element past a cache line
	AlignFence   Align = "fence"   // it ends at an unmapped page
)

// The axes that the harness adds to those of a suite and acts on itself.
var (
	alignAxis = Option("align", "buffers start on a cache line, start one element past one, or end at an unmapped page",
		AlignLine, AlignElement, AlignFence).AsNeutral()
	repeatAxis  = Count("repeat", "verified calls on one plan or handle", 1).Or("1").AsNeutral()
	threadsAxis = bounded(Count("threads", "threads of each process, or all", 1).Or("all"), 1<<12)
	ranksAxis   = bounded(Count("ranks", "MPI ranks", 1), MaxRanks)
	nodesAxis   = bounded(Count("nodes", "hosts that the ranks span; 1 stands for as few as hold them", 1).Or("1"), MaxRanks)
	copiesAxis  = Option("copies", "whether the time includes copies to and from the device", "off", "on").AsNeutral()
)

// bounded makes a neutral count of processes or threads, refused above most.
func bounded(a Axis, most int) Axis {
	parse := a.Parse
	a.Parse = func(value string) (string, error) {
		canonical, err := parse(value)
		if n, _ := strconv.Atoi(canonical); n > most {
			return "", fmt.Errorf("the limit is %d", most)
		}
		return canonical, err
	}
	return a.AsNeutral()
}
