package faults

import "github.com/hpcbench/hpcbench/bench"

// The models, under which a suite expects just what a fault computes.
const (
	// Of the suite Datatype.
	ModelStepwisePadding   bench.Assumption = "stepwise padding"
	ModelForwardStride     bench.Assumption = "forward stride"
	ModelIgnoredMarkers    bench.Assumption = "ignored markers"
	ModelUnmarkedLists     bench.Assumption = "unmarked empty lists"
	ModelUnmarkedVectors   bench.Assumption = "unmarked empty vectors"
	ModelUnmarkedStructs   bench.Assumption = "unmarked empty structs"
	ModelEmptyMembersCount bench.Assumption = "empty members count"
	ModelEmptyBlocksAlign  bench.Assumption = "empty blocks align"
	ModelTouchingElements  bench.Assumption = "touching elements"

	// Of the suite Reduce.
	ModelOtherSignedness bench.Assumption = "other signedness"
	ModelSaturation      bench.Assumption = "saturation"

	// Of the suite Transfer.
	ModelNoDisplacement bench.Assumption = "no displacement"
	ModelRoundedWindow  bench.Assumption = "rounded window"

	// Of the suites Sort and Gemm.
	ModelOrderedZeros bench.Assumption = "ordered zeros"
	ModelZeroTimesNaN bench.Assumption = "zero times NaN"
)

// The detours of the suite Datatype. Under each, the library gets a type that selects
// the same bytes as the case's does, with some parts spelled in another way.
const (
	DetourEmptyBlocks     bench.Assumption = "no empty blocks"
	DetourDarrays         bench.Assumption = "no darrays"
	DetourNegativeExtents bench.Assumption = "no negative extents"
	DetourZeroExtents     bench.Assumption = "no zero extents"
	DetourTightHVectors   bench.Assumption = "no tight hvectors"
	DetourComplex         bench.Assumption = "no complex numbers"
	DetourWideEntries     bench.Assumption = "only bytes"
)
