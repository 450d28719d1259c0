package gpu_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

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
		result := benchtest.Command(t, env, "../scripts/gpu-acceptance", "hpcbench", t.TempDir())
		if result.Status != c.status || !strings.Contains(result.Stdout, c.want) {
			t.Errorf("%s: want %q and exit status %d, got %v", c.variables, c.want, c.status, result)
		}
	}
}

func TestPlainLoopCompiles(t *testing.T) {
	benchtest.Long(t)
	for _, release := range []string{"cuda12", "cuda13"} {
		nvcc := filepath.Join(benchtest.Conda(t, release), "bin", "nvcc")
		benchtest.Compile(t, nvcc, "plain", "-std=c++17", "-arch=sm_90", "../scripts/gpu-plain.cu", "-lcublas", "-lcufft")
	}
}
