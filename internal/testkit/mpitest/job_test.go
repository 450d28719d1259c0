package mpitest_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
)

var families = []mpitest.Library{mpitest.OpenMPI4, mpitest.MPICH4}

// allreduces selects three cases, of which testdata/trouble.c spoils the second.
var allreduces = strings.Fields("--suite reduce --impl mpi --preset quick --set call=allreduce --set n=6,7,8")

func args(command string, more ...string) []string {
	return slices.Concat(strings.Fields(command), allreduces, more)
}

// inJob runs hpcbench as the tasks of a job.
func inJob(t *testing.T, l mpitest.Library, env []string, args ...string) benchtest.Result {
	t.Helper()
	return l.Run(t, 2, env, append([]string{benchtest.Binary(t)}, args...)...)
}

// expect checks a result against a status, and against patterns that must each match once.
func expect(t *testing.T, r benchtest.Result, status int, patterns ...string) {
	t.Helper()
	if r.Status != status {
		t.Fatalf("want exit status %d, got %v", status, r)
	}
	for _, pattern := range patterns {
		if n := len(regexp.MustCompile("(?m)"+pattern).FindAllString(r.Stdout+r.Stderr, -1)); n != 1 {
			t.Errorf("%d matches of %s in %v", n, pattern, r)
		}
	}
}

type entry struct{ Name, Status, Detail string }

func entries(t *testing.T, r benchtest.Result) (all []entry) {
	t.Helper()
	for line := range strings.Lines(r.Stdout) {
		var e entry
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatalf("%v in %v", err, r)
		}
		all = append(all, e)
	}
	return all
}

func TestLostRankCostsOneCase(t *testing.T) {
	mpitest.Each(t, families, func(t *testing.T, l mpitest.Library) {
		wrapper := l.Wrapper(t, "testdata/trouble.c")
		for _, c := range []struct {
			trouble, victim, status, detail string
			long                            bool
		}{
			{"killed", "1", "crash", "the launcher names rank 1 on ", false},
			{"stopped", "1", "timeout", "silent: rank 1 on ", false},
			{"killed", "0", "crash", "the launcher names rank 0 on ", true},
			{"stopped", "0", "timeout", "silent: rank 0 on ", true},
			{"asleep", "1", "timeout", "in the call under test: ranks 0, 1 on ", true},
		} {
			t.Run(c.trouble+c.victim, func(t *testing.T) {
				if c.long {
					benchtest.Long(t)
				}
				limit := "2s"
				if c.status == "crash" { // A launcher takes its time to end a job.
					limit = "1m"
				}
				pids := filepath.Join(t.TempDir(), "pids")
				r := benchtest.Hpcbench(t, []string{"TROUBLE=" + c.trouble, "VICTIM=" + c.victim, "PIDS=" + pids},
					args("run --count 2 --format json --set ranks=2", "--timeout", limit, "--mpi", wrapper)...)
				all := entries(t, r)
				if r.Status != 1 || len(all) != 3 || all[0].Status != "pass" || all[2].Status != "pass" ||
					all[1].Status != c.status || !strings.Contains(all[1].Detail, c.detail) {
					t.Errorf("want one %s that says %q, got %v", c.status, c.detail, r)
				}
				expectGone(t, pids)
			})
		}
	})
}

func TestDeathInFinalizeFailsTheCaseThatCausesIt(t *testing.T) {
	const name = "Reduce/impl=mpi/call=allreduce/op=sum/type=f64/ranks=2/n="
	wrapper := mpitest.MPICH4.Wrapper(t, "testdata/trouble.c")
	file := filepath.Join(t.TempDir(), "known.txt")
	known := func(n string) string {
		if err := os.WriteFile(file, []byte("Reduce/n="+n+" | * | aborts"), 0o600); err != nil {
			t.Fatal(err)
		}
		return "check --known " + file
	}
	with := func(trouble, command string) benchtest.Result {
		words := append(strings.Fields(command), "--mpi", wrapper)
		for _, n := range []string{"6", "7", "8"} {
			words = append(words, "--case", name+n)
		}
		return benchtest.Hpcbench(t, []string{"TROUBLE=" + trouble, "VICTIM=1", "ONCE=" + file}, words...)
	}
	expect(t, with("ending", "check"), 1, "^FAIL .*/n=7/", "the process died as it ended", "^2 verified, 1 failed")
	expect(t, with("together", "check"), 1, "^FAIL .*/n=7/", "several of the 2 cases", "^2 verified, 1 failed")
	expect(t, with("ending", "run --count 1"), 1, "^Benchmark.*/n=6/", "^--- FAIL: .*/n=7/", "^Benchmark.*/n=8/")
	expect(t, with("ending", known("7")), 0, "^2 verified, 0 failed, 0 skipped, 1 known")
	expect(t, with("always", "run --count 3"), 1, "^--- FAIL: ", "^2 verified, 1 failed")
	// The death needs 6 and 7. With the cases in this order, bisection cannot separate them from the known failure.
	expect(t, with("together", known("9")+" --case "+name+"6 --case "+name+"9"), 1, "^3 verified, 1 failed")
	expect(t, with("once", "check --format junit"), 2, "^ERROR +mpi: the worker failed as it ended", "^3 verified", `<testsuites .* errors="1"`)
}

func TestAnErrorOfMPICountsIfItRecurs(t *testing.T) {
	once := filepath.Join(t.TempDir(), "once")
	if err := os.WriteFile(once, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	env := []string{"TROUBLE=refused", "VICTIM=1"}
	command := args("run --count 1 --set ranks=2", "--mpi", mpitest.MPICH4.Wrapper(t, "testdata/trouble.c"))
	expect(t, benchtest.Hpcbench(t, env, command...), 1, "^2 verified, 1 failed", "failed on rank 1")
	expect(t, benchtest.Hpcbench(t, append(env, "ONCE="+once), command...), 2, "^2 verified, 0 failed", "^ERROR .*returned an error, but only once")
}

func TestAHangInFinalizeFails(t *testing.T) {
	benchtest.Long(t)
	expect(t, benchtest.Hpcbench(t, []string{"TROUBLE=endless", "VICTIM=1"},
		args("run --count 1 --set ranks=2 --timeout 5s", "--mpi", mpitest.MPICH4.Wrapper(t, "testdata/trouble.c"))...), 1, "^2 verified, 1 failed", "It did so twice")
}

func TestAReductionThatIsSeldomWrongGetsNoTiming(t *testing.T) {
	wrapper := mpitest.OpenMPI4.Wrapper(t, "testdata/trouble.c")
	for _, trouble := range []string{"idle", "rare"} {
		for _, place := range []string{"out", "in"} {
			r := benchtest.Hpcbench(t, []string{"TROUBLE=" + trouble, "VICTIM=1"}, args("run --count 1 --set ranks=2 --set place="+place, "--mpi", wrapper)...)
			expect(t, r, 1, `^--- FAIL: \S+/n=7/`, "^2 verified, 1 failed")
		}
	}
}

// PALS may tell a task its rank alone. Open MPI's launcher stands in for it.
func TestInJobOfUnknownSize(t *testing.T) {
	l := mpitest.OpenMPI4
	const asPALS = `export PALS_RANKID=$OMPI_COMM_WORLD_RANK; unset OMPI_COMM_WORLD_RANK OMPI_COMM_WORLD_SIZE; exec "$@"`
	command := slices.Concat([]string{"sh", "-c", asPALS, "sh", benchtest.Binary(t)}, args("run --count 1", "--mpi", l.Path(t)))
	expect(t, l.Run(t, 2, nil, command...), 0, "^goos: ", `^BenchmarkReduce/\S+/n=7/ranks=2\s`, "^PASS$")
}

func TestACrashLeavesNoSharedMemory(t *testing.T) {
	maps := filepath.Join(t.TempDir(), "maps")
	expect(t, benchtest.Hpcbench(t, []string{"TROUBLE=killed", "VICTIM=1", "MAPS=cat /proc/$PPID/maps >" + maps},
		args("run --count 1 --set ranks=2", "--mpi", mpitest.MPICH5.Wrapper(t, "testdata/trouble.c"))...), 1, "^2 verified, 1 failed")
	text, err := os.ReadFile(maps)
	segments := regexp.MustCompile(`/dev/shm/\S+`).FindAllString(string(text), -1)
	if len(segments) == 0 {
		t.Fatalf("the rank had no shared memory: %v", err)
	}
	for _, path := range segments {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s is left", path)
		}
	}
}

// expectGone gives the kernel a second to end the processes that a file lists.
func expectGone(t *testing.T, file string) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	end := time.Now().Add(time.Second)
	for pid := range strings.FieldsSeq(string(text)) {
		for {
			stat, err := os.ReadFile("/proc/" + pid + "/stat")
			if err != nil || strings.Contains(string(stat), ") Z ") {
				break
			}
			if time.Now().After(end) {
				t.Fatalf("a process is left: %s", stat)
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
}

func TestWrongLauncher(t *testing.T) {
	const separate = "the launcher started separate jobs of one rank, not one job of 2 ranks"
	library := mpitest.MPICH4.Path(t)
	launcher := mpitest.OpenMPI4.Launch(t, 2)
	expect(t, benchtest.Hpcbench(t, launcher.Env,
		args("run --set ranks=2", "--mpi", library, "--launcher", launcher.Command[0]+" -n {ranks}")...), 2, separate)
	expect(t, inJob(t, mpitest.OpenMPI4, nil, args("run", "--mpi", library)...), 2, separate)

	hydra := mpitest.MPICH4.Launch(t, 3).Command[0]
	expect(t, benchtest.Hpcbench(t, nil, args("run --set ranks=2", "--mpi", library, "--launcher", hydra+" -n 3")...), 2,
		"the launcher started 3 ranks, not 2")
}

func TestResultsNameTheLibraryOfTheRanks(t *testing.T) {
	hydra := mpitest.MPICH4.Launch(t, 2).Command[0]
	expect(t, benchtest.Hpcbench(t, nil, args("run --count 1", "--launcher", hydra+" -n {ranks}")...), 0, "^# mpi = MPICH")
}

func TestMixedLibraries(t *testing.T) {
	l := mpitest.MPICH4
	env := []string{"TROUBLE=version", "VICTIM=1"}
	command := args("run --set ranks=2", "--mpi", l.Wrapper(t, "testdata/trouble.c"))
	expect(t, benchtest.Hpcbench(t, env, command...), 2, "different libraries", "MPICH 3.4: rank 1 on ")
	expect(t, inJob(t, l, env, command...), 2, "different libraries", "MPICH 3.4: rank 1 on ")
}

func TestRanksDivideTheCPUs(t *testing.T) {
	cpus := runtime.NumCPU()
	if cpus < 2 || runtime.GOMAXPROCS(0) < 2 {
		t.Skip("ranks that share a CPU are not bound")
	}
	r := benchtest.Hpcbench(t, []string{"TROUBLE=binding"}, "check", "--case", "Reduce/call=allreduce/op=sum/type=f64/n=1/ranks=2",
		"--verbose", "--mpi", mpitest.MPICH4.Wrapper(t, "testdata/trouble.c"))
	expect(t, r, 0, fmt.Sprintf("rank 0 has %d CPUs", cpus/2), fmt.Sprintf("rank 1 has %d CPUs", cpus-cpus/2))
}

func TestSlowRankIsNamed(t *testing.T) {
	benchtest.Long(t) // The test needs idle CPUs.
	if runtime.NumCPU() < 2 {
		t.Skip("ranks that share a CPU are not compared")
	}
	l := mpitest.OpenMPI4
	r := benchtest.Hpcbench(t, []string{"TROUBLE=slow", "VICTIM=1"},
		args("run --count 8 --sample-time 20ms", "--mpi", l.Wrapper(t, "testdata/trouble.c"))...)
	expect(t, r, 0, "^SLOW", `^SLOW +rank 1 on \S+ took over twice as long[^(]+\(\S+/n=7/`)
}

func TestInJob(t *testing.T) {
	mpitest.Each(t, families, func(t *testing.T, l mpitest.Library) {
		wrapper := l.Wrapper(t, "testdata/trouble.c")
		// With no --mpi, the library is the launcher's.
		expect(t, inJob(t, l, nil, args("run --count 1")...), 0, "^goos: ", `^BenchmarkReduce/\S+/n=7/ranks=2\s`, "^PASS$")
		expect(t, inJob(t, l, []string{"TROUBLE=wrong", "VICTIM=1"}, args("run --count 1", "--mpi", wrapper)...), 1,
			`^--- FAIL: \S+/n=7/`, "wrong on rank 1 on ", `^BenchmarkReduce/\S+/n=8/`)
		expect(t, inJob(t, l, nil, args("run", "-o", filepath.Join(t.TempDir(), "absent", "file"))...), 2, "cannot write")
		expect(t, inJob(t, l, nil, args("run --set ranks=3")...), 2, "this job has 2 ranks")
	})
}

func TestInJobHang(t *testing.T) {
	l := mpitest.MPICH4
	r := inJob(t, l, []string{"TROUBLE=asleep", "VICTIM=1"}, args("run --timeout 2s", "--mpi", l.Wrapper(t, "testdata/trouble.c"))...)
	expect(t, r, 1, `/n=7/ranks=2: no answer on rank 1 on \S+: in the call under test`)
	r = inJob(t, l, []string{"TROUBLE=late", "VICTIM=1"}, args("run --count 1 --timeout 2s", "--mpi", l.Wrapper(t, "testdata/trouble.c"))...)
	expect(t, r, 2, "^ERROR +no verdict: no answer, but only once", "^2 verified, 0 failed")
}

func TestInJobSkipsKnownFailures(t *testing.T) {
	l := mpitest.MPICH4
	known := filepath.Join(t.TempDir(), "known")
	if err := os.WriteFile(known, []byte("Reduce/n=7 | * | fatal\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const name = "Reduce/call=allreduce/op=sum/type=f64/ranks=2/n="
	expect(t, inJob(t, l, []string{"TROUBLE=killed", "VICTIM=1"}, "check", "--case", name+"7", "--case", name+"8",
		"--known", known, "--verbose", "--mpi", l.Wrapper(t, "testdata/trouble.c")), 0, `^Reduce/\S+/n=8/ranks=2$`, "1 verified, 0 failed, 1 skipped")
}

func TestEachNodeRunsOnceAHost(t *testing.T) {
	benchtest.Slow(t)
	command := strings.Fields("run --each-node --count 1 --case Sort/impl=go/type=u32/n=100")
	const once = `^BenchmarkSort/\S*host=`
	mpitest.Each(t, families, func(t *testing.T, l mpitest.Library) {
		expect(t, inJob(t, l, nil, command...), 0, once, "^PASS$")
		launcher := l.Launch(t, 2).Command[0] + " -n {ranks}"
		expect(t, benchtest.Hpcbench(t, l.Launch(t, 2).Env, append(command, "--mpi", l.Path(t), "--launcher", launcher)...), 0, once, "^PASS$")
	})
	expect(t, benchtest.Hpcbench(t, nil, command...), 0, once, "this host alone")
}
