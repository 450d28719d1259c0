package layout

import (
	"slices"

	"github.com/hpcbench/hpcbench/datatype"
)

// unspelledTraits are those that only the catalogue of faults asks for. No case's name states them.
var unspelledTraits = map[string]func(datatype.Type) bool{
	"cyclic":     func(t datatype.Type) bool { return anyPart(t, isCyclicDarray) },
	"darray":     func(t datatype.Type) bool { return anyPart(t, isDarray) },
	"displaced":  func(t datatype.Type) bool { return t.TrueLowerBound() != 0 },
	"emptyblock": func(t datatype.Type) bool { return anyPart(t, hasEmptyBlock) },
	"lengthless": func(t datatype.Type) bool { return anyPart(t, hasOnlyEmptyBlocks) },
	"mixed":      mixesSizes,
	"stacked":    func(t datatype.Type) bool { return anyPart(t, listsZeroExtent) },
	"tight":      func(t datatype.Type) bool { return anyPart(t, isTightHVector) },
}

// HasTrait reports whether a type has a trait, whether or not its case states that.
func HasTrait(t datatype.Type, trait string) bool {
	if has, found := traits[trait]; found {
		return has(t)
	}
	return unspelledTraits[trait](t)
}

func isBasic(t datatype.Type) bool { return t.Kind() == datatype.KindBasic }

func isComplex(t datatype.Type) bool { return isBasic(t) && t.Size() > t.Alignment() }

func isDarray(t datatype.Type) bool { return t.Kind() == datatype.KindDarray }

func isCyclicDarray(t datatype.Type) bool {
	return isDarray(t) && slices.Contains(t.Spec().Distributions, datatype.Cyclic)
}

// hasEmptyBlock reports whether a struct has a block of no elements.
func hasEmptyBlock(t datatype.Type) bool {
	return t.Kind() == datatype.KindStruct && slices.Contains(t.Spec().Lengths, 0)
}

// hasOnlyEmptyBlocks reports whether a type lacks data although it is built on types that have some.
func hasOnlyEmptyBlocks(t datatype.Type) bool {
	return isEmpty(t) && slices.ContainsFunc(t.Spec().Types, func(old datatype.Type) bool { return !isEmpty(old) })
}

// placesNegativeExtent reports whether a constructor places a type whose extent is negative.
func placesNegativeExtent(t datatype.Type) bool {
	return !onlyWraps(t) && slices.ContainsFunc(t.Spec().Types, hasNegativeExtent)
}

// listsZeroExtent reports whether a list of blocks has an old type whose extent is 0.
func listsZeroExtent(t datatype.Type) bool {
	s := t.Spec()
	return len(s.Displacements) > 0 && s.Kind != datatype.KindStruct && s.Types[0].Extent() == 0
}

// isTightHVector reports whether an hvector's stride, in bytes, equals its block length.
func isTightHVector(t datatype.Type) bool {
	s := t.Spec()
	return s.Kind == datatype.KindHVector && s.Stride == s.Length
}
