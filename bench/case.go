package bench

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Case is one point in a suite's space of axes, on one implementation. It is
// a value: nothing changes it once it is made.
type Case struct {
	suite, impl string
	axes        []Axis
	values      []string
}

// NewCase checks values against axes, and fills in the defaults.
func NewCase(suite, impl string, axes []Axis, values map[string]string) (Case, error) {
	c := Case{suite: suite, impl: impl, axes: axes, values: make([]string, len(axes))}
	used := 0
	var missing error
	for i, axis := range axes {
		value, given := values[axis.Name]
		if !given {
			c.values[i] = axis.Default
			if axis.Default == "" && missing == nil {
				missing = fmt.Errorf("%s on %s needs a value for %s (%s)", suite, impl, axis.Name, axis.Doc)
			}
			continue
		}
		used++
		canonical, err := axis.Canonical(value)
		if err != nil {
			return Case{}, err
		}
		c.values[i] = canonical
	}
	if used < len(values) {
		names := make([]string, len(axes))
		for i, axis := range axes {
			names[i] = axis.Name
		}
		unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(values)), c.Has)
		return Case{}, fmt.Errorf("%s on %s has no axis %q; choose from %s", suite, impl, unknown[0], strings.Join(names, ", "))
	}
	return c, missing
}

// Suite returns the name of the case's suite, such as Gemm.
func (c Case) Suite() string { return c.suite }

// Impl returns the name of the implementation, or the label that the user gave it.
func (c Case) Impl() string { return c.impl }

// Axes returns the case's axes after impl, in the order of its name.
func (c Case) Axes() []Axis { return c.axes }

// Has reports whether the case has the axis.
func (c Case) Has(axis string) bool {
	_, found := c.Lookup(axis)
	return found
}

// Lookup returns the value of an axis that only some adapters have.
func (c Case) Lookup(axis string) (value string, found bool) {
	for i := range c.axes {
		if c.axes[i].Name == axis {
			return c.values[i], true
		}
	}
	return "", false
}

// Get returns the value of an axis. A suite calls it in one place, where it
// parses a case into a struct of its own. It panics if the case has no such axis,
// so that a misspelt name shows at once.
func (c Case) Get(axis string) string {
	value, found := c.Lookup(axis)
	if !found {
		panic(fmt.Sprintf("bench: %s has no axis %q", c.Name(), axis))
	}
	return value
}

// Int returns the value of a [Count] axis, or 0 for a word such as all.
func (c Case) Int(axis string) int {
	n, _ := strconv.Atoi(c.Get(axis))
	return n
}

// Shape returns the value of a [Shape] axis.
func (c Case) Shape(axis string) []int {
	shape, _ := ParseShape(c.Get(axis))
	return shape
}

// Ranks returns the case's MPI ranks, or 0 if its implementation has none.
func (c Case) Ranks() int { return c.count(ranksAxis.Name) }

// Nodes returns the hosts that the case's ranks are to span, or 0 if it has no ranks.
func (c Case) Nodes() int { return c.count(nodesAxis.Name) }

// Placement returns the case's ranks, and the hosts that they are to span.
func (c Case) Placement() Placement { return Placement{c.Ranks(), c.Nodes()} }

// Threads returns the threads that the case names. It is 0 for all, and for an
// implementation without threads. [Env.Threads] has the number that a trial gets.
func (c Case) Threads() int { return c.count(threadsAxis.Name) }

// Repeat returns the number of verified calls on one plan or handle.
func (c Case) Repeat() int { return c.count(repeatAxis.Name) }

// Align returns where the case's buffers lie.
func (c Case) Align() Align {
	value, _ := c.Lookup(alignAxis.Name)
	return Align(cmp.Or(value, alignAxis.Default))
}

// Copies reports whether the time includes copies to and from a device.
func (c Case) Copies() bool {
	value, _ := c.Lookup(copiesAxis.Name)
	return value == "on"
}

// count returns the number on an axis that the case may lack, or else 0.
func (c Case) count(axis string) int {
	value, _ := c.Lookup(axis)
	n, _ := strconv.Atoi(value)
	return n
}

// Values returns a new map of the values that the name spells, without impl.
func (c Case) Values() map[string]string {
	values := map[string]string{}
	for i, axis := range c.axes {
		if c.values[i] != axis.Default {
			values[axis.Name] = c.values[i]
		}
	}
	return values
}

// With returns the case with one value changed. It panics if the axis refuses
// the value, so it is for values written in a program, not for a user's.
func (c Case) With(axis, value string) Case {
	values := c.Values()
	values[axis] = value
	changed, err := NewCase(c.suite, c.impl, c.axes, values)
	if err != nil {
		panic(err)
	}
	return changed
}

// Name returns the case's name, such as Gemm/impl=blas/type=f64/n=1024.
func (c Case) Name() string { return c.suite + "/impl=" + c.impl + c.spell(true) }

// Problem returns the name without the implementation and the neutral axes.
// Cases with one problem and one seed get the same inputs.
func (c Case) Problem() string { return c.suite + c.spell(false) }

func (c Case) spell(neutral bool) string {
	var b strings.Builder
	for i, axis := range c.axes {
		if c.values[i] != axis.Default && (neutral || !axis.Neutral) {
			b.WriteString("/" + axis.Name + "=" + c.values[i])
		}
	}
	return b.String()
}
