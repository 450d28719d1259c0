package figures

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

// cores lists the Neoverse cores that are modelled.
var cores = []string{"N1", "N2", "V1", "V2"}

// A call is one that the program in the folder traced made.
type call struct {
	label    string
	elements int
	trace    trace
}

// output runs a command, and returns what it prints.
func output(t *table.Table, cmd *exec.Cmd, input string) string {
	var stderr bytes.Buffer
	cmd.Stdin = strings.NewReader(input)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, stderr.Bytes())
	}
	return string(out)
}

// callsOf traces the calls of a table.
func callsOf(t *table.Table, name string) []call {
	folder := t.TempDir()
	program, logPath := filepath.Join(folder, "traced"), filepath.Join(folder, "log")
	build := exec.Command("go", "build", "-o", program, "./traced")
	build.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	output(t, build, "")

	// Neither the collector nor a signal may add its instructions to a call.
	qemu := exec.Command("qemu-aarch64", "-cpu", "cortex-a72", "-d", "in_asm,exec,nochain", "-D", logPath, program, name)
	qemu.Env = []string{"GOGC=off", "GODEBUG=asyncpreemptoff=1"}
	lines := slices.Collect(strings.Lines(output(t, qemu, "")))
	log, err := os.Open(logPath)
	t.Check(err)
	traces, err := readTraces(log)
	t.Check(err)
	t.Check(log.Close())
	repeats := len(traces) / len(lines)
	if repeats == 0 || len(traces)%len(lines) != 0 {
		t.Fatalf("qemu made %d traces of %d calls", len(traces), len(lines))
	}
	calls := make([]call, len(lines))
	for i, line := range lines {
		label, count, _ := strings.Cut(strings.TrimSpace(line), "\t")
		elements, err := strconv.Atoi(count)
		t.Check(err)
		shortest := slices.MinFunc(traces[i*repeats:][:repeats], func(a, b trace) int { return len(a) - len(b) })
		calls[i] = call{label, elements, shortest}
	}
	return calls
}

func llvm(t *table.Table, tool, input string, args ...string) string {
	return output(t, exec.Command(filepath.Join(benchtest.Conda(t, "llvm"), "bin", tool), args...), input)
}

// disassemble returns the text of each word of some traces.
func disassemble(t *table.Table, traces []trace) map[uint32]string {
	texts := map[uint32]string{}
	for _, b := range slices.Concat(traces...) {
		for _, word := range b.words {
			texts[word] = ""
		}
	}
	words := slices.Sorted(maps.Keys(texts))
	var input strings.Builder
	for _, w := range words {
		fmt.Fprintln(&input, w&0xff, w>>8&0xff, w>>16&0xff, w>>24)
	}
	lines := slices.Collect(strings.Lines(llvm(t, "llvm-mc", input.String(), "-disassemble", "-triple=aarch64", "-mcpu=neoverse-n1")))
	if len(lines) != len(words) {
		t.Fatalf("llvm-mc made %d lines of %d words", len(lines), len(words))
	}
	for i, word := range words {
		texts[word] = lines[i]
	}
	return texts
}

var (
	totalCycles = regexp.MustCompile(`Total Cycles: +(\d+)`)
	llvmVersion = regexp.MustCompile(`LLVM version (\S+)`)
)

// cycles returns, for each trace, its modelled cycles on each core.
func cycles(t *table.Table, traces []trace) [][]float64 {
	t.ModelledBy("llvm-mca " + llvmVersion.FindStringSubmatch(llvm(t, "llvm-mca", "", "-version"))[1])
	texts := disassemble(t, traces)
	var source strings.Builder
	for _, trace := range traces {
		source.WriteString("// LLVM-MCA-BEGIN\n")
		for _, b := range trace {
			for _, word := range b.words {
				source.WriteString(texts[word])
			}
		}
		source.WriteString("// LLVM-MCA-END\n")
	}
	all := make([][]float64, len(traces))
	for _, core := range cores {
		// A trace holds what a call instruction leads to, so the instruction takes one cycle. Go's maps hash by AES.
		report := llvm(t, "llvm-mca", source.String(), "-mtriple=aarch64", "-mcpu=neoverse-"+strings.ToLower(core),
			"-mattr=+aes", "-iterations=1", "-call-latency=1", "-all-views=false", "-summary-view")
		totals := totalCycles.FindAllStringSubmatch(report, -1)
		if len(totals) != len(traces) {
			t.Fatalf("llvm-mca modelled %d traces of %d", len(totals), len(traces))
		}
		for i, total := range totals {
			n, err := strconv.ParseFloat(total[1], 64)
			t.Check(err)
			all[i] = append(all[i], n)
		}
	}
	return all
}
