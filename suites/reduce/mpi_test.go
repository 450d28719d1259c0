package reduce_test

import (
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
)

const onMPI mpitest.Suite = "reduce"

func TestMPIQuick(t *testing.T) {
	mpitest.Each(t, mpitest.All, func(t *testing.T, l mpitest.Library) { onMPI.FailsOnlyKnown(t, l, "--preset", "quick") })
}

// TestMPITwentySeeds takes the other numbers of ranks.
func TestMPIDefaultPreset(t *testing.T) {
	benchtest.Slow(t)
	cases := benchtest.PresetCases(t, "reduce", "mpi")
	onMPI.FailsOnlyKnown(t, mpitest.MPICH5, "--cases", cases(t, "ranks=1,2,3,4,5,7"))
}

func TestMPITwentySeeds(t *testing.T) {
	benchtest.Long(t)
	onMPI.TwentySeeds(t)
}

func TestMutantsOfMPI(t *testing.T) {
	benchtest.Slow(t)
	const user = "results of a user operator"
	mutants := []struct{ name, where, property string }{
		{"assumes-commutative", "call=allreduce/op=affine/n=2/ranks=2", user},
		{"operator-table", "call=local/op=affine/alive=2000", user},
		{"cached-call", "call=allreduce/op=sum/repeat=3", "sums"},
		{"odd-tail", "call=allreduce/op=sum/n=300001", "sums"},
		{"unsigned-short", "call=allreduce/op=max/type=short/ranks=2", "least and greatest values"},
		{"bitwise-lxor", "call=allreduce/op=lxor/type=long/ranks=2", "logical operators"},
		{"maxloc-ties", "call=allreduce/op=maxloc/type=f64/ranks=2", "least and greatest values"},
		{"short-long-double", "call=allreduce/op=sum/type=longdouble/ranks=2", "sums"},
		{"flush-to-zero", "call=allreduce/op=sum/type=f32/ranks=2", "sums"},
		{"scratch-sendbuf", "call=allreduce/op=sum/n=8193", "inputs unchanged"},
		{"fifth-rank", "call=allreduce/op=sum/type=u32/n=10/ranks=5", "sums"},
		{"nonblocking-in-place", "call=allreduce/op=sum/n=6/ranks=3", "sums"},
		{"tree-from-root", "call=reduce/op=affine/n=2/ranks=3", user},
		{"non-root-recvbuf", "call=reduce/op=sum/n=1024", "inputs unchanged"},
		{"copies-gaps", "call=scan/op=affine/n=3/layout=padded/ranks=2", "gaps untouched"},
		{"world-order", "call=scan/op=sum/comm=reversed/ranks=2", "sums"},
		{"inclusive-exscan", "call=exscan/op=sum/n=512", "sums"},
		{"empty-part", "call=reducescatter/op=sum/n=1/ranks=2", "the process died"},
		{"unaligned-head", "call=local/op=max/type=f64", "least and greatest values"},
		{"conjugate-tail", "call=local/op=prod/type=c64", "products"},
		{"unwritten-ones", "call=allreduce/op=lor/type=int/n=254", "logical operators"},
		{"unwritten-ones", "call=allreduce/op=bor/type=i64/n=254", "bitwise operators"},
		{"unwritten-ones", "call=allreduce/op=max/type=u8/n=254", "least and greatest values"},
		{"unwritten-ones", "call=allreduce/op=sum/type=u32/n=254", "sums"},
		{"wide-int32", "call=allreduce/op=sum/type=i32/n=254", "sizes of predefined types"},
		{"cached-operand", "call=allreduce/op=sum/type=f64/n=64/repeat=3", "sums"},
		{"byte-counter", "call=allreduce/type=int/repeat=300", "sums"},
		{"one-schedule", "call=allreduce/op=sum/n=6/pending=3", "sums"},
		{"failing-wait", "call=allreduce/op=sum/n=2/pending=70", "the call returned an error: MPI_Wait"},
		{"waits-for-peers", "call=allreduce/op=sum/n=2/pending=70", "no answer"},
		{"uncounted-type", "call=allreduce/op=affine/n=6/handles=freed", "the process died"},
		{"empty-segment", "call=allreduce/op=affine/bundle=9000/ranks=2", user},
		{"refuses-null", "call=reduce/op=sum/n=1/unused=null", "the call returned an error: MPI_Reduce"},
		{"mutual-alignment", "call=allreduce/op=sum/type=f64/skew=recvbuf", "sums"},
		{"finite-sum", "call=allreduce/op=sum/type=f64/n=2051", "sums"},
		{"finite-product", "call=allreduce/op=prod/type=f64/n=2051", "products"},
		{"lor-by-sum", "call=local/op=lor/type=int", "logical operators"},
		{"size-window", "call=reduce/op=sum/type=f64/n=?????/ranks=2", "sums"},
		{"long-band", "call=allreduce/op=band/n=?????", "bitwise operators"},
		{"long-nonblocking", "call=allreduce/op=sum/n=70002", "sums"},
		{"three-ranks-long", "call=allreduce/op=sum/n=?????/ranks=3", "sums"},
		{"three-ranks-prod", "call=allreduce/op=prod/type=int/ranks=3", "products"},
		{"from-seven", "call=allreduce/op=sum/n=3/ranks=7", "sums"},
		{"above-sixteen", "call=exscan/op=sum/n=3/ranks=17", "sums"},
		{"root-of-remainder", "call=reduce/op=affine/n=3/root=3/ranks=7", user},
		{"prime-in-place", "call=reducescatter/op=sum/n=14/place=in/ranks=7", "sums"},
		{"long-on-many", "call=allreduce/op=sum/n=262147/ranks=7", "sums"},
		{"huge-vector", "call=allreduce/op=sum/n=4194306", "sums"},
	}
	wrapper := mpitest.MPICH5.Wrapper(t, "testdata/mpi_mutants.c")
	cases := benchtest.PresetCases(t, "reduce", "mpi")
	limit := func(mutant string) string {
		if mutant == "waits-for-peers" {
			return "2s"
		}
		return "1m"
	}
	var everywhere []string
	for _, m := range mutants {
		everywhere = append(everywhere, m.where)
		t.Run(m.name, func(t *testing.T) {
			benchtest.LongUnlessSampled(t)
			r := onMPI.CheckMutant(t, mpitest.MPICH5, wrapper, m.name, "--cases", cases(t, m.where), "--new-only", "--timeout", limit(m.name))
			if r.Status != 1 || !strings.Contains(r.Stdout, "      "+m.property) {
				t.Errorf("want a failure of %q, got %v", m.property, r)
			}
		})
	}
	// This mutant only uses freedoms that the standard gives.
	if r := onMPI.Check(t, []string{"MUTANT=legal"}, wrapper, "--cases", cases(t, everywhere...), "--new-only"); r.Status != 0 {
		t.Errorf("with no fault: %v", r)
	}
}

// Open MPI's maxima of MPI_OFFSET are known to be wrong on negative operands.
func TestKnownFaultHidesNoOther(t *testing.T) {
	benchtest.Slow(t)
	wrapper := mpitest.OpenMPI4.Wrapper(t, "testdata/mpi_mutants.c")
	cases := benchtest.PresetCases(t, "reduce", "mpi")
	r := onMPI.Check(t, []string{"MUTANT=behind-known"}, wrapper, "--cases", cases(t, "call=allreduce/op=max/type=offset/n=254/dist=extremes"), "--new-only")
	if r.Status != 1 || !strings.Contains(r.Stdout, "offset-as-unsigned") || !strings.Contains(r.Stdout, "NEW fault") {
		t.Errorf("want a failure, got %v", r)
	}
}

func TestFortranKindsMayDiffer(t *testing.T) {
	wrapper := mpitest.MPICH5.Wrapper(t, "testdata/mpi_mutants.c")
	r := onMPI.Check(t, []string{"MUTANT=wide-fortran"}, wrapper, "--preset", "quick")
	if r.Status != 0 || !strings.Contains(r.Stdout+r.Stderr, "does not fit") {
		t.Errorf("want a skip, got %v", r)
	}
}

// A finding is a fault that docs/findings.md lists, on one library that has it.
type finding struct {
	proof string // the program and its arguments, or "" if the fault has a reproducer instead
	ranks int
	where string // cases of the default preset that show it
	// faulty has the fault, and sound lacks it.
	faulty, sound mpitest.Library
	avx           bool // it needs Open MPI's vectorised operators
}

// prove checks that the proof fails on the faulty library and passes on the sound one.
func (f finding) prove(t *testing.T) {
	t.Helper()
	words := strings.Fields(f.proof)
	run := func(l mpitest.Library) benchtest.Result {
		program := l.Compile(t, "../../docs/findings/"+words[0]+".c")
		return l.Run(t, f.ranks, nil, append([]string{program}, words[1:]...)...)
	}
	faulty := run(f.faulty)
	sound := run(f.sound)
	if faulty.Status == 0 || sound.Status != 0 {
		t.Errorf("on %s: %v\non %s: %v", f.faulty.Name, faulty, f.sound.Name, sound)
	}
}

// This fault of Intel MPI shows only in the random cases of some seeds.
func TestFindingOfOtherSeeds(t *testing.T) {
	benchtest.Long(t)
	const name = "Reduce/impl=mpi/call=reduce/op=sum/type=f64/n=520/callback=go/layout=padded/ranks=2"
	finding{proof: "intelmpi-padded-sum", ranks: 2, faulty: mpitest.IntelMPI, sound: mpitest.MPICH5}.prove(t)
	if r := onMPI.Check(t, nil, mpitest.IntelMPI.Path(t), "--case", name); r.Status != 1 {
		t.Errorf("the check misses it: %v", r)
	}
	onMPI.FailsOnlyKnown(t, mpitest.IntelMPI, "--case", name)
}

func TestFindingsOnMPI(t *testing.T) {
	benchtest.Long(t)
	cases := benchtest.PresetCases(t, "reduce", "mpi")
	for _, f := range []finding{
		{"", 0, "call=local/op=min/type=ulong", mpitest.OpenMPI4, mpitest.OpenMPI5, false},
		{"", 0, "call=local/op=min/type=u32", mpitest.MPICH4, mpitest.MPICH5, false},
		{"", 0, "call=local/op=min/type=offset", mpitest.OpenMPI5, mpitest.MPICH4, false},
		{"", 0, "call=local/op=sum/type=u8", mpitest.OpenMPI5, mpitest.MPICH4, true},
		{"mpi-reduce-in-place", 2, "call=reduce/type=c128/place=in/root=1/ranks=2", mpitest.MPICH4, mpitest.MPICH5, false},
		{"", 0, "call=reducescatter/op=affine/n=2/layout=padded", mpitest.MPICH5, mpitest.OpenMPI4, false},
		{"mpi-displaced-sum allreduce 2000", 2, "call=allreduce/op=argmin/n=2000/layout=shifted,negative", mpitest.OpenMPI5, mpitest.MPICH4, false},
		{"mpi-displaced-sum ireduce 2000", 4, "call=reduce/mode=nonblocking/layout=shifted,negative/ranks=4", mpitest.OpenMPI5, mpitest.MPICH4, false},
		{"mpi-displaced-sum reduce 2", 2, "call=reduce/op=argmin/layout=shifted,negative/ranks=2", mpitest.MPICH5, mpitest.MPICH4, false},
		{"", 0, "comm=reversed/handles=freed", mpitest.OpenMPI5, mpitest.MPICH4, false},
		{"mpi-interleaved-sum", 2, "call=reduce,allreduce/layout=columns", mpitest.MPICH5, mpitest.MPICH4, false},
		{"mvapich-empty-allreduce", 2, "call=allreduce/op=affine/n=0/ranks=2", mpitest.MVAPICH, mpitest.MPICH5, false},
		{"", 0, "call=reducescatter/op=affine/n=2/layout=padded", mpitest.MVAPICH, mpitest.OpenMPI4, false},
		{"", 0, "call=reducescatter/op=affine/n=2/layout=padded", mpitest.IntelMPI, mpitest.OpenMPI4, false},
		{"mpi-displaced-sum reduce 2", 2, "call=reduce/op=argmin/layout=shifted,negative/ranks=2", mpitest.MVAPICH, mpitest.MPICH4, false},
		{"mpi-displaced-sum allreduce 2", 2, "call=allreduce/op=argmin/n=2/layout=shifted,negative", mpitest.IntelMPI, mpitest.MPICH4, false},
		{"mpi-interleaved-sum", 2, "call=reduce,allreduce/layout=columns", mpitest.MVAPICH, mpitest.MPICH4, false},
		{"mpi-interleaved-sum", 2, "call=reduce/layout=columns", mpitest.IntelMPI, mpitest.MPICH4, false},
	} {
		t.Run(f.where, func(t *testing.T) {
			if f.avx && !cpu.X86.HasAVX2 {
				t.Skip("this fault is in Open MPI's vectorised operators for x86")
			}
			if f.proof != "" {
				f.prove(t)
			}
			if r := onMPI.Check(t, nil, f.faulty.Path(t), "--cases", cases(t, f.where)); r.Status != 1 {
				t.Errorf("the default preset misses it: %v", r)
			}
		})
	}
}
