package gate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/hpcbench/hpcbench/internal/harness/worker"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// sampleTime is short because times differ more from one process to the next
// than within one, so that many brief rounds say more than a few long ones.
const sampleTime = "2ms"

// grace is how long a command has to end its own children when told to stop.
const grace = 2 * time.Second

// wrapperScript runs the command in $0. When the gate is killed, only this shell gets
// a SIGTERM, so the shell passes the signal on to its process group.
const wrapperScript = `trap 'trap - TERM; kill -TERM 0' TERM; sh -c "$0" & wait $!`

// Shell returns the side that runs a command line with sh. The name, such as
// "the old command", is for messages. What each whole round prints goes to samples.
func Shell(name, command string, samples io.Writer) Side {
	side := &shellSide{name: name, command: command, samples: samples}
	return side.sample
}

type shellSide struct {
	name, command string
	samples       io.Writer
	rounds        int
}

func (s *shellSide) sample(ctx context.Context, cases []string) (*results.File, error) {
	s.rounds++
	list, err := os.CreateTemp("", "hpcbench-gate-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(list.Name()) //nolint:errcheck // the round's outcome matters more
	_, err = list.WriteString(strings.Join(cases, "\n"))
	if err := errors.Join(err, list.Close()); err != nil {
		return nil, err
	}

	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "sh", "-c", wrapperScript, s.command)
	cmd.Env = s.environment(cases, list.Name())
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	exitErr := runGroup(cmd)
	if ctx.Err() != nil {
		return nil, fmt.Errorf("%s was stopped: %w", s.name, context.Cause(ctx))
	}

	f, tidy, err := readRound("the output of "+s.name, stdout.String(), stderr.String(), exitErr)
	if err == nil {
		f.Path = s.name
		err = checkRound(f, exitErr)
	}
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, lastLines(stderr.String(), 10))
	}
	_, err = s.samples.Write(tidy)
	return f, err
}

// environment returns the command's variables. The last setting of a variable
// holds, so the user's own override the defaults.
func (s *shellSide) environment(cases []string, casesPath string) []string {
	defaults := []string{results.SampleTimeVariable + "=" + sampleTime, "BENCHMARK_FORMAT=json"}
	round := []string{results.CasesVariable + "=" + casesPath, results.RoundVariable + "=" + strconv.Itoa(s.rounds)}
	return slices.Concat(defaults, os.Environ(), selectors(cases), round)
}

// benchmarkCrash finds the report of a Go test binary that died in a benchmark.
var benchmarkCrash = regexp.MustCompile(`(?ms)(?:^|\t)((?:panic|fatal error): [^\n]*).*^testing\.\(\*B\)`)

// readRound reads a command's output. A Go test binary that crashes prints no FAIL,
// and a pipe may hide its exit status, so readRound adds the ending that go test would.
func readRound(path, stdout, stderr string, exitErr error) (*results.File, []byte, error) {
	f, tidy, err := results.ReadTidy(strings.NewReader(stdout), path)
	if err != nil || f.Finished && (exitErr == nil || f.Failed) {
		return f, tidy, err
	}
	crash := benchmarkCrash.FindStringSubmatch(stderr + "\n" + stdout)
	if crash == nil {
		return f, tidy, nil
	}
	return results.ReadTidy(strings.NewReader(stdout+"\n"+crash[1]+"\nFAIL\n"), path)
}

// runGroup runs a command in a process group of its own, and leaves nothing of
// that group behind to disturb the next round.
func runGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = worker.Attributes()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = grace
	if err := cmd.Start(); err != nil {
		return err
	}
	err := cmd.Wait()
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // as a rule the group is empty
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

// checkRound says why a command's output is not a whole round. A command need
// not print PASS, for its exit status says as much. A command that prints FAIL has
// explained its status, and the gate judges that failure.
func checkRound(f *results.File, exitErr error) error {
	// hpcbench always ends its output, so for it a missing end is a fault.
	lacksEnd := f.Fact("format") != "" && !f.Finished
	switch {
	case f.HasFailure() && !lacksEnd:
		return nil
	case exitErr != nil:
		return fmt.Errorf("%s failed (%w); make it run by itself first", f.Path, exitErr)
	case len(f.Cases) == 0:
		return fmt.Errorf("%s printed no benchmark results; it must write the Go benchmark format, "+
			"or Google Benchmark's JSON, to its standard output", f.Path)
	case f.CutShort || lacksEnd:
		return fmt.Errorf("the output of %s was cut short: %s; see that the program runs to its end, and that all of its output comes through", f.Path, lacksItsEnd)
	}
	return nil
}

// lastLines returns the end of a text, to follow a message on lines of its own.
func lastLines(text string, n int) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.TrimRight("\n"+strings.Join(lines[max(0, len(lines)-n):], "\n"), "\n")
}
