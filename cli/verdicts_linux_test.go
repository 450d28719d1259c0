package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// A started is a command of hpcbench that is still running.
type started struct {
	*exec.Cmd
	stdout, stderr string // files
}

func start(t *testing.T, env []string, words ...string) started {
	t.Helper()
	s := started{exec.CommandContext(t.Context(), benchtest.Binary(t), words...), fileWith(t, "stdout", ""), fileWith(t, "stderr", "")}
	open := func(path string) *os.File {
		file, err := os.Create(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = file.Close() })
		return file
	}
	s.Env, s.Stdout, s.Stderr = append(os.Environ(), env...), open(s.stdout), open(s.stderr)
	if err := s.Start(); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s started) result(t *testing.T) benchtest.Result {
	t.Helper()
	_ = s.Wait() // the status is in the result
	return benchtest.Result{Stdout: textOf(t, s.stdout), Stderr: textOf(t, s.stderr), Status: s.ProcessState.ExitCode()}
}

// awaitWorker returns the process that has written its number to a file.
func awaitWorker(t *testing.T, file string) int {
	t.Helper()
	eventually(t, "a worker reached the case", func() bool { return strings.HasSuffix(textOf(t, file), "\n") })
	pid, err := strconv.Atoi(strings.Fields(textOf(t, file))[0])
	if err != nil {
		t.Fatal(err)
	}
	return pid
}

func signalAll(t *testing.T, signal syscall.Signal, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		if err := syscall.Kill(pid, signal); err != nil {
			t.Fatal(err)
		}
	}
}

func TestASuspensionIsNoHang(t *testing.T) {
	benchtest.Slow(t)
	library := plainBLAS(t)
	for _, whole := range []bool{true, false} {
		t.Run("the coordinator too="+strconv.FormatBool(whole), func(t *testing.T) {
			t.Parallel()
			hung, hold := fileWith(t, "hung", ""), fileWith(t, "hold", "")
			s := start(t, []string{"HOLD=9", "HUNG=" + hung, "WHILE=" + hold}, briefCheck(library, "8,9,10", "--timeout", "2s")...)
			pids := []int{awaitWorker(t, hung)}
			if whole {
				pids = append(pids, s.Process.Pid)
			}
			signalAll(t, syscall.SIGSTOP, pids...)
			if whole {
				time.Sleep(3 * time.Second)
				signalAll(t, syscall.SIGCONT, pids...)
				time.Sleep(200 * time.Millisecond) // in which a plain timer would fire
			} else {
				eventually(t, "the stopped worker was replaced", func() bool { return ended(strconv.Itoa(pids[0])) })
			}
			if err := os.Remove(hold); err != nil {
				t.Fatal(err)
			}
			expect(t, s.result(t), 0, "3 verified, 0 failed")
		})
	}
}

func TestWhatDoesNotRecurIsNoVerdict(t *testing.T) {
	library := plainBLAS(t)
	for fault, want := range map[string]string{"HANG_ONCE": "no answer, but only once", "KILLED_ONCE": "the process died, but only once"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			env := func() []string { return []string{fault + "=9", "PIDS=" + fileWith(t, "pids", "")} }
			r := benchtest.Hpcbench(t, env(), briefCheck(library, "8,9,10", "--timeout", "1s", "--format", "json")...)
			expect(t, r, 2, "ERROR no verdict: "+want, "2 verified, 0 failed, 0 skipped, 1 without a verdict")
			if e := entriesOf(t, r)["Gemm/impl=blas/type=f64/n=9"]; e.Status != "error" {
				t.Errorf("want the status error: %v", r)
			}
			r = benchtest.Hpcbench(t, env(), briefRun("8,9", "--blas", library, "--timeout", "1s")...)
			expect(t, r, 2, want, "--- SKIP: BenchmarkGemm/impl=blas/type=f64/n=9")
			if strings.Contains(r.Stdout, "PASS") || strings.Contains(r.Stdout, "FAIL") || samplesOf(r.Stdout, "Gemm/impl=blas/type=f64/n=8") != 2 {
				t.Errorf("want the other case's samples, and no verdict: %v", r)
			}
		})
	}
}

func TestATimeOutThatRecursInALaterRoundIsAHang(t *testing.T) {
	benchtest.Slow(t)
	env := []string{"HANG_EVERY_OTHER=9", "PIDS=" + fileWith(t, "pids", "")}
	expect(t, benchtest.Hpcbench(t, env, briefRun("9", "--blas", plainBLAS(t), "--timeout", "1s")...), 1, "no answer", "0 verified, 1 failed")
}

func TestAStallUnderALimitOnMemoryNamesIt(t *testing.T) {
	benchtest.Slow(t)
	words := briefCheck(plainBLAS(t), "9", "--timeout", "1s")
	expect(t, inShell(t, `ulimit -v 4000000; HOARD=9 "$@"`, words...), 2, "no verdict: out of memory", "under ulimit -v 4000000")
	expect(t, inShell(t, `ulimit -v 400000000; HANG=9 "$@"`, words...), 1, "no answer", "ulimit -v 400000000 is in force")
}

func TestACacheThatCannotBeUsedAccusesNoLibrary(t *testing.T) {
	benchtest.File(t, "/usr/lib/*/libfftw3.so.3")
	words := []string{"check", "--case", "FFT/impl=fftw/type=c128/n=64"}
	shared := t.TempDir()
	if err := os.Chmod(shared, 0o770); err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{shared, "/proc/none"} {
		expect(t, benchtest.Hpcbench(t, []string{"HPCBENCH_CACHE=" + folder, "TMPDIR=" + t.TempDir()}, words...), 0, "1 verified")
	}
	if left, _ := os.ReadDir(shared); len(left) > 0 {
		t.Errorf("a folder that others can write holds %v", left)
	}
	// With this limit every disk is full. The output goes to a pipe.
	full := `trap '' XFSZ; ulimit -f 0; HPCBENCH_CACHE=` + filepath.Join(t.TempDir(), "cache") + ` TMPDIR=` + t.TempDir() + ` "$@"`
	expect(t, inShell(t, full, words...), 2, "no verdict: hpcbench could not run the case", "HPCBENCH_CACHE", "0 failed")
}

func TestAKilledRunKeepsItsRounds(t *testing.T) {
	const name = "Gemm/impl=blas/type=f64/n="
	library, output, hung := plainBLAS(t), fileWith(t, "out.txt", "kept"), fileWith(t, "hung", "")
	// In the third round the case of 8 is wrong, and then that of 9 hangs.
	s := start(t, []string{"WRONG_THIRD=8", "HANG_LATER=9", "HUNG=" + hung, "PIDS=" + fileWith(t, "pids", "")},
		briefRun("7,8,9", "--blas", library, "--count", "5", "-o", output)...)
	awaitWorker(t, hung)
	eventually(t, "the failure was saved", func() bool { return strings.Contains(textOf(t, output+".partial"), "--- FAIL") })
	signalAll(t, syscall.SIGKILL, s.Process.Pid)
	s.result(t)
	text := textOf(t, output+".partial")
	if textOf(t, output) != "kept" || samplesOf(text, name+"7") != 3 || samplesOf(text, name+"8") != 0 || samplesOf(text, name+"9") != 2 ||
		!strings.HasSuffix(text, "\n# cut short after round 2 of 5\n") {
		t.Errorf("want the old file, and beside it the samples of the cases that passed:\n%s", text)
	}
	expect(t, benchtest.Hpcbench(t, nil, "compare", output+".partial"), 0, "n=7")

	expect(t, benchtest.Hpcbench(t, nil, briefRun("7", "--blas", library, "-o", output)...), 0)
	if left, _ := filepath.Glob(output + "*"); len(left) != 1 {
		t.Errorf("a run that ended left %v", left)
	}
}

func TestAKilledCheckGoesOn(t *testing.T) {
	library := plainBLAS(t)
	// killedAt returns the output of a check that is killed at a size.
	killedAt := func(n string, signal syscall.Signal, words ...string) string {
		hung := fileWith(t, "hung", "")
		s := start(t, []string{"WRONG=3", "HANG=" + n, "HUNG=" + hung}, slices.Concat([]string{"check", "--blas", library, "--format", "json"}, words)...)
		awaitWorker(t, hung)
		before, _ := strconv.Atoi(n)
		eventually(t, "the verdicts were written", func() bool { return strings.Contains(textOf(t, s.stdout), "/n="+strconv.Itoa(before-1)+`"`) })
		signalAll(t, signal, s.Process.Pid)
		return s.result(t).Stdout
	}
	expectLeft := func(output, want string, flags ...string) {
		t.Helper()
		r := benchtest.Hpcbench(t, nil, slices.Concat([]string{"list", "--blas", library, "--cases", fileWith(t, "last.json", output)}, flags)...)
		if got := strings.Join(strings.Fields(strings.ReplaceAll(r.Stdout, "Gemm/impl=blas/type=f64/n=", "")), ","); got != want {
			t.Errorf("want the sizes %s, got %v after\n%s", want, r, output)
		}
	}
	selection := []string{"--impl", "blas", "--case", "Gemm/type=f64/n=1", "--set", "n=1,2,3,4,5,6,7,8,9", "--seed", "5"}
	first := killedAt("5", syscall.SIGKILL, selection...)
	expectLeft(first, "3,5,6,7,8,9")
	expectLeft(first, "3,5,6,7,8,9", selection...)
	expectLeft(first+`{"name":"Gemm/im`, "3,5,6,7,8,9")
	expectLeft(killedAt("5", syscall.SIGTERM, selection...), "3,5,6,7,8,9")

	second := killedAt("8", syscall.SIGKILL, "--cases", fileWith(t, "last.json", first))
	expectLeft(second, "3,8,9")
	expectLeft(first+second, "3,8,9")
	last := benchtest.Hpcbench(t, []string{"WRONG=3"}, "check", "--blas", library, "--format", "json", "--cases", fileWith(t, "last.json", second))
	expect(t, last, 1, "2 verified, 1 failed", "--seed 5")
	expectLeft(first+second+last.Stdout, "3")
	expect(t, benchtest.Hpcbench(t, nil, "check", "--blas", "other="+library, "--cases", fileWith(t, "last.json", first)), 2, "cannot go on with")
}

func TestGoingOnLosesNothingOfTheEarlierCheck(t *testing.T) {
	benchtest.Slow(t)
	library := plainBLAS(t)
	output := func(env []string, words ...string) string {
		return fileWith(t, "last.json", benchtest.Hpcbench(t, env, append(words, "--format", "json")...).Stdout)
	}
	wrong := []string{"WRONG=9"}
	failed := output(wrong, briefCheck(library, "9", "--seed", "7")...)
	expect(t, benchtest.Hpcbench(t, wrong, "check", "--blas", library, "--cases", failed), 1, "--seed 7")
	other := benchtest.SharedLibrary(t, "libother.so", "testdata/blas.c", "-lm")
	expect(t, benchtest.Hpcbench(t, nil, "check", "--blas", other, "--cases", failed), 0, "blas is now libother.so", "it was lib plain.so")

	hung := output([]string{"HANG_FROM=9"}, briefCheck(library, "9,10,11,12,13", "--timeout", "200ms")...)
	expect(t, benchtest.Hpcbench(t, nil, "check", "--blas", library, "--cases", hung), 0, "5 verified")

	// The first line alone is an output that was cut short. Thrust then loses its compiler.
	benchtest.File(t, "/usr/include/thrust/version.h")
	first, _, _ := strings.Cut(textOf(t, output(nil, "check", "--case", "Reduce/call=fold/op=sum/type=u32/n=8")), "\n")
	cut := fileWith(t, "cut.json", first)
	expect(t, benchtest.Hpcbench(t, []string{"PATH=/nowhere", "CXX="}, "check", "--cases", cut), 2, "thrust-omp")
	expect(t, benchtest.Hpcbench(t, nil, "run", "--cases", cut), 2, "names no case")
}
