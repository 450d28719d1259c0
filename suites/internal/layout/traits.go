package layout

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/layout/tree"
)

// traits are the corners of the standard in which libraries are known to go wrong.
// A preset spells those of each tree in the case's name, so that one pattern of
// expected failures serves every seed. docs/datatypes.md defines each name.
var traits = map[string]func(datatype.Type) bool{
	"alike":      func(t datatype.Type) bool { return anyPart(t, mixesTypesOfOneSize) },
	"backstep":   func(t datatype.Type) bool { return anyPart(t, hasStrideMinusOne) },
	"hollow":     func(t datatype.Type) bool { return anyPart(t, placesEmptyType) },
	"inverted":   func(t datatype.Type) bool { return anyPart(t, hasNegativeExtent) },
	"misaligned": func(t datatype.Type) bool { return anyEntry(t, isMisaligned) },
	"nested":     func(t datatype.Type) bool { return anyPart(t, nestsMixedSizes) },
	"remnant":    func(t datatype.Type) bool { return anyPart(t, lacksWholeCyclicBlock) },
	"repadded":   func(t datatype.Type) bool { return anyUsedBounds(t, dependsOnOrderOfPadding) },
	"skewed":     func(t datatype.Type) bool { return anyEntry(t, isComplexOffItsSize) },
	"sticky":     func(t datatype.Type) bool { return anyUsedBounds(t, inheritsOtherBounds) },
}

var traitNames = slices.Sorted(maps.Keys(traits))

// unstated is the default of the axis trait.
const unstated = "unstated"

// TraitAxis returns the axis trait.
func TraitAxis() bench.Axis {
	return bench.Axis{
		Name:    "trait",
		Doc:     "what is unusual in the layout, for patterns to match: some of " + strings.Join(traitNames, "+"),
		Default: unstated,
		Neutral: true,
		Parse: func(value string) (string, error) {
			stated := strings.Split(value, "+")
			for _, name := range stated {
				if traits[name] == nil {
					return "", fmt.Errorf("%q is no trait; choose from %s", name, strings.Join(traitNames, ", "))
				}
			}
			slices.Sort(stated)
			return strings.Join(slices.Compact(stated), "+"), nil
		},
	}
}

// TraitsOf returns the value of the axis trait that states all the traits of a type.
func TraitsOf(t datatype.Type) string {
	var names []string
	for _, name := range traitNames {
		if traits[name](t) {
			names = append(names, name)
		}
	}
	if names == nil {
		return unstated
	}
	return strings.Join(names, "+")
}

// CheckTraits returns an error if a type lacks a trait that a value of the axis states.
func CheckTraits(t datatype.Type, value string) error {
	if value == unstated {
		return nil
	}
	if t.Elements() > tree.MaxSteps {
		return fmt.Errorf("the limit for a layout with traits is %d entries", tree.MaxSteps)
	}
	for name := range strings.SplitSeq(value, "+") {
		if !traits[name](t) {
			return fmt.Errorf("the layout lacks the trait %s", name)
		}
	}
	return nil
}

// anyPart reports whether a type, or any type that it is built from, passes a test.
func anyPart(t datatype.Type, test func(datatype.Type) bool) bool {
	return test(t) || slices.ContainsFunc(t.Spec().Types, func(old datatype.Type) bool { return anyPart(old, test) })
}

// anyUsedBounds is anyPart for a test of bounds. It skips a part that is resized,
// since the bounds of that part are not used.
func anyUsedBounds(t datatype.Type, test func(datatype.Type) bool) bool {
	return test(t) || anyPart(t, func(part datatype.Type) bool {
		return part.Kind() != datatype.KindResized && slices.ContainsFunc(part.Spec().Types, test)
	})
}

// anyEntry reports whether an entry of two consecutive elements passes a test.
func anyEntry(t datatype.Type, test func(reference.Entry) bool) (found bool) {
	reference.Flatten(datatype.Contiguous(2, t), func(e reference.Entry) { found = found || test(e) })
	return found
}

func isMisaligned(e reference.Entry) bool { return e.Offset%e.Type.Alignment() != 0 }

func isComplexOffItsSize(e reference.Entry) bool {
	return isComplex(e.Type) && e.Offset%e.Type.Size() != 0
}

func isEmpty(t datatype.Type) bool { return t.Size() == 0 }

func hasNegativeExtent(t datatype.Type) bool { return t.Extent() < 0 }

// placesEmptyType reports whether a constructor places a type without data.
func placesEmptyType(t datatype.Type) bool {
	return !onlyWraps(t) && slices.ContainsFunc(t.Spec().Types, isEmpty)
}

// lacksWholeCyclicBlock reports whether a cyclic distributed array has less than a
// whole block in some dimension.
func lacksWholeCyclicBlock(t datatype.Type) bool {
	if !isCyclicDarray(t) {
		return false
	}
	// The array's group has a part for the whole blocks of each dimension.
	for g := range t.Groups() {
		if anyPart(g.Type, isEmpty) {
			return true
		}
	}
	return false
}

// inheritsOtherBounds reports whether the markers of its members give a struct other
// bounds than it would have without them.
func inheritsOtherBounds(t datatype.Type) bool {
	return t.Kind() == datatype.KindStruct && t.Marked() && !hasUsualBounds(t)
}

// hasStrideMinusOne reports whether blocks follow each other at a stride of −1 byte.
func hasStrideMinusOne(t datatype.Type) bool {
	for g := range t.Groups() {
		if g.Count > 1 && g.Stride == -1 {
			return true
		}
	}
	return false
}

// dependsOnOrderOfPadding reports whether padding a type after each of its blocks
// gives a higher upper bound than padding it once.
func dependsOnOrderOfPadding(t datatype.Type) bool {
	low := math.MaxInt
	high := math.MinInt
	alignment := 1
	for g := range t.Groups() {
		from, to := boundsOf(g)
		alignment = max(alignment, g.Type.Alignment())
		low = min(low, from)
		high = low + roundUp(max(high, to)-low, alignment)
	}
	return !t.Marked() && high > t.UpperBound()
}

// mixesTypesOfOneSize reports whether a struct has several basic types, all of one size.
func mixesTypesOfOneSize(t datatype.Type) bool {
	return t.Kind() == datatype.KindStruct && len(signatureOf(t)) > 1 && !mixesSizes(t)
}

// nestsMixedSizes reports whether a constructor repeats or joins derived types into
// one whose basic types have several sizes.
func nestsMixedSizes(t datatype.Type) bool { return !onlyWraps(t) && t.Depth() > 1 && mixesSizes(t) }

func mixesSizes(t datatype.Type) bool {
	s := signatureOf(t)
	return slices.ContainsFunc(s, func(r run) bool { return r.basic.Size() != s[0].basic.Size() })
}
