package fft

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/isatest"
)

func mklPath(t *testing.T) string {
	return benchtest.File(t, filepath.Join(benchtest.Conda(t, "mkl"), "lib", "libmkl_rt.so*"))
}

func TestCheckPasses(t *testing.T) {
	benchtest.Slow(t)
	for _, impl := range []string{"ref", "go", "fftw"} {
		t.Run(impl, func(t *testing.T) {
			subject := benchtest.Of(Suite, impl)
			subject.Passes(t, subject.Checked(bench.Standard)...)
		})
	}
	t.Run("mkl", func(t *testing.T) {
		benchtest.Long(t)
		subject := benchtest.Of(Suite, "fftw")
		subject.Config.Path = mklPath(t)
		subject.Passes(t, subject.Checked(bench.Standard)...)
	})
}

func TestCheckPassesOnEveryInstructionSet(t *testing.T) {
	for name, preset := range map[string]bench.Preset{"quick": bench.Quick, "standard": bench.Standard} {
		t.Run(name, func(t *testing.T) {
			if preset == bench.Standard {
				benchtest.Long(t)
			}
			isatest.Each(t, func(t *testing.T) {
				subject := benchtest.Of(Suite, "go")
				subject.Passes(t, subject.Checked(preset)...)
			})
		})
	}
}

func TestTwentySeedsAccuseNoLibrary(t *testing.T) {
	benchtest.Long(t)
	libraries := []string{"--fftw", "fftw=" + benchtest.File(t, "/usr/lib/*/libfftw3.so.3"), "--fftw", "mkl=" + mklPath(t)}
	for seed := 1; seed <= 20; seed++ {
		args := []string{"check", "--suite", "fft", "--impl", "fftw,mkl", "--seed", strconv.Itoa(seed)}
		result := benchtest.Hpcbench(t, nil, append(args, libraries...)...)
		if result.Status != 0 {
			t.Errorf("seed %d: %v", seed, result)
		}
	}
}

func TestImpossibleCasesAreRefused(t *testing.T) {
	for name, want := range map[string]string{
		"type=c64/n=8/place=in/stride=1x2": "one layout",
		"type=f32/n=8/place=in/stride=2":   "stride=1",
		"type=c64/n=8/example=sawtooth":    "the example is",
		"type=c64/n=8/place=in/gap=0x1":    "one layout",
		"type=c64/n=8/callers=257":         "256",
		"type=c64/n=8/callers=2/plans=2":   "one plan",
		"type=c64/n=8/differ=detail":       "several plans",
		"type=c64/n=8/offset=1025":         "1024",
		"type=c64/n=8/plans=65537":         "65536",
		"type=c64/n=1Mx1Mx1K/batch=1K":     "over 2^52",
	} {
		result := benchtest.Hpcbench(t, nil, "check", "--case", "FFT/impl=go/"+name)
		if result.Status != 2 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%s: %v\nwant status 2 and %q", name, result, want)
		}
	}
}

func TestAnFFTWWithoutThreadsIsRecordedAsSerial(t *testing.T) {
	benchtest.Slow(t)
	// The threads of one precision are missing.
	folder := t.TempDir()
	for _, name := range []string{"libfftw3.so.3", "libfftw3f.so.3", "libfftw3_threads.so.3"} {
		if err := os.Symlink(benchtest.Installed(t, "fftw", "lib/"+name), filepath.Join(folder, name)); err != nil {
			t.Fatal(err)
		}
	}
	run := func(rest string) benchtest.Result {
		return benchtest.Hpcbench(t, nil, "run", "--count", "1", "--format", "bench", "--fftw", filepath.Join(folder, "libfftw3.so.3"),
			"--case", "FFT/impl=fftw/type=c64/n=64/planner=estimate"+rest)
	}
	if r := run(""); r.Status != 0 || !strings.Contains(r.Stdout, ", serial\n") {
		t.Error(r)
	}
	if r := run("/threads=2"); r.Status != 2 || !strings.Contains(r.Stderr, "serial build") {
		t.Error(r)
	}
}
