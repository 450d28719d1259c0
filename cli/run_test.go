package cli_test

import (
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/suites"
)

func TestRunHasEverySuiteOnRefAndGo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "my results.txt")
	r := benchtest.Hpcbench(t, nil, "run", "--suite", "all", "--impl", "ref,go", "--preset", "quick", "--count", "1", "--sample-time", "100us", "-o", path)
	expect(t, r, 0, "0 failed, 0 skipped")
	text := textOf(t, path)
	for _, suite := range suites.All() {
		if suite.Name == "Transfer" {
			continue // It has nothing to measure in one process.
		}
		for _, impl := range []string{"ref", "go"} {
			if !strings.Contains(text, "\nBenchmark"+suite.Name+"/impl="+impl+"/") {
				t.Errorf("no case of %s on %s", suite.Name, impl)
			}
		}
	}
	if !strings.HasSuffix(text, "\nPASS\n") || regexp.MustCompile(`(?m)^Benchmark\S*-\d+\s`).MatchString(text) {
		t.Errorf("want PASS at the end, and no name that ends in -digits:\n%s", text)
	}
	for line := range strings.Lines(r.Stdout) {
		if utf8.RuneCountInString(line) > report.Width+1 {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestEveryPresetHasEverySuiteOnEachImplementation(t *testing.T) {
	benchtest.Slow(t)
	for _, words := range [][]string{{"quick"}, {"standard"}, {"full"}, {"quick", "--check"}} {
		r := benchtest.Hpcbench(t, nil, append([]string{"list", "--preset"}, words...)...)
		expect(t, r, 0)
		for _, suite := range suites.All() {
			for _, adapter := range suite.Adapters {
				if prefix := suite.Name + "/impl=" + adapter.Impl.Name + "/"; !strings.Contains(r.Stdout, prefix) {
					t.Errorf("%v has no case of %s", words, prefix)
				}
			}
		}
	}
}

func TestBenchstatReadsResults(t *testing.T) {
	benchtest.Slow(t)
	var files []string
	for _, name := range []string{"old.txt", "new.txt"} {
		files = append(files, filepath.Join(t.TempDir(), name))
		expect(t, benchtest.Hpcbench(t, nil, "run", "--impl", "ref,go", "--count", "6", "--sample-time", "200us", "--label", name,
			"--case", "Gemm/type=f64/n=16", "--case", "Sort/type=u32/n=1024", "--case", "FFT/type=c128/n=64", "-o", files[len(files)-1]), 0)
	}
	for _, c := range []struct {
		args []string
		row  string
	}{
		{files, `Gemm/impl=go/type=f64/n=16 +\S+ ± +\d+% +\S+ ± +\d+% .*n=6\)`},
		{[]string{"-col", "/impl", files[0]}, `Gemm/type=f64/n=16 +\S+ ± +\d+% +\S+ ± +\d+% .*n=6\)`},
	} {
		r := benchtest.Command(t, nil, "go", append([]string{"tool", "benchstat"}, c.args...)...)
		expect(t, r, 0, "sec/op", "GFLOP/s", "keys/s")
		if r.Stderr != "" || strings.Count(r.Stdout, "goos:") != 1 || !regexp.MustCompile(c.row).MatchString(r.Stdout) {
			t.Errorf("want one comparison, with intervals and no warning: %v", r)
		}
	}
}

func TestAFaultCostsOneCase(t *testing.T) {
	benchtest.Slow(t)
	library := plainBLAS(t)
	for fault, property := range map[string]string{
		"WRONG": "C[8,0]", "WRONG_WHEN_WARM": "C[8,0]", "WRONG_LATER": "C[8,0]",
		"WRONG_RARELY": "C[8,0]", "WRONG_AT_RANDOM": "C[8,0]", "IDLE_MOSTLY": "= NaN", "ASSERT": "Assertion `*lda > m' failed",
		"OVERRUN": "past the end", "SCRIBBLE": "is an input",
		"CRASH": "the process died", "EXIT": "the process died", "HANG": "in the call under test",
	} {
		t.Run(fault, func(t *testing.T) {
			env := []string{fault + "=9", "PIDS=" + filepath.Join(t.TempDir(), "pids")}
			words := briefRun("8,9,10", "--blas", library, "--sample-time", "10ms")
			if fault == "HANG" {
				words = append(words, "--timeout", "2s")
			}
			r := benchtest.Hpcbench(t, env, words...)
			const name = "Gemm/impl=blas/type=f64/n="
			expect(t, r, 1, "--- FAIL: Benchmark"+name+"9", property, "2 verified, 1 failed", "run --case "+name+"9 --seed 1 --blas '"+library)
			if samplesOf(r.Stdout, name+"8") != 2 || samplesOf(r.Stdout, name+"9") != 0 || samplesOf(r.Stdout, name+"10") != 2 || !strings.HasSuffix(r.Stdout, "\nFAIL\n") {
				t.Errorf("want no sample of the faulty case, and all those of the others: %v", r)
			}
		})
	}
}

func TestResultsCountTheVerifiedCalls(t *testing.T) {
	for _, count := range []string{"1", "3", "12"} {
		r := benchtest.Hpcbench(t, nil, "run", "--case", "Gemm/impl=go/type=f64/n=4", "--count", count, "--sample-time", "200us")
		if expect(t, r, 0); !regexp.MustCompile(`(?m)^# Gemm/impl=go/type=f64/n=4: 1\d{3} calls verified$`).MatchString(r.Stdout) {
			t.Errorf("want a thousand calls in %s rounds: %v", count, r)
		}
	}
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	const sort = "Sort/impl=go/type=u32/n=8"
	expect(t, benchtest.Hpcbench(t, nil, "check", "--case", sort, "--blas", plainBLAS(t)), 0, "is not used: no selected case runs on it")
	cases := fileWith(t, "cases.txt", sort+"\nGemm/impl=go/type=f32/n=8")
	expect(t, benchtest.Hpcbench(t, nil, "check", "--cases", cases, "--suite", "sort,fft"), 0, "leaves out 1 of the named cases, such as Gemm/", "no case of the suite fft", "1 verified")
}

func TestMoreThreadsThanCPUsAreMarked(t *testing.T) {
	threads := "threads=" + strconv.Itoa(runtime.NumCPU()+1)
	words := []string{"run", "--count", "1", "--sample-time", "200us", "--case"}
	expect(t, benchtest.Hpcbench(t, nil, append(words, "Sort/impl=go/type=u32/n=8/"+threads)...), 0, "# oversubscribed = "+threads, "NOTE oversubscribed")
	if r := benchtest.Hpcbench(t, nil, append(words, "Sort/impl=go/type=u32/n=8")...); strings.Contains(r.Stdout+r.Stderr, "oversubscribed") {
		t.Errorf("all threads are too many: %v", r)
	}
}

func TestHangsCostNoSampleOfACaseThatPassed(t *testing.T) {
	benchtest.Slow(t)
	r := benchtest.Hpcbench(t, []string{"HANG_FROM=9"}, briefRun("8,9,10,11", "--blas", plainBLAS(t), "--timeout", "1s")...)
	expect(t, r, 1, "1 verified, 3 failed, 0 skipped")
	if samplesOf(r.Stdout, "Gemm/impl=blas/type=f64/n=8") != 2 {
		t.Errorf("want both samples of the sound case: %v", r)
	}
}

func TestALongSampleIsNoHang(t *testing.T) {
	benchtest.Slow(t)
	expect(t, benchtest.Hpcbench(t, nil, "run", "--case", "Sort/impl=go/type=u32/n=8", "--count", "1", "--sample-time", "1500ms", "--timeout", "1s"), 0, "1 verified")
}

func TestADashIsStandardOutput(t *testing.T) {
	const name = "Sort/impl=go/type=u32/n=8"
	r := benchtest.Hpcbench(t, nil, "run", "--case", name, "--count", "1", "-o", "-")
	if expect(t, r, 0); samplesOf(r.Stdout, name) != 1 {
		t.Errorf("want the results: %v", r)
	}
}

func TestResultsHoldNothingPrivateOrPrinted(t *testing.T) {
	library := plainBLAS(t)
	r := benchtest.Hpcbench(t, []string{"PRINT=8", "CRASH=9", "SECRET=hunter2", "OMP_PROC_BIND=false", "CUBLAS_EMULATE_DOUBLE_PRECISION=1", "CUBLAS_EMULATION_STRATEGY=eager"},
		briefRun("9,8", "--blas", library, "--label", "two\nBenchmarkLines 1 1 ns/op")...)
	expect(t, r, 1, "blas printed: BenchmarkForged", "OMP_PROC_BIND = false",
		"env.CUBLAS_EMULATE_DOUBLE_PRECISION = 1", "env.CUBLAS_EMULATION_STRATEGY = eager")
	host, _ := os.Hostname()
	private := []string{"Forged", "hunter2", filepath.Dir(library), "\nBenchmarkLines", "= " + host + "\n"}
	if me, err := user.Current(); err == nil {
		private = append(private, me.HomeDir+"/")
	}
	for _, text := range private {
		if strings.Contains(r.Stdout, text) {
			t.Errorf("the results hold %q:\n%s", text, r.Stdout)
		}
	}
	if strings.Contains(r.Stderr, "\033") {
		t.Errorf("a library commands the terminal: %q", r.Stderr)
	}
}

func TestLabelsPutLibrariesSideBySide(t *testing.T) {
	library := plainBLAS(t)
	r := benchtest.Hpcbench(t, nil, briefRun("8", "--blas", "one="+library, "--blas", "two="+library, "--format", "json")...)
	expect(t, r, 0)
	entries := entriesOf(t, r)
	for _, label := range []string{"one", "two"} {
		e := entries["Gemm/impl="+label+"/type=f64/n=8"]
		if flops := e.Rate * e.Time; e.Status != "pass" || len(e.Samples) != 2 || e.Unit != "GFLOP/s" || flops < 1023.9 || flops > 1024.1 {
			t.Errorf("want 2 samples of 1024 flops on %s: %v", label, r)
		}
	}
}

func TestBadInputIsRefusedAndLosesNothing(t *testing.T) {
	output := fileWith(t, "kept.txt", "kept")
	for words, cause := range map[string]string{
		"--suite sorts":                      `unknown suite "sorts"; choose from all, sort`,
		"--impl cobol":                       "choose from ref, go",
		"--suite sort --impl blas":           "no selected suite has the implementation blas",
		"--suite gemm,sort --impl blas":      "no case of the suite sort",
		"--suite gemm,sort --set type=u32":   "no case of the suite gemm",
		"--impl go,blas --set type=u32":      "no case of the implementation blas",
		"--impl go --mpi /nowhere/libmpi.so": "/nowhere/libmpi.so",
		"--suite sort --case Sort/impl=go/type=u32/n=8 --case Gemm/impl=go/type=f32/n=8": "leaves out the case Gemm/",
		"--set colour=red":             `unknown axis "colour"`,
		"--suite fft --set type=u32":   "choose from",
		"--set n=-1":                   "negative",
		"--set n=1e30":                 "too large",
		"--set n=2^64":                 "too large",
		"--set n=8..4":                 "smaller size first",
		"--set n":                      "AXIS=V1,V2",
		"--case Gemm/impl=go/type=f64": "needs a value for n",
		"--case Gemm/impl=go/type=f64/n=1e6x1e6x1e6": "too large",
		"--case Sort/impl=go/type=u64/n=2^44":        "TiB of memory",
		"--suite gemm --blas /nowhere/libblas.so":    "/nowhere/libblas.so",
		"--suite gemm --blas " + output:              output,
		"--suite gemm --blas a/b --blas c/d":         "its own LABEL=PATH",
		"--suite gemm --blas <b>=x.so":               "cannot stand in a case's name",
		"--preset huge":                              "choose from quick, standard, full",
		"--count 0":                                  "--count",
		"--timeout 0":                                "--timeout",
		"--launcher '":                               "--launcher",
		"--cases /nowhere":                           "/nowhere",
		"--cases /dev/null":                          "names no case",
		"--cases /dev/zero":                          "the limit is 1 MiB",
		"-o /nowhere/out.txt":                        "cannot write /nowhere/out.txt",
		"-o .":                                       "it is a folder",
		"--set n=1..1T --set batch=1..1T --set repeat=1..1T --set threads=1..4K": "the limit",
	} {
		r := benchtest.Hpcbench(t, nil, append([]string{"run", "-o", output}, strings.Fields(words)...)...)
		expect(t, r, 2, cause)
		if r.Stdout != "" || textOf(t, output) != "kept" {
			t.Errorf("%s wrote something: %v", words, r)
		}
	}
}

func TestListsAsPeopleSaveThem(t *testing.T) {
	const a, b = "Sort/impl=go/type=u32/n=8", "Scan/impl=go/op=sum/type=u32/n=1024"
	wide := "\xff\xfe" + strings.Join(strings.Split(a+"\r\n"+b, ""), "\x00") + "\x00"
	for _, text := range []string{a + "\n" + b, "# a note\r" + a + "\r\r" + b + "\r", "\ufeff" + a + "\r\n\r\n# a note\r\n  BenchmarkScan/n=1K/type=u32/op=sum/impl=go \r\n" + a, wide} {
		if r := benchtest.Hpcbench(t, nil, "list", "--cases", fileWith(t, "cases.txt", text)); r.Stdout != a+"\n"+b+"\n" {
			t.Errorf("%q: %v", text, r)
		}
	}
	expect(t, benchtest.Hpcbench(t, nil, "list", "--cases", fileWith(t, "cases.txt", a+"\nmake: done\n")), 2, "cases.txt:2", "unknown suite")
	expect(t, benchtest.Hpcbench(t, nil, "list", "--cases", fileWith(t, "cases.txt", a+"\r\n"+b+"\r\rmake: done")), 2, "cases.txt:4", "unknown suite")
}

func TestDoctor(t *testing.T) {
	library := plainBLAS(t)
	absent := []string{"--mpi", "/nowhere/libmpi.so"}
	expect(t, benchtest.Hpcbench(t, nil, append([]string{"doctor", "--blas", library}, absent...)...), 2, library, "mpi does not work", "/nowhere/libmpi.so")
}

func TestHelpAndCompletion(t *testing.T) {
	for _, command := range []string{"run", "check", "list", "doctor", "version"} {
		expect(t, benchtest.Hpcbench(t, nil, command, "--help"), 0, "Examples: hpcbench "+command)
	}
	expect(t, benchtest.Hpcbench(t, nil, "__complete", "run", "--suite", "sort,"), 0, "sort,gemm")
	expect(t, benchtest.Hpcbench(t, nil, "__complete", "run", "--set", "dist="), 0, "dist=uniform")
	expect(t, benchtest.Hpcbench(t, nil, "list", "gemm"), 0, "impl ref go blas", "(default nn)")
	expect(t, benchtest.Hpcbench(t, nil, "version"), 0, "hpcbench ", "go1.")
	expect(t, benchtest.Hpcbench(t, nil, "bogus"), 2, "unknown command")
}
