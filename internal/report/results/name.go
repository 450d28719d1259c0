package results

import (
	"regexp"
	"slices"
	"strings"
)

var procsSuffix = regexp.MustCompile(`-\d+$`)

// TrimProcs returns a name without the GOMAXPROCS that go test adds to it.
func TrimProcs(name string) string { return procsSuffix.ReplaceAllString(name, "") }

// A Name is the name of a case, split at its slashes: the suite, then each
// axis=value. The parts of a name from go test may be any words.
type Name []string

// SplitName splits a name.
func SplitName(name string) Name { return strings.Split(name, "/") }

func (n Name) String() string { return strings.Join(n, "/") }

// Suite returns the first part.
func (n Name) Suite() string { return n[0] }

// Get returns the value of an axis, or "" if the name does not spell it.
func (n Name) Get(axis string) string {
	for _, part := range n[1:] {
		if a, value, _ := strings.Cut(part, "="); a == axis {
			return value
		}
	}
	return ""
}

// Split returns the name without some axes, and the parts that spell those.
func (n Name) Split(axes ...string) (rest Name, taken []string) {
	rest = append(make(Name, 0, len(n)), n[0])
	for _, part := range n[1:] {
		if axis, _, valued := strings.Cut(part, "="); valued && slices.Contains(axes, axis) {
			taken = append(taken, part)
		} else {
			rest = append(rest, part)
		}
	}
	return rest, taken
}

// Without returns the name without some axes.
func (n Name) Without(axes ...string) Name {
	rest, _ := n.Split(axes...)
	return rest
}
