package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// eventually waits for a condition, and fails the test after a minute.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("waited in vain until " + what)
		}
	}
}

func TestSignalsKeepSamplesAndLeaveNoWorker(t *testing.T) {
	library := plainBLAS(t)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			output, hung := fileWith(t, "out.txt", "kept"), fileWith(t, "hung", "")
			cmd := exec.CommandContext(t.Context(), benchtest.Binary(t), briefRun("8,9", "--blas", library, "--count", "5", "-o", output)...)
			cmd.Env = append(os.Environ(), "HANG_LATER=9", "HUNG="+hung, "PIDS="+fileWith(t, "pids", ""))
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			eventually(t, "the third round hung", func() bool { return strings.HasSuffix(textOf(t, hung), "\n") })
			if err := cmd.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			err := cmd.Wait()
			eventually(t, "the worker ended", func() bool { return ended(textOf(t, hung)) })
			text := textOf(t, output)
			if signal == syscall.SIGKILL {
				if text != "kept" {
					t.Errorf("the old file became %q", text)
				}
			} else if cmd.ProcessState.ExitCode() != 128+int(signal) || samplesOf(text, "Gemm/impl=blas/type=f64/n=9") != 2 || strings.Contains(text, "PASS") {
				t.Errorf("want the samples of two rounds and no PASS; %v:\n%s", err, text)
			}
		})
	}
}

// inShell runs a script in which "$@" is hpcbench with some words.
func inShell(t *testing.T, script string, words ...string) benchtest.Result {
	t.Helper()
	return benchtest.Command(t, nil, benchtest.Program(t, "bash"), append([]string{"-c", script, "bash", benchtest.Binary(t)}, words...)...)
}

var briefSort = []string{"run", "--count", "2", "--sample-time", "1ms", "--case", "Sort/impl=go/type=u32/n=65536"}

func TestFullDisk(t *testing.T) {
	expect(t, inShell(t, `"$@" -o /dev/full`, briefSort...), 2, "no space left", "so the results are on the standard output", "BenchmarkSort/impl=go")
	expect(t, inShell(t, `"$@" >/dev/full`, briefSort...), 2, "no space left")
}

func TestClosedPipeLosesNoFile(t *testing.T) {
	benchtest.Slow(t)
	output := filepath.Join(t.TempDir(), "out.txt")
	expect(t, inShell(t, `exec > >(:); wait $!; "$@"`, append(briefSort, "-o", output)...), 2, "broken pipe")
	if !strings.HasSuffix(textOf(t, output), "PASS\n") {
		t.Error("the file is not whole")
	}
}

func TestMemoryLimit(t *testing.T) {
	const limited = `ulimit -v 3000000; "$@"`
	expect(t, inShell(t, limited, "run", "--case", "Sort/impl=go/type=u64/n=1G"), 2, "GiB of memory, and", "is available")
	expect(t, inShell(t, limited, briefSort...), 0, "1 verified")
}

func TestFewerCPUs(t *testing.T) {
	benchtest.Program(t, "taskset")
	expect(t, inShell(t, `taskset -c "$(awk -F'[-,\t]' '/Cpus_allowed_list/ {print $2}' /proc/self/status)" "$@"`, briefSort...), 0, "# cores = 1 ", "1 verified")
}

func TestTwoRunsAtOnceWithoutAHome(t *testing.T) {
	benchtest.File(t, "/usr/lib/*/libfftw3.so.3")
	temporary := t.TempDir()
	env := []string{"HOME=/proc/none", "XDG_CACHE_HOME=", "HPCBENCH_CACHE=", "TMPDIR=" + temporary}
	output := filepath.Join(t.TempDir(), "out.txt")
	var both [2]benchtest.Result
	var wg sync.WaitGroup
	for i := range both {
		wg.Go(func() {
			both[i] = benchtest.Hpcbench(t, env, "run", "--count", "2", "--sample-time", "1ms", "--case", "FFT/impl=fftw/type=c128/n=64", "-o", output)
		})
	}
	wg.Wait()
	for _, r := range both {
		expect(t, r, 0, "1 verified")
	}
	cached, _ := filepath.Glob(filepath.Join(temporary, "hpcbench-cache-*", "*"))
	if text := textOf(t, output); samplesOf(text, "FFT/impl=fftw/type=c128/n=64") != 2 || len(cached) != 1 {
		t.Errorf("want one whole file and one entry of the cache, got %v and\n%s", cached, text)
	}
}

func TestAKilledGateLeavesNoCommand(t *testing.T) {
	pid := fileWith(t, "pid", "")
	const command = `sleep 100 & echo $! >"$PID"; wait`
	cmd := exec.CommandContext(t.Context(), benchtest.Binary(t), "gate", "--old", command, "--new", command)
	cmd.Env = append(os.Environ(), "PID="+pid, "TMPDIR="+t.TempDir())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "a command started", func() bool { return strings.HasSuffix(textOf(t, pid), "\n") })
	if err := cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait() // it was killed
	eventually(t, "the command ended", func() bool { return ended(textOf(t, pid)) })
}

func ended(pid string) bool {
	stat, err := os.ReadFile("/proc/" + strings.TrimSpace(pid) + "/stat")
	return err != nil || strings.Contains(string(stat), ") Z ")
}
