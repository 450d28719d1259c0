package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
)

// tools holds the paths of the programs that a trial runs.
type tools struct{ hpcbench, benchstat, workload string }

func buildTools(dir string) (tools, error) {
	const workload = "github.com/hpcbench/hpcbench/tools/gatetrials/testdata/workload"
	self, err := os.Executable()
	if err != nil {
		return tools{}, err
	}
	benchstat, err := exec.Command("go", "tool", "-n", "benchstat").Output()
	if err != nil {
		return tools{}, fmt.Errorf("building benchstat, which works only inside the module: %w", err)
	}
	binary, err := filepath.Abs(filepath.Join(dir, "workload.test"))
	if err != nil {
		return tools{}, err
	}
	output, err := exec.Command("go", "test", "-vet", "off", "-c", "-o", binary, workload).CombinedOutput()
	if err != nil {
		return tools{}, fmt.Errorf("building the go test binary (%w):\n%s", err, output)
	}
	return tools{self, strings.TrimSpace(string(benchstat)), binary}, nil
}

// A trial is one gate, and what was said of its samples.
type trial struct {
	experiment
	number int
	// dir is for the samples and the verdicts.
	dir string

	exit     int
	took     time.Duration
	headline string
	// blamed has the cases that fail the gate, and benchstat those that benchstat finds slower.
	blamed, benchstat []string
}

// command returns the shell command of one side.
func (t *trial) command(tools tools, f fault, flags ...string) string {
	if t.goTest {
		pattern := "."
		if *narrow {
			pattern = `"${HPCBENCH_GATE_PATTERN:-.}"`
		}
		return fmt.Sprintf("%s -test.run=NONE -test.bench=%s -test.benchmem -test.benchtime=%v", shellquote.Join(tools.workload), pattern, *benchtime)
	}
	words := append([]string{tools.hpcbench, "run", "--blas", "libopenblas.so.0"}, flags...)
	for _, name := range cases() {
		words = append(words, "--case", name)
	}
	return f.setting() + " " + shellquote.Join(words...)
}

// record writes two files of 10 samples. The fault is in 3 of the new one's.
func (t *trial) record(tools tools, oldFile, newFile string) error {
	run := func(f fault, count string) string {
		return t.command(tools, f, "--format", "bench", "--sample-time", "2ms", "--count", count)
	}
	script := fmt.Sprintf(`%s >"$1" && %s >"$2" && %s >>"$2"`, run(noFault, "10"), run(noFault, "7"), run(t.fault, "3"))
	output, err := exec.Command("sh", "-c", script, "sh", oldFile, newFile).CombinedOutput()
	if err != nil {
		return fmt.Errorf("recording the files (%w):\n%s", err, output)
	}
	return nil
}

var headline = regexp.MustCompile(`(?m)^(?:PASS|FAIL|NO VERDICT): .*`)

// run runs the gate with its defaults, and then benchstat on the same samples.
func (t *trial) run(tools tools) error {
	if err := os.MkdirAll(t.dir, 0o777); err != nil {
		return err
	}
	oldFile := filepath.Join(t.dir, "old.txt")
	newFile := filepath.Join(t.dir, "new.txt")
	sides := []string{"--save", t.dir, "--old", t.command(tools, noFault), "--new", t.command(tools, t.fault)}
	if t.files {
		sides = []string{oldFile, newFile}
		if err := t.record(tools, oldFile, newFile); err != nil {
			return err
		}
	}
	var stderr bytes.Buffer
	gate := exec.Command(tools.hpcbench, append([]string{"gate", "--format", "json", "--threshold", t.threshold}, sides...)...)
	gate.Env = append(os.Environ(), faultVariable+"=none 0 0")
	gate.Stderr = &stderr
	start := time.Now()
	verdicts, err := gate.Output()
	t.took = time.Since(start)
	t.exit = gate.ProcessState.ExitCode()
	t.headline = headline.FindString(stderr.String())
	if t.headline == "" || t.exit < 0 || t.exit > 2 {
		return fmt.Errorf("the gate gave no report (%w):\n%s", err, &stderr)
	}
	if err := os.WriteFile(filepath.Join(t.dir, "verdicts.jsonl"), verdicts, 0o666); err != nil {
		return err
	}
	if err := t.readGate(verdicts); err != nil {
		return err
	}
	table, err := exec.Command(tools.benchstat, "-format", "csv", "-filter", ".unit:sec/op", oldFile, newFile).Output()
	if err != nil {
		return fmt.Errorf("benchstat: %w", err)
	}
	return t.readBenchstat(table)
}

func (t *trial) readGate(verdicts []byte) error {
	for line := range bytes.Lines(verdicts) {
		var v struct{ Name, Status, Verdict string }
		if err := json.Unmarshal(line, &v); err != nil {
			return err
		}
		if v.Status == "fail" && v.Verdict != "undecided" {
			t.blamed = append(t.blamed, v.Name)
		}
	}
	return nil
}

// readBenchstat reads rows of name, old, interval, new, interval, change and
// p-value, in which a change that is not significant is ~.
func (t *trial) readBenchstat(table []byte) error {
	reader := csv.NewReader(bytes.NewReader(table))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	for _, row := range rows {
		if len(row) >= 7 && row[0] != "geomean" && strings.HasPrefix(row[5], "+") {
			t.benchstat = append(t.benchstat, row[0])
		}
	}
	return err
}
