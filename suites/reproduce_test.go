package suites_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
)

// These tests write programs for cases that do not fail, as if they had failed in each possible
// way. Each must compile without a warning and pass, or it could confirm a fault that is not there.
// Many programs are joined into one, which saves most of the compiler's time and of the launcher's.

// symptoms are the properties for which a program checks more than its result.
var symptoms = []string{
	"", "guard zones", "inputs unchanged", "gaps untouched", "padding untouched", "floating-point modes unchanged",
	"no answer", "the call returned an error", "counts of a message", "status of a message", "room for packing", "bounds of a type",
	"NaN and infinity propagate", "accuracy of the transform", "sizes of predefined types",
}

var strict = []string{"-Wall", "-Wextra", "-Werror"}

// A sample is the program of a case.
type sample struct {
	bench.Program
	name  string
	ranks int
}

// samples returns the programs of some small cases of the default preset. A case is taken if it
// has a value of an axis that no earlier one had beside its own value of the first axis.
func samples(t *testing.T, suite, impl string, library bench.Info, most int) (all []sample) {
	t.Helper()
	items := smallCases(t, suite, impl, library.Version)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	seen := map[string]bool{}
	for _, paired := range []bool{false, true} {
		for _, item := range items {
			before := len(seen)
			for _, trait := range traitsOf(item.Case, paired) {
				seen[trait] = true
			}
			if len(seen) == before || len(all) == most {
				continue
			}
			f := bench.Failure{Case: item.Case, Seed: 1, Library: library, Threads: 2, Property: symptoms[len(all)%len(symptoms)], Detail: "MPI_Wait"}
			f.Refused = f.Property == "the call returned an error"
			if f.Property == "no answer" {
				f.Hang = time.Minute
			}
			p, err := item.Adapter.Reproduce(f)
			if err != nil {
				t.Fatalf("%s: %v", item.Name(), err)
			}
			all = append(all, sample{p, fmt.Sprintf("%s (%s)", item.Name(), f.Property), item.Ranks()})
		}
	}
	return all
}

var digits = regexp.MustCompile(`[-\d+]+`)

// traitsOf returns what a case has that may choose a branch of a template.
func traitsOf(c bench.Case, paired bool) (traits []string) {
	prefix := ""
	if paired {
		prefix = c.Get(c.Axes()[0].Name)
		if method, found := c.Lookup("method"); found {
			prefix = method + c.Get("mode")
		}
	}
	for _, axis := range c.Axes() {
		value := c.Get(axis.Name)
		if axis.Parse != nil && value != axis.Default && value != "0" && value != "1" {
			value, _, _ = strings.Cut(digits.ReplaceAllString(value, "#"), "_")
		}
		if axis.Name != "trait" && (!paired || axis.Name != "type" && axis.Name != "layout") {
			traits = append(traits, prefix+"/"+axis.Name+"="+value)
		}
	}
	return traits
}

// smallCases returns the quick cases that have a program, and in which a library has no known fault.
func smallCases(t *testing.T, suite, impl, version string) (items []sweep.Item) {
	selection := sweep.Selection{Suites: []string{suite}, Impls: []string{impl}, Preset: bench.Standard, Machine: benchtest.Small, Check: true}
	known := knownOn(t, version)
	for _, item := range casesOf(t, selection) {
		name := item.Name()
		faulty := slices.ContainsFunc(known, func(k *harness.Known) bool { return k.Cases.MatchName(name) })
		work := item.Def.Work(item.Case)
		small := item.Ranks() <= 3 && item.Repeat() <= 8 && item.Def.Memory(item.Case) < 40<<20 &&
			(work.Unit == bench.GigaflopRate && work.Amount < 2e-4 || work.Unit != bench.GigaflopRate && work.Amount < 1<<18)
		if item.Adapter.Reproduce != nil && small && !faulty && !strings.Contains(name, "/algorithm=") && !strings.Contains(name, "=device") {
			items = append(items, item)
		}
	}
	return items
}

func knownOn(t *testing.T, version string) (known []*harness.Known) {
	text, err := os.ReadFile("../docs/findings/known.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if k, err := harness.ParseKnown("", line); err == nil && k.Versions.MatchString(version) {
			known = append(known, k)
		}
	}
	return known
}

var (
	header = regexp.MustCompile(`(?m)^#include .*\n|^#define _DEFAULT_SOURCE.*\n`)
	// global matches the names that programs declare outside a function.
	global = regexp.MustCompile(`\b(main|RANKS|N|BATCH|rank|wrong|together|caller|element|operands|combine|load|store|idle|user_function|` +
		`make_others|make_other_plan|check|time_out|give_up|agree|compare|allocate|allocate_pages|buffers?|allocated|check_guards|` +
		`inputs?|frozen|freeze|check_inputs|fill|elements|target_of|\w*offset[\ds]?|narrow\w*|widened|Cblas\w+|` +
		`array_of|continues|plus|minus|times|constant|increase|twice_plus|product)\b`)
	// qualified matches such a name of a library's, once it has been renamed too.
	qualified = regexp.MustCompile(`(::[a-z]+)_\d+\b`)
)

// join writes one program that runs each of some, and returns its file. Its exit status is 0 if all pass.
func join(t *testing.T, programs []sample) string {
	var headers, bodies, calls strings.Builder
	for i, p := range programs {
		headers.WriteString(strings.Join(header.FindAllString(p.Source, -1), ""))
		body := global.ReplaceAllString(header.ReplaceAllString(p.Source, ""), fmt.Sprintf("${1}_%d", i))
		body = qualified.ReplaceAllString(body, "$1")
		body = strings.NewReplacer("MPI_Init(NULL, NULL);", "", "MPI_Finalize();", "").Replace(body)
		fmt.Fprintf(&bodies, "#undef EXPECT\n#undef CUB\n#line 1 %q\n%s", p.name, body)
		fmt.Fprintf(&calls, "printf(\"%%s\\n\", %q);\nfflush(stdout);\nif (main_%d())\nfailed = puts(\"FAILED\");\n", p.name, i)
	}
	start, end := "", ""
	if programs[0].ranks > 0 {
		start, end = "MPI_Init(NULL, NULL);", "MPI_Finalize();"
	}
	text := fmt.Sprintf("#define _DEFAULT_SOURCE 1\n%s%sint main(void) {\nint failed = 0;\n%s\n%s%s\nreturn failed != 0;\n}\n", &headers, &bodies, start, &calls, end)
	file := filepath.Join(t.TempDir(), "all"+programs[0].Extension)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

// passed matches the lines of a program that has passed, with its name.
var passed = regexp.MustCompile(`(?m)^(rank \d+: )?0 wrong\n`)

func wantPass(t *testing.T, r benchtest.Result) {
	t.Helper()
	if r.Status != 0 {
		r.Stdout = passed.ReplaceAllString(r.Stdout, "")
		t.Error(r)
	}
}

// sampleSize returns how many programs of a suite a test tries: some, or in the long tests all.
func sampleSize(some int) int {
	if os.Getenv("HPCBENCH_TEST_LONG") != "" {
		return -1
	}
	return some
}

func TestProgramsPassOnMPI(t *testing.T) {
	benchtest.Slow(t)
	l := mpitest.MPICH5
	byRanks := map[int][]sample{}
	for _, suite := range []string{"reduce", "datatype", "transfer"} {
		for _, s := range samples(t, suite, "mpi", bench.Info{Version: "MPICH 5.0.2", Path: l.Path(t)}, sampleSize(45)) {
			byRanks[s.ranks] = append(byRanks[s.ranks], s)
		}
	}
	for _, ranks := range slices.Sorted(maps.Keys(byRanks)) {
		t.Run(fmt.Sprint("ranks=", ranks), func(t *testing.T) {
			wantPass(t, l.Run(t, ranks, nil, l.Compile(t, append(strict, "-O0", "-std=c11", join(t, byRanks[ranks]))...)))
		})
	}
}

func TestProgramsPassOnBLASAndFFTW(t *testing.T) {
	benchtest.Slow(t)
	for suite, l := range map[string]struct{ impl, file, options string }{
		"gemm": {"blas", "lib/*/blas/libblas.so.3", "-fopenmp"},
		"fft":  {"fftw", "lib/*/libfftw3.so.3", "-lfftw3f -lfftw3_threads -lfftw3f_threads"},
	} {
		t.Run(suite, func(t *testing.T) {
			path := benchtest.Installed(t, "", l.file)
			programs := samples(t, suite, l.impl, bench.Info{Path: path}, sampleSize(30))
			options := slices.Concat(strict, []string{"-O0", "-std=c11", join(t, programs), path, "-Wl,-rpath," + filepath.Dir(path), "-lm"}, strings.Fields(l.options))
			wantPass(t, benchtest.Command(t, nil, benchtest.Compile(t, "cc", "all", options...)))
		})
	}
}

func samplesOnThrust(t *testing.T, impl string, most int) (programs []sample) {
	for _, suite := range []string{"sort", "scan", "reduce", "vector"} {
		programs = append(programs, samples(t, suite, impl, bench.Info{Version: "Thrust 1.17.2"}, most)...)
	}
	return programs
}

func TestProgramsPassOnThrust(t *testing.T) {
	benchtest.Long(t)
	for impl, most := range map[string]int{"thrust-omp": 30, "thrust-tbb": 2} {
		t.Run(impl, func(t *testing.T) {
			programs := samplesOnThrust(t, impl, most)
			build := programs[0].Here
			options := slices.Concat(build.Compiler[1:], strict, []string{"-O0", join(t, programs)}, build.Libraries)
			wantPass(t, benchtest.Command(t, []string{"OMP_NUM_THREADS=2"}, benchtest.Compile(t, build.Compiler[0], "all", options...)))
		})
	}
}

// With no GPU, the programs for one can only be compiled.
func TestProgramsCompileForCUDA(t *testing.T) {
	benchtest.Long(t)
	nvcc := filepath.Join(benchtest.Conda(t, "cuda13"), "bin", "nvcc")
	none := bench.Info{}
	for name, programs := range map[string][]sample{
		"thrust and cub": slices.Concat(samplesOnThrust(t, "thrust", 3), samplesOnThrust(t, "cub", 8)),
		"cublas":         samples(t, "gemm", "cublas", none, 30),
		"cufft":          samples(t, "fft", "cufft", none, 30),
		"cuda":           samples(t, "vector", "cuda", none, 30),
	} {
		t.Run(name, func(t *testing.T) {
			benchtest.Compile(t, nvcc, "all.o", "-c", "-O0", "-ccbin=/usr/bin/g++", "-Werror=all-warnings", "-Xcompiler=-Wall,-Werror", join(t, programs))
		})
	}
}
