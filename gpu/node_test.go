package gpu_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/testkit/cudatest"
)

// These tests run the command on a node of four GPUs.

const (
	fourGPUs   = "STANDIN_DEVICES=4 "
	smallGemm  = "Gemm/impl=cublas/type=f32/n=8"
	brieflyRun = "run --sample-time 1us "
)

// An entry is a line of --format json.
type entry struct {
	Name, Status, Detail string
	Time                 float64       `json:"ns_per_op"`
	BusRate              float64       `json:"bus_rate"`
	GPU                  bench.Reading `json:"gpu"`
}

// entries returns those of a command's output, by their names.
func entries(t *testing.T, output string) map[string]entry {
	t.Helper()
	all := map[string]entry{}
	for line := range strings.Lines(output) {
		var e entry
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		all[e.Name] = e
	}
	return all
}

// flat joins the lines that a report has wrapped.
func flat(text string) string { return strings.Join(strings.Fields(text), " ") }

// After a reset the stand-in computes at twice its rate for 50 ms, which covers a sample in
// bursts. The counted half of a sustained one starts after 100 ms.
func steadyState(t *testing.T, env []string) {
	result := hpcbench(t, env, "STANDIN_BOOST=50", "run --count 1 --sample-time 5ms --case "+smallGemm, 0)
	contains(t, result.Stdout, "\t2000000 ns/op", "# method.cublas = steady state\n", "# gpu-power-limit = 400 W\n",
		smallGemm+": GPU at worst 1500 MHz, memory 2500 MHz, 300 W, 60 °C\n")

	// A baseline from before that method is not judged across it.
	now := filepath.Join(t.TempDir(), "new.txt")
	old := filepath.Join(t.TempDir(), "old.txt")
	earlier := strings.NewReplacer("# method.cublas = steady state\n", "", "2000000 ns/op", "1000000 ns/op").Replace(result.Stdout)
	for path, text := range map[string]string{now: result.Stdout, old: earlier} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	contains(t, flat(hpcbench(t, env, "", "gate "+old+" "+now, 2).Stderr), "record a new baseline")
}

func withoutSensors(t *testing.T, env []string) {
	result := hpcbench(t, env, "", brieflyRun+"--count 1 --format json --case "+smallGemm, 0)
	contains(t, flat(result.Stderr), "clocks and throttling go unrecorded, for want of NVML")
	if e := entries(t, result.Stdout)[smallGemm]; e.Time != 2e6 || e.GPU != (bench.Reading{}) {
		t.Errorf("got %+v, want a time and no reading", e)
	}
}

func slowDevice(t *testing.T, env []string) {
	result := hpcbench(t, env, fourGPUs+"STANDIN_SLOW=2", brieflyRun+"--count 3 --device all --format json --case "+smallGemm, 0)
	all := entries(t, result.Stdout)
	hot := bench.Reading{Clock: 750, MemoryClock: 2500, Watts: 302, Celsius: 91, Throttles: bench.Temperature}
	for device, want := range map[string]float64{"0": 2e6, "1": 2e6, "2": 4e6, "3": 2e6, "all": 4e6} {
		e := all[smallGemm+"/device="+device]
		if e.Time != want || (e.GPU.Throttles != 0) != (want == 4e6) || device == "2" && e.GPU != hot {
			t.Errorf("on GPU %s got %+v, want %g ns", device, e, want)
		}
	}
	report := flat(result.Stderr)
	contains(t, report, "SLOW GPU 2 is much slower than the median of the others on 2 cases; it takes 2.00x",
		"throttled: the GPU held its clock down for its temperature (2 cases")
	if strings.Count(report, "SLOW") != 1 {
		t.Errorf("want one slow GPU in %s", report)
	}
}

func wrongDevice(t *testing.T, env []string) {
	const next = "Gemm/impl=cublas/type=f32/n=9"
	for command, fault := range map[string]string{"check": "wrong", brieflyRun + "--count 1": "sticky"} {
		line := command + " --device all --format json --case " + smallGemm + " --case " + next
		result := hpcbench(t, env, fourGPUs+"STANDIN_FAULTY=1 STANDIN_FAULT="+fault+"@8", line, 1)
		all := entries(t, result.Stdout)
		for name, e := range all {
			struck := name == smallGemm+"/device=1" || name == smallGemm+"/device=all"
			if (e.Status == "fail") != struck || (e.Status == "pass") == struck {
				t.Errorf("%s: %+v", line, e)
			}
		}
		if len(all) != 10 {
			t.Errorf("want two cases on four GPUs and on all, got %v", all)
		}
		contains(t, all[smallGemm+"/device=all"].Detail, "on GPU 1, with all 4 at work")
		contains(t, flat(result.Stderr), "WRONG GPU 1 failed 1 case that another GPU passed")
	}
}

// The stand-in's first three GPUs reach each other. A copy to or from the fourth takes twice as long.
func peerCopies(t *testing.T, env []string) {
	const name = "Vector/impl=cuda/op=peercopy/type=u32/n=100"
	result := hpcbench(t, env, fourGPUs, brieflyRun+"--count 3 --device all --format json --impl cuda --set op=peercopy --set n=100", 0)
	all := entries(t, result.Stdout)
	for from := range 4 {
		for shift := 1; shift < 4; shift++ {
			want := 3e6
			if from == 3 || (from+shift)%4 == 3 {
				want = 6e6
			}
			key := strings.Replace(fmt.Sprintf("%s/shift=%d/device=%d", name, shift, from), "/shift=1", "", 1)
			if all[key].Time != want {
				t.Errorf("%s: got %+v, want %g ns", key, all[key], want)
			}
		}
	}
	// Each of the others has one slow copy too, which is to the fourth.
	if report := flat(result.Stderr); strings.Count(report, "SLOW") != 1 || !strings.Contains(report, "SLOW GPU 3 ") {
		t.Errorf("want GPU 3 alone to be slow in %s", report)
	}
	result = hpcbench(t, env, fourGPUs+"STANDIN_FAULTY=3 STANDIN_FAULT=wrong@400", "check --format json --case "+name+"/shift=2/device=3 --case "+name+"/shift=2/device=1", 1)
	contains(t, entries(t, result.Stdout)[name+"/shift=2/device=3"].Detail, "in a copy from GPU 3 to GPU 1")
	contains(t, result.Stderr, "1 verified, 1 failed")
	if strings.Contains(result.Stderr, "WRONG  GPU") {
		t.Errorf("want neither of two GPUs named in %s", result.Stderr)
	}
	result = hpcbench(t, env, fourGPUs+"STANDIN_FAULTY=3 STANDIN_FAULT=wrong@400", "check --device all --format json --case "+name+" --case "+name+"/shift=2", 1)
	contains(t, result.Stderr, "WRONG  GPU 3 ")
	// One failed copy of three may be the fault of its receiver.
	others := " --case " + name + "0/shift=2 --case " + name + "0/shift=3"
	result = hpcbench(t, env, fourGPUs+"STANDIN_FAULTY=3 STANDIN_FAULT=wrong@400", "check --device all --format json --case "+name+others, 1)
	if strings.Contains(result.Stderr, "WRONG  GPU") {
		t.Errorf("want no GPU named in %s", result.Stderr)
	}
	contains(t, hpcbench(t, env, "STANDIN_DEVICES=1", "check --case "+name, 2).Stderr, "too few GPUs")
}

// A case with ranks has no axis device, since each rank takes its own GPU.
func everyDeviceWithRanks(t *testing.T, env []string) {
	const name = "Transfer/impl=nccl/call=bcast/n=8/ranks=2"
	contains(t, hpcbench(t, env, fourGPUs, "list --device all --case "+name, 0).Stdout, name+"\n")
}

func nearCPUs(t *testing.T, env []string) {
	cpus := machine.Affinity()
	hpcbench(t, env, fmt.Sprint("STANDIN_NEAR=", cpus[len(cpus)-1]), "check --case "+smallGemm, 0)
}

// The login node has nvcc and no driver, and the compute node the reverse. They share a cache.
func prebuiltShim(t *testing.T, s cudatest.StandIn) {
	cache := " HPCBENCH_CACHE=" + filepath.Join(t.TempDir(), "cache")
	login := s.Env(t, cudatest.Nvcc)
	node := s.Env(t, cudatest.Driver, cudatest.NVML)
	const check = "check --impl thrust,cub --case Scan/op=sum/type=u32/n=100 --case Sort/type=u32/n=100"
	hpcbench(t, login, cache, "build-shim --target sm_90", 0)
	contains(t, flat(hpcbench(t, node, cache, check, 2).Stderr), "no nvcc", "hpcbench build-shim --target sm_86")

	built := hpcbench(t, login, cache, "build-shim --target sm_86", 0).Stdout
	if parts := regexp.MustCompile(`(?m)^built \w+ for (CUDA|CUB) on sm_86, with nvcc 13.98$`).FindAllString(built, -1); len(slices.Compact(parts)) != 8 {
		t.Errorf("want four families on two back ends in:\n%s", built)
	}
	contains(t, hpcbench(t, node, cache, check, 0).Stdout, "4 verified", "CUB 3.98.99, nvcc 13.98")
	contains(t, flat(hpcbench(t, node, cache, "check --case Scan/impl=cub/op=sum/type=i8/n=100", 2).Stderr), "was not built beforehand")
	contains(t, flat(hpcbench(t, node, cache+" STANDIN_VERSION=12040", check, 2).Stderr), "nvcc 13.98 needs CUDA 13")
	contains(t, hpcbench(t, login, cache, "build-shim --target 9.0", 2).Stderr, "write sm_90")
}
