package faults

// The cases of the suite Datatype that give a type to MPI, and those that move data with it.
const (
	typedCases   = "Datatype/impl=mpi/method=commit,pack,unpack,send"
	movingCases  = "Datatype/impl=mpi/method=pack,unpack,send"
	messageCases = "Datatype/impl=mpi/method=send"
)

// The symptoms of the suite Datatype.
var (
	wrongBytes  = []string{"packed bytes", "unpacked bytes", "gaps untouched", "guard zones"}
	wrongType   = append([]string{"bounds of a type", "true bounds of a type"}, wrongBytes...)
	wrongCounts = []string{"counts of a message", crash}
	mixedCounts = append([]string{"bytes of allgather", truncation}, wrongBytes...)
)

// truncation is the error of a message that the library cuts amid a number. Its text depends on the release.
const truncation = refusal + ": .*(Message truncated|Invalid datatype)"

// onOneRank returns the name of a case of the suite Datatype.
func onOneRank(layout, rest string) string {
	return "Datatype/layout=" + layout + "/" + rest + "/ranks=1"
}

// measuring returns the case that asks for the bounds of a type.
func measuring(layout string) []string { return []string{onOneRank(layout, "method=commit/n=1")} }

// packing returns the case that packs a few elements of a type.
func packing(layout string) []string { return []string{onOneRank(layout, "method=pack/n=4")} }

var severalRanks = atLeast("ranks", 2)

var datatypeFaults = []*Fault{
	{
		Name:       "struct-padding",
		Summary:    "A struct type is padded after each member, so members out of order make its extent too long.",
		Meets:      Ordinary,
		Silent:     true,
		Workaround: "Resize the type to the C struct's sizeof with MPI_Type_create_resized.",
		With:       []string{openMPI411, openMPI414, openMPI502, openMPI5011},
		Without:    []string{mpich402, mpich412, mvapich41, intel2021},
		Rule:       "MPI 4.1, 5.1: the padding is the least increment that aligns the extent of the whole type map.",
		Triggers: []Trigger{{
			Cases: typedCases, Trait: "repadded", Symptoms: wrongType,
			Witnesses: measuring("struct_1+1+1_4+1+0:i32:char:char"), Model: ModelStepwisePadding,
		}},
	},
	{
		Name:       "stride-minus-one",
		Summary:    "A vector with a stride of −1 byte runs forwards.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "List the blocks with MPI_Type_create_hindexed_block.",
		With:       []string{openMPI411, openMPI414, openMPI502, openMPI5011},
		Without:    []string{mpich402, mpich412, mvapich41, intel2021},
		Rule:       "MPI 4.1, 5.1.2: block i starts at i·stride·extent.",
		Triggers: []Trigger{{
			Cases: typedCases, Trait: "backstep", Symptoms: wrongType,
			Witnesses: measuring("vector_2_1_-1:char"), Model: ModelForwardStride,
		}, {
			Cases: movingCases + "/align=fence", Trait: "backstep", Symptoms: append([]string{crash}, wrongType...),
			Witnesses: measuring("vector_2_1_-1:char"), Model: ModelForwardStride,
		}},
	},
	{
		Name:       "ignored-markers",
		Summary:    "A struct type spans all its members, although a resized member alone must set its bounds.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "Resize the struct itself.",
		With:       []string{mpich402, mpich412, mpich502, mvapich41, intel2021},
		Without:    []string{openMPI411, openMPI5011},
		Rule:       "MPI 4.1, 5.1.6: if a type map has markers, they alone give its bounds.",
		Triggers: []Trigger{{
			Cases: typedCases, Trait: "sticky", Symptoms: wrongType,
			Witnesses: measuring("struct_1+1_0+8:resized_0_6:i32:char"), Model: ModelIgnoredMarkers,
		}},
	},
	{
		Name:       "empty-type-markers",
		Summary:    "A resized type without data loses its bounds when it is repeated.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "Resize the outer type.",
		With:       []string{openMPI411, openMPI414, openMPI502, openMPI5011, mpich402, mpich412, mpich502, mvapich41, intel2021},
		Rule:       "MPI 4.1, 5.1.6 and 5.1.7: markers are entries of the type map, which constructors repeat.",
		Triggers: []Trigger{{
			Cases: typedCases, Trait: "hollow", Symptoms: wrongType,
			Witnesses: measuring("contiguous_3:resized_0_4:contiguous_0:char"), Model: ModelUnmarkedLists,
		}, {
			Cases: typedCases, Trait: "hollow", Symptoms: wrongType,
			Witnesses: measuring("vector_3_1_2:resized_0_4:contiguous_0:char"), Model: ModelUnmarkedVectors,
		}, {
			Cases: typedCases, Trait: "hollow", Symptoms: wrongType,
			Witnesses: measuring("struct_3_0:resized_0_4:contiguous_0:char"), Model: ModelUnmarkedStructs,
		}},
	},
	{
		Name:       "empty-member-extent",
		Summary:    "Elements are moved as if they touched, if a member without data sets their extent.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "Leave out the empty member, and resize the struct.",
		With:       []string{openMPI411, openMPI414, openMPI502, openMPI5011},
		Without:    []string{mpich402, mpich412, mvapich41, intel2021},
		Rule:       "MPI 4.1, 5.1.11: element i starts at i·extent.",
		Triggers: []Trigger{{
			Cases: movingCases, Trait: "hollow", Symptoms: wrongBytes,
			Witnesses: packing("struct_1+1_0+0:char:resized_0_4:contiguous_0:char"), Model: ModelTouchingElements,
		}},
	},
	{
		Name:       "empty-member-true-extent",
		Summary:    "A member without data counts towards the true extent of a struct type.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "Leave out the empty member.",
		With:       []string{mpich402, mpich412, mpich502, mvapich41, intel2021},
		Without:    []string{openMPI411, openMPI5011},
		Rule:       "MPI 4.1, 5.1.8: true bounds are those of the entries with data.",
		Triggers: []Trigger{{
			Cases: typedCases, Trait: "hollow", Symptoms: []string{"true bounds of a type"},
			Witnesses: measuring("resized_0_1:struct_1+1_0+100:char:vector_0_1_1:char"), Model: ModelEmptyMembersCount,
		}, {
			// Blocks of no elements leave such a member with true bounds that follow no rule.
			Cases: typedCases, Trait: "lengthless", Symptoms: []string{"true bounds of a type"},
			Witnesses: measuring("struct_1+1_0+-2:char:hindexedblock_0_1:char"), Detour: DetourEmptyBlocks,
		}},
	},
	{
		Name:       "empty-blocks-crash",
		Summary:    "Moving a struct divides by zero if a member has only blocks of no elements.",
		Meets:      Unusual,
		Workaround: "Leave out the empty member.",
		With:       []string{mpich402, mpich412, mpich502, mvapich41},
		Without:    []string{openMPI411, openMPI5011},
		Rule:       "MPI 4.1, 5.1.2: a block length is any non-negative integer.",
		Triggers: []Trigger{{
			Cases: movingCases, Trait: "lengthless", Symptoms: []string{crash},
			Witnesses: []string{onOneRank("struct_3+1_3+8:resized_0_0:hindexedblock_0_16:indexed_4+1_1+8:f64:i32", "method=pack/n=1")}, Detour: DetourEmptyBlocks,
		}},
	},
	{
		Name:       "empty-block-alignment",
		Summary:    "A struct type is padded to the alignment of a block of no elements.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "Leave out the empty block, or resize the struct.",
		With:       []string{intel2021},
		Without:    []string{openMPI411, openMPI5011, mpich402, mpich412, mvapich41},
		Proof:      "intelmpi-empty-block.c",
		Triggers: []Trigger{{
			Cases: typedCases, Trait: "emptyblock", Symptoms: wrongType,
			Witnesses: measuring("struct_0+1_0+0:f64:char"), Model: ModelEmptyBlocksAlign,
		}},
	},
	{
		Name:       "empty-darray",
		Summary:    "MPI_Type_create_darray refuses an old type without data.",
		Meets:      Unusual,
		Workaround: "Use an empty contiguous type, resized to the whole array.",
		With:       []string{openMPI411, openMPI414, openMPI502, openMPI5011},
		Without:    []string{mpich402, mpich412, mvapich41, intel2021},
		Rule:       "MPI 4.1, 5.1.4 puts no condition on the old type.",
		Triggers: []Trigger{{
			Cases: "Datatype/impl=mpi/layout=*darray*", Trait: "hollow", Symptoms: []string{"valid types accepted: MPI_Type_create_darray"},
			Witnesses: measuring("darray_0_4_0_0_2_0:resized_0_4:contiguous_0:char"), Detour: DetourDarrays,
		}},
	},
	{
		Name:       "complex-stride",
		Summary:    "The stride of complex numbers is rounded down to a multiple of their size.",
		Meets:      Ordinary,
		Silent:     true,
		Workaround: "Describe each complex number as two reals.",
		With:       []string{openMPI502, openMPI5011},
		Without:    []string{openMPI411, mpich402, mpich412, mvapich41, intel2021},
		Rule:       "MPI 4.1, 5.1.2: the stride of an hvector is in bytes.",
		Note:       "A complex member of an array of structs has such a stride.",
		Triggers: []Trigger{{
			Cases: movingCases, Trait: "skewed", Symptoms: wrongBytes,
			Witnesses: packing("hvector_2_1_24:c128"), Detour: DetourComplex,
		}},
	},
	{
		Name:       "split-element",
		Summary:    "A misaligned number is damaged where a long message is cut into fragments.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "Align the numbers, or describe them as bytes.",
		With:       []string{openMPI502, openMPI5011},
		Without:    []string{openMPI411, mpich402, mpich412, mvapich41, intel2021},
		Rule:       "MPI 4.1, 5.1.11: entry i of a message comes from entry i of the type map.",
		Triggers: []Trigger{{
			Cases: messageCases, Trait: "misaligned", Symptoms: wrongBytes,
			Witnesses: []string{onOneRank("resized_0_32:hvector_3_1_10:f64", "method=send/n=2000/receive=dense")}, Detour: DetourWideEntries,
		}},
	},
	{
		Name:       "negative-extent",
		Summary:    "Repeated blocks of a type with a negative extent are misplaced.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "Use a negative stride in place of the negative extent.",
		With:       []string{mpich402, mpich412, mpich502, mvapich41},
		Without:    []string{openMPI411, openMPI5011, intel2021},
		Rule:       "MPI 4.1, 5.1.11: element i starts at i·extent.",
		Triggers: []Trigger{{
			Cases: movingCases, Trait: "inverted", Symptoms: wrongBytes,
			Witnesses: packing("contiguous_2:resized_0_-2:struct_0+1_0+0:i32:char"), Detour: DetourNegativeExtents,
		}},
	},
	{
		Name:       "cyclic-remnant",
		Summary:    "A cyclic darray with less than one whole block has wrong true bounds and counts.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "Describe such a part with MPI_Type_create_subarray.",
		With:       []string{mpich402, mpich412, mpich502, mvapich41, intel2021},
		Without:    []string{openMPI411, openMPI5011},
		Proof:      "mpich-cyclic-remnant.c",
		Triggers: []Trigger{{
			Cases: typedCases, Trait: "remnant", Symptoms: append([]string{"true bounds of a type"}, wrongCounts...),
			Witnesses: measuring("darray_1_5_1_3_2_0:resized_0_16:indexedblock_1_1:f64"), Detour: DetourDarrays,
		}},
	},
	{
		Name:       "cyclic-rows",
		Summary:    "A darray holds the wrong elements if its rows are dealt cyclically and each is divided.",
		Meets:      Ordinary,
		Silent:     true,
		Workaround: "Build the type from vectors.",
		With:       []string{intel2021},
		Without:    []string{openMPI411, openMPI5011, mpich402, mpich412, mvapich41},
		Proof:      "intelmpi-cyclic-rows.c",
		Note:       "ScaLAPACK's block-cyclic matrices have this form.",
		Triggers: []Trigger{{
			Cases: movingCases, Trait: "cyclic", Symptoms: wrongBytes,
			Witnesses: packing("darray_0_2+2_0+1_0+2_2+1_1:i32"), Detour: DetourDarrays,
		}},
	},
	{
		Name:       "hvector-stride",
		Summary:    "MPI_Pack takes an hvector for contiguous if its stride in bytes equals its block length.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "List the blocks with MPI_Type_create_hindexed_block.",
		With:       []string{intel2021},
		Without:    []string{openMPI411, openMPI5011, mpich402, mpich412, mvapich41},
		Proof:      "intelmpi-hvector-stride.c",
		Triggers: []Trigger{{
			Cases: "Datatype/impl=mpi/method=pack", Trait: "tight", Symptoms: wrongBytes,
			Witnesses: packing("resized_0_8:hvector_3_1_1:i32"), Detour: DetourTightHVectors,
		}},
	},
	{
		Name:    "zero-extent",
		Summary: "MPI_Pack crashes, or writes nothing, on a long list of a type whose extent is 0.",
		Meets:   Unusual,
		Silent:  true,
		With:    []string{intel2021},
		Without: []string{openMPI411, openMPI5011, mpich402, mpich412, mvapich41},
		Proof:   "intelmpi-zero-extent.c",
		Triggers: []Trigger{{
			Cases: "Datatype/impl=mpi/method=pack", Trait: "stacked", Symptoms: []string{"packed bytes", crash},
			Witnesses: []string{onOneRank("indexed_1+2+2+2+1+2+1+1+2+1_2+2+5+7+8+6+7+8+9+12:resized_0_0:char", "method=pack/n=2")},
			Detour:    DetourZeroExtents,
		}},
	},
	{
		Name:       "get-elements-crash",
		Summary:    "MPI_Get_elements divides by zero for a struct of several basic types of one size.",
		Meets:      Ordinary,
		Workaround: "Use MPI_Get_count, if messages hold whole elements.",
		With:       []string{mpich402, mpich412, mpich502, mvapich41},
		Without:    []string{openMPI411, openMPI5011, intel2021},
		Rule:       "MPI 4.1, 5.1.11: MPI_Get_elements returns the number of basic elements received.",
		Triggers: []Trigger{{
			Cases: messageCases + "/mode=probed", Trait: "alike", Symptoms: []string{crash},
			Witnesses: []string{onOneRank("struct_1+1_0+4:f32:i32", "method=send/n=1/mode=probed")}, Controls: []string{"mode=standard"},
		}},
	},
	{
		Name:       "get-elements-darray",
		Summary:    "MPI_Get_elements fails on a darray whose basic types have several sizes.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "Use MPI_Get_count, if messages hold whole elements.",
		With:       []string{mpich402, mpich412, mpich502, mvapich41, intel2021},
		Without:    []string{openMPI411, openMPI5011},
		Proof:      "mpich-get-elements-darray.c",
		Triggers: []Trigger{{
			Cases: messageCases + "/layout=*darray*/mode=probed", Trait: "nested", Symptoms: wrongCounts,
			Witnesses: []string{onOneRank("darray_0_2_0_0_1_0:struct_1+1_0+4:i32:char", "method=send/n=1/mode=probed")}, Detour: DetourDarrays,
		}},
	},
	{
		Name:       "get-elements-empty",
		Summary:    "MPI_Get_elements fails on several structs that have a member without data.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "Leave out the empty member.",
		With:       []string{mpich402, mpich412, mpich502, mvapich41, intel2021},
		Without:    []string{openMPI411},
		Proof:      "mpich-get-elements-empty.c",
		Triggers: []Trigger{{
			Cases: messageCases + "/mode=probed", Trait: "hollow", Symptoms: wrongCounts,
			Witnesses: []string{onOneRank("resized_0_8:struct_1+1_0+0:f64:contiguous_0:char", "method=send/n=2/mode=probed")},
			Controls:  []string{"receive=dense"},
		}},
	},
	{
		Name:       "get-elements-nested",
		Summary:    "MPI_Get_elements miscounts a short message into nested types of several sizes.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "Receive into one flat struct type.",
		With:       []string{mpich402, mpich412, mpich502, mvapich41, intel2021},
		Without:    []string{openMPI411, openMPI5011},
		Rule:       "MPI 4.1, 5.1.11: MPI_Get_elements returns the number of basic elements received.",
		Triggers: []Trigger{{
			Cases: messageCases + "/mode=probed", Trait: "nested", Symptoms: wrongCounts,
			Witnesses: []string{onOneRank("struct_1+3_0+4:struct_1+1_0+1:char:char:i32", "method=send/n=1/mode=probed/missing=1")},
			Controls:  []string{"receive=dense"},
		}},
	},
	{
		Name:       "packed-fragments",
		Summary:    "A long MPI_PACKED message cannot be received into a struct of several sizes.",
		Meets:      Unusual,
		Workaround: "Receive it as MPI_PACKED, and unpack it.",
		With:       []string{mpich402, mpich412},
		Without:    []string{openMPI411, openMPI5011, mvapich41, intel2021},
		Proof:      "mpich-packed-fragments.c",
		Triggers: []Trigger{{
			Cases: messageCases + "/source=packed", Trait: "mixed", Symptoms: []string{truncation},
			Witnesses: []string{"Datatype/layout=record/method=send/n=3001/source=packed/ranks=2"}, Controls: []string{"source=typed"},
		}},
	},
	{
		Name:       "pack-bottom",
		Summary:    "MPI_Pack and MPI_Unpack refuse MPI_BOTTOM as a null pointer.",
		Meets:      Unusual,
		Workaround: "Count displacements from the buffer.",
		With:       []string{mpich402, mpich412, mpich502, mvapich41, intel2021},
		Without:    []string{openMPI411, openMPI5011},
		Rule:       "MPI 4.1, 5.2: the data of both calls can be any buffer that MPI_Send or MPI_Recv takes, and an example packs from MPI_BOTTOM.",
		Note:       "Only MPICH 4.0 also refuses it for one element.",
		Triggers: []Trigger{{
			Cases: "Datatype/impl=mpi/method=pack,unpack/origin=bottom", Symptoms: []string{"packing at MPI_BOTTOM: .*(?i:null)"},
			Witnesses: []string{onOneRank("record", "method=pack/n=2/origin=bottom")}, Controls: []string{"origin=buffer"},
		}},
	},
	{
		Name:       "displaced-gather",
		Summary:    "MPI_Gather writes outside a buffer of its own if a type's data starts off its origin.",
		Meets:      Unusual,
		Workaround: "Start the type at its first byte, and move the buffer's address.",
		With:       []string{intel2021},
		Without:    []string{openMPI411, mpich402, mpich412, mvapich41},
		Proof:      "intelmpi-displaced-gather.c",
		Triggers: []Trigger{{
			Cases: messageCases + "/mode=gather", When: severalRanks, Trait: "displaced", Symptoms: []string{crash}, Erratic: true,
			Witnesses: []string{displacedGather}, Controls: []string{"mode=allgather/root=all"},
		}, {
			Cases: messageCases + "/mode=gather/origin=bottom", When: severalRanks, Symptoms: []string{crash}, Erratic: true,
			Witnesses: []string{displacedGather}, Controls: []string{"origin=buffer"},
		}},
	},
	{
		Name:       "alltoall-send-type",
		Summary:    "A short MPI_Alltoall on many ranks lays its result out by the send type.",
		Meets:      Ordinary,
		Silent:     true,
		Workaround: "Set OMPI_MCA_coll_tuned_use_dynamic_rules=1 and OMPI_MCA_coll_tuned_alltoall_algorithm=2.",
		With:       []string{openMPI411, openMPI414},
		Without:    []string{openMPI5011, mpich402, mpich412, mvapich41, intel2021},
		Upstream:   "https://github.com/open-mpi/ompi/pull/10488",
		Rule:       "MPI 4.1, All-to-All Scatter/Gather: the type signatures of the two sides must be equal, and the type maps may differ.",
		Note:       "The fault is in Bruck's algorithm, and needs a receive type that differs from the send type, as in a transpose.",
		Triggers: []Trigger{{
			Cases: messageCases + "/receive=dense,scattered/mode=alltoall", When: atLeast("ranks", 3), Symptoms: append([]string{crash}, wrongBytes...),
			Witnesses: []string{bruckWitness}, Controls: []string{"receive=same"},
		}, {
			Cases: "Transfer/call=alltoall/mode=blocking/types=mixed/place=out", When: atLeast("ranks", 3), Symptoms: []string{"bytes of alltoall", "gaps untouched", "guard zones", crash},
			Witnesses: []string{"Transfer/call=alltoall/n=1/layout=resized_0_8:i32/types=mixed/ranks=16"}, Controls: []string{"types=same"},
		}},
	},
	{
		Name:       "allgather-counts",
		Summary:    "MPI_Allgather mixes up the counts at some sizes, if its two sides differ in type.",
		Meets:      Ordinary,
		Silent:     true,
		Workaround: "Send and receive with one type, or call MPI_Allgatherv.",
		With:       []string{intel2021},
		Without:    []string{openMPI411, openMPI5011, mpich402, mpich412, mvapich41},
		Proof:      "intelmpi-allgather-counts.c",
		Triggers: []Trigger{{
			Cases: messageCases + "/receive=dense,scattered/mode=allgather", When: severalRanks, Symptoms: mixedCounts,
			Witnesses: []string{longAllgather},
			Spared:    []string{shortAllgather}, Controls: []string{"receive=same"},
		}, {
			Cases: "Transfer/call=allgather/mode=blocking/types=mixed/place=out", When: severalRanks, Symptoms: mixedCounts,
			Witnesses: []string{longAllgather},
			Spared:    []string{shortAllgather}, Controls: []string{"types=same"},
		}},
	},
}

const (
	displacedGather = "Datatype/layout=contiguous_3:i32/method=send/n=2/mode=gather/origin=bottom/ranks=2"
	bruckWitness    = "Datatype/layout=resized_0_8:i32/method=send/n=16/receive=dense/mode=alltoall/ranks=16"
	longAllgather   = "Datatype/layout=contiguous_2:i32/method=send/n=600/receive=dense/mode=allgather/ranks=2"
	shortAllgather  = "Transfer/call=allgather/n=2/layout=contiguous_3:u32/types=mixed/ranks=2"
)
