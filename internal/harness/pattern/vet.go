package pattern

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// Vet names a part of the pattern that no case can match, given the axes of each
// suite. Any impl will do, since users choose labels.
func (p *Pattern) Vet(suites map[string][]bench.Axis) error {
	parts := strings.Split(p.text, "/")
	names := slices.Sorted(maps.Keys(suites))
	var axes []bench.Axis
	for glob := range strings.SplitSeq(strings.TrimPrefix(parts[0], "Benchmark"), ",") {
		matched := matching(glob, names)
		if len(matched) == 0 {
			return fmt.Errorf("no suite matches %q; choose from %s", glob, strings.Join(names, ", "))
		}
		for _, name := range matched {
			axes = append(axes, suites[name]...)
		}
	}
	for _, part := range parts[1:] {
		name, globs, _ := strings.Cut(part, "=")
		if part == "*" || name == "impl" {
			continue
		}
		named := slices.DeleteFunc(slices.Clone(axes), func(a bench.Axis) bool { return a.Name != name })
		if len(named) == 0 {
			return fmt.Errorf("%s has no axis %q; hpcbench list shows those that it has", parts[0], name)
		}
		for glob := range strings.SplitSeq(globs, ",") {
			if err := vetValue(named, strings.TrimSpace(glob)); err != nil {
				return err
			}
		}
	}
	return nil
}

// vetValue says why a glob matches no value of any of the axes.
func vetValue(axes []bench.Axis, glob string) (why error) {
	for _, a := range axes {
		matchesAChoice := len(matching(glob, append([]string{a.Default}, a.Values...))) > 0
		mayMatchAnOpenAxis := a.Parse != nil && strings.ContainsAny(glob, "*?")
		if matchesAChoice || mayMatchAnOpenAxis {
			return nil
		}
		canonical, err := a.Canonical(glob)
		if err == nil && strings.EqualFold(canonical, glob) {
			return nil
		}
		why = cmp.Or(why, err, fmt.Errorf("no name spells %s=%s; write %[1]s=%[3]s", a.Name, glob, canonical))
	}
	return why
}

func matching(glob string, words []string) []string {
	expression, err := Glob(glob)
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return err != nil || !expression.MatchString(word) })
}
