package layout

import (
	"math"
	"slices"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/reference"
)

// This file has the models of the known faults that give a type another type map or
// other bounds. Such a library is consistent: it moves the data of the wrong type rightly.

// Modelled returns the view whose bytes a library with the assumed faults moves when it
// is given v. Without assumptions that is v.
func (v View) Modelled(assumed bench.Assumptions) View {
	if len(assumed) == 0 {
		return v
	}
	t := model(detoured(v.Element, assumed), assumed).Type
	if assumed.Has(faults.ModelTouchingElements) && t.Size() == t.TrueExtent() {
		t = datatype.Resized(t.LowerBound(), t.Size(), t)
	}
	return View{t, v.Count}
}

// ModelledMeasures returns the measures that a library with the assumed faults gives a type.
func ModelledMeasures(t datatype.Type, assumed bench.Assumptions) reference.Measures {
	if len(assumed) == 0 {
		return reference.Measure(t)
	}
	m := model(detoured(t, assumed), assumed)
	return reference.Measures{Size: m.Size(), LowerBound: m.LowerBound(), Extent: m.Extent(), TrueLowerBound: m.trueLow, TrueExtent: m.trueHigh - m.trueLow}
}

// A modelType is a type as a faulty library holds it. Its Type is resized to the library's
// bounds, and the other fields have what else the library carries over to a parent.
type modelType struct {
	datatype.Type
	marked            bool
	alignment         int
	trueLow, trueHigh int
}

func model(t datatype.Type, assumed bench.Assumptions) modelType {
	if t.Kind() == datatype.KindBasic {
		return modelType{Type: t, alignment: t.Alignment(), trueHigh: t.Size()}
	}
	s := t.Spec()
	s.Types = slices.Clone(s.Types)
	node := modelNode{assumed: assumed, parts: map[datatype.Type]modelType{}}
	for i, old := range s.Types {
		part := model(old, assumed)
		s.Types[i] = part.Type
		node.parts[part.Type] = part
	}
	node.Type = datatype.New(s)
	if assumed.Has(faults.ModelForwardStride) && hasStrideMinusOne(node.Type) {
		node.stepForward()
	}
	return node.finish()
}

// A modelNode is a constructor, applied to the models of its old types.
type modelNode struct {
	datatype.Type
	parts   map[datatype.Type]modelType
	assumed bench.Assumptions
}

// stepForward replaces the stride of a vector by the extent of one of its blocks.
func (n *modelNode) stepForward() {
	s := n.Spec()
	block := datatype.Contiguous(s.Length, s.Types[0])
	n.Type = datatype.HVector(s.Count, s.Length, block.Extent(), s.Types[0])
}

func (n *modelNode) finish() modelType {
	m := modelType{Type: n.Type, marked: true, alignment: n.alignment()}
	switch {
	case n.losesMarkers():
		return modelType{Type: datatype.Resized(0, 0, n.Type)}
	case n.Kind() == datatype.KindResized || n.Kind() == datatype.KindSubarray || n.Kind() == datatype.KindDarray:
	default:
		var low, high int
		low, high, m.marked = n.bounds()
		m.Type = datatype.Resized(low, high-low, n.Type)
	}
	m.trueLow, m.trueHigh = n.trueBounds()
	return m
}

// losesMarkers reports whether the library puts a plain empty type in place of the node.
func (n *modelNode) losesMarkers() bool {
	switch n.Kind() {
	case datatype.KindContiguous, datatype.KindIndexed, datatype.KindHIndexed:
		return n.Size() == 0 && n.assumed.Has(faults.ModelUnmarkedLists)
	case datatype.KindVector, datatype.KindHVector, datatype.KindIndexedBlock, datatype.KindHIndexedBlock:
		return n.Size() == 0 && n.assumed.Has(faults.ModelUnmarkedVectors)
	case datatype.KindStruct:
		return n.Size() == 0 && n.assumed.Has(faults.ModelUnmarkedStructs)
	default:
		return false
	}
}

func (n *modelNode) alignment() (alignment int) {
	s := n.Spec()
	for i, old := range s.Types {
		isEmptyBlock := s.Kind == datatype.KindStruct && s.Lengths[i] == 0
		if !isEmptyBlock || n.assumed.Has(faults.ModelEmptyBlocksAlign) {
			alignment = max(alignment, n.parts[old].alignment)
		}
	}
	return alignment
}

// bounds spans the bounds of the blocks, and pads them.
func (n *modelNode) bounds() (low, high int, marked bool) {
	groups := slices.Collect(n.Groups())
	if len(groups) == 0 {
		return 0, 0, false
	}
	marked = slices.ContainsFunc(groups, func(g datatype.Group) bool { return n.parts[g.Type].marked })
	isStruct := n.Kind() == datatype.KindStruct
	byMarkers := marked && (!isStruct || !n.assumed.Has(faults.ModelIgnoredMarkers))
	low = math.MaxInt
	high = math.MinInt
	alignment := 1
	for _, g := range groups {
		if byMarkers && !n.parts[g.Type].marked {
			continue
		}
		first, last := reach(g)
		low = min(low, first+g.Type.LowerBound())
		high = max(high, last+g.Type.UpperBound())
		alignment = max(alignment, n.parts[g.Type].alignment)
		if !byMarkers && n.assumed.Has(faults.ModelStepwisePadding) {
			high = low + roundUp(high-low, alignment)
		}
	}
	if isStruct && !byMarkers {
		high = low + roundUp(high-low, n.alignment())
	}
	return low, high, marked
}

// reach returns the least and the greatest offset of an element of a group.
func reach(g datatype.Group) (first, last int) {
	lastBlock := (g.Count - 1) * g.Stride
	lastElement := (g.Length - 1) * g.Type.Extent()
	return g.Offset + min(lastBlock, 0) + min(lastElement, 0), g.Offset + max(lastBlock, 0) + max(lastElement, 0)
}

func (n *modelNode) trueBounds() (low, high int) {
	if n.Kind() != datatype.KindStruct {
		// What is wrong in the true bounds of the one old type is as wrong in these.
		old := n.parts[n.Spec().Types[0]]
		low = n.TrueLowerBound() + old.trueLow - old.TrueLowerBound()
		high = n.TrueLowerBound() + n.TrueExtent() + old.trueHigh - old.TrueLowerBound() - old.TrueExtent()
		return low, high
	}
	low = math.MaxInt
	high = math.MinInt
	for g := range n.Groups() {
		if g.Type.Size() > 0 || n.assumed.Has(faults.ModelEmptyMembersCount) {
			first, last := reach(g)
			low = min(low, first+n.parts[g.Type].trueLow)
			high = max(high, last+n.parts[g.Type].trueHigh)
		}
	}
	if low == math.MaxInt {
		return 0, 0
	}
	return low, high
}
