package datatype

import (
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
)

const findings = "../../docs/findings/"

const onMPI mpitest.Suite = "datatype"

func TestMPIQuick(t *testing.T) {
	mpitest.Each(t, mpitest.All, func(t *testing.T, l mpitest.Library) { onMPI.FailsOnlyKnown(t, l, "--preset", "quick") })
}

// These faults of Intel MPI show only in the random trees of some seeds.
func TestFindingsOfOtherSeeds(t *testing.T) {
	benchtest.Long(t)
	for proof, layout := range map[string]string{
		"intelmpi-hvector-stride": "resized_0_8:hvector_3_1_1:i32",
		"intelmpi-zero-extent":    "indexed_1+2+2+2+1+2+1+1+2+1_2+2+5+7+8+6+7+8+9+12:resized_0_0:char",
	} {
		t.Run(proof, func(t *testing.T) {
			proves(t, proof, 1, mpitest.IntelMPI, mpitest.MPICH5)
			name := "Datatype/impl=mpi/layout=" + layout + "/method=pack/n=2/ranks=1"
			if r := onMPI.Check(t, nil, mpitest.IntelMPI.Path(t), "--case", name); r.Status != 1 {
				t.Errorf("the check misses it: %v", r)
			}
			onMPI.FailsOnlyKnown(t, mpitest.IntelMPI, "--case", name)
		})
	}
}

// proves checks that a proof fails on one library and passes on the others.
func proves(t *testing.T, proof string, ranks int, faulty mpitest.Library, sound ...mpitest.Library) {
	t.Helper()
	for _, l := range append(sound, faulty) {
		r := l.Run(t, ranks, nil, l.Compile(t, findings+proof+".c"))
		if failed := r.Status != 0; failed != (l.Name == faulty.Name) {
			t.Errorf("%s on %s: %v", proof, l.Name, r)
		}
	}
}

// The faults of MPICH that docs/findings.md also blames on its relatives.
func TestInheritedFindings(t *testing.T) {
	mpitest.Each(t, []mpitest.Library{mpitest.IntelMPI, mpitest.MVAPICH}, func(t *testing.T, l mpitest.Library) {
		for _, proof := range []string{"mpich-cyclic-remnant", "mpich-get-elements-darray"} {
			proves(t, proof, 1, l)
		}
	})
}

func TestMPITwentySeeds(t *testing.T) {
	benchtest.Long(t)
	onMPI.TwentySeeds(t)
}

func TestMutantsOfMPI(t *testing.T) {
	benchtest.Slow(t)
	const counts = "counts of a message"
	const size = "size of a type"
	mutants := []struct{ name, where, property string }{
		{"rounded-stride", "layout=hvector_3_1_?:i16/method=pack", "packed bytes"},
		{"fortran-order", "layout=subarray_?+?+?_*_1:char,subarray_?+?+?_*_1:i32,subarray_?+?+?_*_1:f64/method=commit", "true bounds of a type"},
		{"true-extent", "layout=record/method=commit/n=1", "true bounds of a type"},
		{"aligned-position", "layout=vector_11_3_4:char/method=pack", "position after packing"},
		{"ignored-position", "layout=record/method=pack/n=5/pieces=2", "packed bytes"},
		{"restarted-unpack", "layout=record/method=unpack/n=5/pieces=2", "unpacked bytes"},
		{"long-synchronous", "layout=record/mode=synchronous", "unpacked bytes"},
		{"cleared-padding", "layout=record/method=send/n=4097", "gaps untouched"},
		{"cleared-rest", "layout=record/n=3/missing=14", "gaps untouched"},
		{"rounded-count", "layout=record/n=3/missing=1", counts},
		{"partial-elements", "layout=record/n=3/missing=1", counts},
		{"never-empty", "layout=contiguous_0:char/method=commit", size},
		{"short-backwards", "layout=contiguous_3:resized_0_-8:i32/method=commit", size},
		{"ends-at-empty", "layout=resized_0_24:struct_2+1+2_*/method=commit", size},
		{"handle-twice", "layout=struct_1+2_*/method=commit", size},
		{"long-list", "layout=hindexed/method=commit", size},
		{"narrow-size", "layout=bulk/method=commit", size},
		{"seven-dimensions", "layout=subarray_3+2+3+2+3*/method=commit", size},
		{"narrow-bound", "layout=resized_-??????????*/method=commit", "bounds of a type"},
		{"nearly-vector", "layout=indexedblock_2_3+7+*/method=pack", "packed bytes"},
		{"lookalike", "layout=struct_1+1_*:indexedblock_1_2+0:i32/method=pack", "packed bytes"},
		{"pair-with-gap", "layout=shortint/method=pack", "packed bytes"},
		{"positive-zero", "layout=f64/method=pack", "packed bytes"},
		{"little-room", "layout=record/method=pack/n=2", "room for packing"},
		{"size-window", "layout=*:*/method=send/ranks=2/n=????", "unpacked bytes"},
		{"short-packed", "layout=indexed_*/source=packed", "unpacked bytes"},
		{"posted-as-bytes", "layout=vector_3_2_3:i32/n=3/mode=posted", "gaps untouched"},
		{"long-bcast", "layout=vector_3_2_3:i32/n=6000/mode=bcast/ranks=2", "unpacked bytes"},
		{"null-is-empty", "layout=exchange/n=5/method=send/origin=bottom", "unpacked bytes"},
		{"committed-child", "layout=vector_3_2_3:*/method=pack/children=committed", "packed bytes"},
		{"freed-child", "layout=vector_3_2_3:*/method=pack/children=freed", "packed bytes"},
		{"huge-pack", "layout=bulk/n=33/method=pack", "packed bytes"},
	}
	wrapper := mpitest.MPICH4.Wrapper(t, "testdata/mpi_mutants.c")
	cases := benchtest.PresetCases(t, "datatype", "mpi")
	var everywhere []string
	for _, m := range mutants {
		everywhere = append(everywhere, m.where)
		t.Run(m.name, func(t *testing.T) {
			r := onMPI.CheckMutant(t, mpitest.MPICH4, wrapper, m.name, "--new-only", "--cases", cases(t, m.where))
			if r.Status != 1 || !strings.Contains(r.Stdout, "      "+m.property) {
				t.Errorf("want a failure of %q, got %v", m.property, r)
			}
		})
	}
	if r := onMPI.Check(t, []string{"MUTANT=legal"}, wrapper, "--new-only", "--cases", cases(t, everywhere...)); r.Status != 0 {
		t.Errorf("with no fault: %v", r)
	}
}

// Each case meets a fault of Open MPI's own, and the mutant's too.
func TestKnownFaultHidesNoOther(t *testing.T) {
	benchtest.Slow(t)
	wrapper := mpitest.OpenMPI4.Wrapper(t, "testdata/mpi_mutants.c")
	for mutant, layout := range map[string]string{"aligned-position": "vector_3_1_-1:char", "little-room": "struct_1+1+1_4+1+0:i32:char:char"} {
		name := "Datatype/impl=mpi/layout=" + layout + "/method=pack/n=3/ranks=1"
		r := onMPI.Check(t, []string{"MUTANT=" + mutant}, wrapper, "--new-only", "--case", name)
		if r.Status != 1 || !strings.Contains(r.Stdout, "NEW fault") {
			t.Errorf("with the mutant %s: %v", mutant, r)
		}
		r = onMPI.Check(t, nil, wrapper, "--new-only", "--case", name)
		if r.Status != 0 || !strings.Contains(r.Stdout, "no new fault; 1 known") {
			t.Errorf("with no mutant: %v", r)
		}
	}
}

// This mutant needs a library whose waiting ranks give up their CPUs.
func TestMutantOnManyRanks(t *testing.T) {
	benchtest.Slow(t)
	wrapper := mpitest.MPICH5.Wrapper(t, "testdata/mpi_mutants.c")
	cases := benchtest.PresetCases(t, "datatype", "mpi")(t, "mode=allgather/n=7/ranks=7")
	r := onMPI.CheckMutant(t, mpitest.MPICH5, wrapper, "many-ranks", "--cases", cases)
	if r.Status != 1 || !strings.Contains(r.Stdout, "      unpacked bytes") {
		t.Errorf("want a failure, got %v", r)
	}
}

// Each proof fails on a library that docs/findings.md accuses and passes on
// another, and the default preset finds the fault. One with no proof has a reproducer instead.
func TestFindings(t *testing.T) {
	benchtest.Long(t)
	cases := benchtest.PresetCases(t, "datatype", "mpi")
	ranks := map[string]int{"mpich-packed-fragments": 2, "intelmpi-displaced-gather": 2, "intelmpi-allgather-counts": 2}
	for _, f := range []struct {
		proof, where string
		faulty       mpitest.Library
		sound        []mpitest.Library
	}{
		{"", "layout=vector_2_1_-1:char/method=pack", mpitest.OpenMPI4, nil},
		{"", "trait=skewed/method=pack", mpitest.OpenMPI5, nil},
		{"", "trait=misaligned/method=send/ranks=1", mpitest.OpenMPI5, nil},
		{"", "trait=repadded/method=commit", mpitest.OpenMPI4, nil},
		{"", "layout=struct_1+1_0+0:char:resized*/trait=*hollow*/method=pack", mpitest.OpenMPI4, nil},
		{"", "layout=darray*/trait=hollow/method=commit", mpitest.OpenMPI4, nil},
		{"", "receive=dense/mode=alltoall/ranks=16", mpitest.OpenMPI4, nil},
		{"", "layout=contiguous_?:resized*/trait=hollow/method=commit", mpitest.MPICH5, nil},
		{"", "layout=struct*/trait=hollow/method=commit", mpitest.MPICH5, nil},
		{"", "trait=sticky/method=commit", mpitest.MPICH5, nil},
		{"", "trait=inverted/method=pack", mpitest.MPICH5, nil},
		{"mpich-cyclic-remnant", "trait=remnant,nested+remnant/method=commit", mpitest.MPICH5, []mpitest.Library{mpitest.OpenMPI4}},
		{"", "layout=particle/mode=probed", mpitest.MPICH5, nil},
		{"", "layout=record/method=pack/origin=bottom", mpitest.MPICH5, nil},
		{"mpich-packed-fragments", "layout=record/source=packed", mpitest.MPICH4, []mpitest.Library{mpitest.MPICH5}},
		{"mpich-get-elements-darray", "layout=darray*/trait=nested/mode=probed", mpitest.MPICH5, []mpitest.Library{mpitest.OpenMPI4}},
		{"", "trait=nested/mode=probed", mpitest.MPICH5, nil},
		{"intelmpi-cyclic-rows", "layout=darray_1_4+6_*/method=pack", mpitest.IntelMPI, []mpitest.Library{mpitest.MPICH5}},
		{"intelmpi-empty-block", "layout=struct_0+1_*/method=commit", mpitest.IntelMPI, []mpitest.Library{mpitest.MPICH5}},
		{"intelmpi-displaced-gather", "layout=hvector_3_1_-8:i32/mode=gather/ranks=2", mpitest.IntelMPI, []mpitest.Library{mpitest.MPICH5}},
		{"intelmpi-allgather-counts", "n=600/receive=dense/mode=allgather", mpitest.IntelMPI, []mpitest.Library{mpitest.MPICH5}},
	} {
		t.Run(f.where, func(t *testing.T) {
			if f.proof != "" {
				proves(t, f.proof, max(ranks[f.proof], 1), f.faulty, f.sound...)
			}
			if r := onMPI.Check(t, nil, f.faulty.Path(t), "--cases", cases(t, f.where)); r.Status != 1 {
				t.Errorf("the default preset misses it: %v", r)
			}
		})
	}
}
