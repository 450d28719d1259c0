//go:build linux

package shim_test

import (
	"fmt"
	"os/exec"
	"syscall"
	"testing"

	"github.com/hpcbench/hpcbench/algos/thrust"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// TestPeakMemory times cases of ten times the standard preset's sizes.
func TestPeakMemory(t *testing.T) {
	benchtest.Long(t)
	requireBackends(t, thrust.OpenMP, thrust.TBB)
	for _, c := range []struct {
		name     string
		n, bytes int // bytes counts one element of each array of the call
	}{
		{"Sort/type=u32", 10 << 20, 4},
		{"Sort/type=u32/op=pairs", 10 << 20, 8},
		{"Scan/op=sum/type=u32", 80 << 20, 8},
		{"Scan/op=sum/type=u32/kind=segmented", 10 << 20, 9},
		{"Reduce/call=fold/op=sum/type=u32", 20 << 20, 4},
		{"Reduce/call=fold/op=affine/type=u32", 10 << 20, 8},
		{"Vector/op=fill/type=u32", 20 << 20, 4},
		{"Vector/op=gather/type=u32", 10 << 20, 12},
		{"Vector/op=unique/type=u32", 10 << 20, 8},
	} {
		for _, impl := range []string{"go", "thrust-omp", "thrust-tbb"} {
			peak := func(n int) float64 {
				cmd := exec.CommandContext(t.Context(), benchtest.Binary(t), "run", "--count", "1", "--case", fmt.Sprintf("%s/impl=%s/n=%d", c.name, impl, n))
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Fatalf("%v: %v\n%s", cmd.Args, err, out)
				}
				return float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024
			}
			peak(1) // so that the compiler's memory does not count
			ratio := peak(c.n) / float64(c.n*c.bytes)
			t.Logf("%s on %s: %.1f times its data", c.name, impl, ratio)
			if ratio >= 4 {
				t.Error("want under 4")
			}
		}
	}
}
