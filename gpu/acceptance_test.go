package gpu_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/algos/thrust"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// With these in place of hpcbench and nvcc, the variables OURS, PLAIN and CHECK
// decide what the acceptance script finds.
var fakes = map[string]string{
	"hpcbench": `case "$1 $3" in
		"check fft") exit "${CHECK:-0}" ;;
		run*) for time in $OURS; do echo "BenchmarkA/n=1 5 $time ns/op"; done >"$7" ;;
	esac`,
	"nvcc": `printf '#!/bin/sh\necho "$PLAIN"\n' >"$5" && chmod +x "$5"`,
}

func TestAcceptanceJudges(t *testing.T) {
	dir := t.TempDir()
	for name, text := range fakes {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+text+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		variables, want string
		status          int
	}{
		{"OURS=9000 1019 1039 1,PLAIN=A/n=1 1000", "+2.9%", 0},
		{"OURS=1031,PLAIN=A/n=1 1000", "+3.1%  FAIL", 1},
		{"OURS=969,PLAIN=A/n=1 1000", "-3.1%  FAIL", 1},
		{"OURS=1000,PLAIN=B/n=1 1000", "FAIL: compare", 1},
		{"OURS=1000,PLAIN=A/n=1 1000,CHECK=1", "FAIL: check", 1},
	} {
		env := append(strings.Split(c.variables, ","), "PATH="+dir+":"+os.Getenv("PATH"))
		result := benchtest.Command(t, env, "../scripts/gpu-acceptance", "hpcbench", t.TempDir(), "check", "run", "compare")
		if result.Status != c.status || !strings.Contains(result.Stdout, c.want) {
			t.Errorf("%s: want %q and exit status %d, got %v", c.variables, c.want, c.status, result)
		}
	}
}

// acceptanceSteps runs the script's other steps on one GPU of the stand-in, whose own fault takes
// the place of gpu-sticky.h. Without that fault the step must fail.
func acceptanceSteps(t *testing.T, env []string) {
	benchtest.Long(t)
	programs := slices.IndexFunc(env, func(v string) bool { return strings.HasPrefix(v, "PATH=") })
	env[programs] += ":" + os.Getenv("PATH")
	accept := func(variable string, steps ...string) benchtest.Result {
		args := append([]string{benchtest.Binary(t), t.TempDir()}, steps...)
		return benchtest.Command(t, append(slices.Clip(env), "STANDIN_DEVICES=1", variable), "../scripts/gpu-acceptance", args...)
	}
	if result := accept("STANDIN_FAULT=sticky@4801", "sensors", "devices", "prebuilt", "sticky"); result.Status != 0 {
		t.Error(result)
	}
	contains(t, accept("STANDIN_FAIL=nvmlDeviceGetClockInfo=3", "sensors", "sticky").Stdout, "FAIL: sensors sticky")
}

func TestStickyFaultCompiles(t *testing.T) {
	benchtest.Long(t)
	header, err := filepath.Abs("../scripts/gpu-sticky.h")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("NVCC_APPEND_FLAGS", "--pre-include "+header)
	t.Setenv("HPCBENCH_CACHE", filepath.Join(t.TempDir(), "cache"))
	toolchain, err := thrust.OnGPU(thrust.CUB, filepath.Join(benchtest.Conda(t, "cuda13"), "bin", "nvcc"), 90)
	if err != nil {
		t.Fatal(err)
	}
	library, err := toolchain.Build(thrust.Unit{Family: thrust.Vector, Instantiations: []string{"u32"}}, func() func() { return func() {} })
	if err != nil {
		t.Fatal(err)
	}
	if code, _ := os.ReadFile(library); !strings.Contains(string(code), "write_astray") {
		t.Error("the shim lacks the faulty kernel")
	}
}

func TestPlainLoopCompiles(t *testing.T) {
	benchtest.Long(t)
	for _, release := range []string{"cuda12", "cuda13"} {
		nvcc := filepath.Join(benchtest.Conda(t, release), "bin", "nvcc")
		benchtest.Compile(t, nvcc, "plain", "-std=c++17", "-arch=sm_90", "../scripts/gpu-plain.cu", "-lcublas", "-lcufft")
	}
}
