package bench_test

import (
	"fmt"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
)

func TestGPUPlacementsHaveARankForEachGPU(t *testing.T) {
	for _, c := range []struct {
		gpus, hosts, ranks int
		onGPUs, onMemory   string
	}{
		{0, 1, 64, "[{1 1}]", "[]"},
		{1, 1, 64, "[{1 1}]", "[{2 1}]"},
		{8, 1, 128, "[{2 1} {8 1}]", "[{2 1} {8 1}]"},
		{8, 1, 4, "[{2 1} {4 1}]", "[{2 1} {4 1}]"},
		{1, 16, 2048, "[{2 2} {16 16}]", "[{2 2} {16 16}]"},
		{4, 100, 12800, "[{2 1} {2 2} {4 1} {100 100} {400 100}]", "[{2 1} {2 2} {4 1} {100 100} {400 100}]"},
	} {
		m := bench.Machine{Cores: 128, GPUs: c.gpus, Hosts: c.hosts, Ranks: c.ranks}
		onGPUs := fmt.Sprintf("%d", m.GPUPlacements())
		onMemory := fmt.Sprintf("%d", m.DeviceMemoryPlacements())
		if onGPUs != c.onGPUs || onMemory != c.onMemory {
			t.Errorf("%+v: got %s and %s", c, onGPUs, onMemory)
		}
	}
}
