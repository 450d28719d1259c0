package gemm

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// mutants are the faults of testdata/mutant.c, and whether netlib's tester finds
// each. It misses most, since its sizes stop at 9 and its inputs hold no NaN.
var mutants = map[string]bool{
	"beta_zero_reads_c":          false,
	"empty_k_returns":            true,
	"alpha_zero_reads_b":         false,
	"imaginary_alpha_is_zero":    false,
	"beta_near_one_is_one":       false,
	"tiny_beta_is_zero":          false,
	"conjugate_is_lost":          true,
	"flushes_subnormals":         false,
	"infinity_becomes_nan":       false,
	"drops_one_bit":              false,
	"tf32_when_large":            false,
	"short_tail_of_m":            false,
	"short_tail_of_k":            false,
	"beta_in_every_block":        false,
	"one_skinny_kernel":          false,
	"threads_lose_a_column":      false,
	"one_element_in_single":      false,
	"short_leading_dimension":    false,
	"misaligned_c_keeps_first":   false,
	"clears_the_padding":         true,
	"scales_b_in_place":          false,
	"reads_past_a":               false,
	"shares_its_panel":           false,
	"keeps_a_stale_panel":        false,
	"tires_after_1024_calls":     false,
	"nan_is_left_unwritten":      false,
	"large_nan_becomes_zero":     false,
	"large_nan_spreads":          false,
	"large_flushes_subnormals":   false,
	"overflows_early":            false,
	"beta_within_a_tolerance":    false,
	"minus_zero_reads_c":         false,
	"lowercase_c_is_t":           false,
	"same_pointer_is_symmetric":  false,
	"one_corner_of_a_tile":       false,
	"large_conjugates_are_lost":  false,
	"long_dot_is_not_conjugated": false,
	"reads_before_b":             false,
	"restores_a":                 false,
	"leaves_rounding_upward":     false,
}

// isolated are the mutants that need a worker of their own, since they crash or damage
// their thread. Each has a pattern of the default preset's cases, and a part of their report.
var isolated = map[string]struct{ cases, report string }{
	"scales_b_in_place":      {"type=f64/alpha=other", "the call changed it"},
	"reads_past_a":           {"type=c128/n=23x*", crash},
	"reads_before_b":         {"type=f64/pages=locked", crash},
	"restores_a":             {"type=c128/pages=locked", crash},
	"leaves_rounding_upward": {"type=c64/n=17x*", "rounds in one direction"},
}

const crash = `"status":"crash"`

func mutant(t *testing.T, fault string) string {
	t.Helper()
	return benchtest.SharedLibrary(t, "libmutant.so", "-DFAULT="+fault, "testdata/mutant.c", debianOpenBLAS.path(t), "-fopenmp", "-ldl", "-lm")
}

func TestMutants(t *testing.T) {
	benchtest.Slow(t)
	presetCases := benchtest.PresetCases(t, "gemm", "blas")
	for fault, found := range mutants {
		t.Run(fault, func(t *testing.T) {
			benchtest.LongUnlessSampled(t)
			t.Parallel()
			s := benchtest.Of(Suite, "blas")
			s.Config.Path = mutant(t, fault)
			if fails := netlibTesterFails(t, s.Config.Path); fails != found {
				t.Errorf("netlib's tester finds the fault: %v, want %v", fails, found)
			}
			want, alone := isolated[fault]
			if !alone {
				s.Caught(t)
				return
			}
			result := benchtest.Hpcbench(t, nil, "check", "--cases", presetCases(t, want.cases), "--blas", s.Config.Path, "--format", "json")
			if result.Status != 1 || !strings.Contains(result.Stdout, want.report) {
				t.Fatalf("no %s: exit status %d\n%s", want.report, result.Status, result.Stderr)
			}
		})
	}
}

// sideOfMillions matches a sweep that has one.
var sideOfMillions = regexp.MustCompile(`/n=[\dx]*\d{7}`)

// mutantsOfScale has the sweeps that are meant for each of some faults.
var mutantsOfScale = map[string]*regexp.Regexp{
	"millions_of_rows":        sideOfMillions,
	"millions_of_columns":     sideOfMillions,
	"millions_of_terms":       sideOfMillions,
	"trusts_its_thread_count": regexp.MustCompile(`/granted=one`),
}

// The part of the default preset that is meant for each of these faults catches it,
// and the same mutant is right on smaller cases that get all their threads.
func TestMutantsOfScale(t *testing.T) {
	benchtest.Slow(t)
	for fault, part := range mutantsOfScale {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			s := benchtest.Of(Suite, "blas")
			s.Config.Path = mutant(t, fault)
			s.Passes(t, "type=f64/n=301x299x203,70001x2x3,2x70001x3,3x2x70001/data=exact/threads=3")
			sweeps := slices.DeleteFunc(s.Checked(bench.Standard), func(sweep bench.Sweep) bool { return !part.MatchString(string(sweep)) })
			err := s.Fault(t, sweeps...)
			if _, wrong := errors.AsType[*bench.Wrong](err); !wrong {
				t.Fatalf("the default preset found no wrong result: %v", err)
			}
		})
	}
}

// The code that all mutants share must be right, or every mutant would be caught for that.
func TestMutantWithoutFaultPasses(t *testing.T) {
	benchtest.Slow(t)
	s := benchtest.Of(Suite, "blas")
	s.Config.Path = mutant(t, "right")
	s.Passes(t, s.Checked(bench.Standard)...)
	if netlibTesterFails(t, s.Config.Path) {
		t.Error("netlib's tester fails")
	}
}

// otherTests matches the switches of the tester's input for error exits and for
// the routines beside gemm.
var otherTests = regexp.MustCompile(`(?m)^T( .*ERROR EXITS)|^(\w(?:SY|HE|TR)\w+ +)T`)

// netlibTesterFails runs the level 3 tester of each type, as Debian configures it.
func netlibTesterFails(t *testing.T, library string) bool {
	t.Helper()
	for _, letter := range []string{"s", "d", "c", "z"} {
		tester := exec.CommandContext(t.Context(), benchtest.File(t, "/usr/lib/*/blas/xblat3"+letter))
		input, err := os.ReadFile(filepath.Join(filepath.Dir(tester.Path), letter+"blat3.in"))
		if err != nil {
			t.Fatal(err)
		}
		tester.Stdin = strings.NewReader(otherTests.ReplaceAllString(string(input), "${2}F${1}"))
		tester.Dir = t.TempDir()
		tester.Env = append(os.Environ(), "LD_PRELOAD="+library)
		if log, err := tester.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, log)
		}
		summary, err := os.ReadFile(filepath.Join(tester.Dir, letter+"blat3.out"))
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(summary), "GEMM  PASSED THE COMPUTATIONAL TESTS") {
			return true
		}
	}
	return false
}
