package reproduce

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
)

// A verdict is what became of a program.
type verdict int

const (
	noProgram verdict = iota
	notRun
	confirmed
	notConfirmed
)

// A finding is a verdict and its grounds.
type finding struct {
	verdict verdict
	// reason may name paths and hosts, unless it says why there is no program.
	reason string
	// output is what a program that confirms the failure printed.
	output string
}

// String tells the user.
func (f finding) String() string {
	switch f.verdict {
	case noProgram:
		return "no program, since " + f.reason
	case notRun:
		return "not run: " + f.reason
	case confirmed:
		return "confirmed without hpcbench: " + f.reason
	}
	return "not confirmed: " + f.reason
}

func unjudged(format string, args ...any) finding {
	return finding{verdict: notRun, reason: fmt.Sprintf(format, args...)}
}

// complaint matches a line in which a program tells of a wrong value.
var complaint = regexp.MustCompile(`(?m)^.*\bgot .*, want .*$`)

// confirm builds the program in a folder, and runs it as the case was run.
func (b *bug) confirm(ctx context.Context, scratch string) finding {
	r := b.group.Example
	switch {
	case ctx.Err() != nil:
		return unjudged("the check was cut short")
	case b.harness.Job != nil:
		return unjudged("hpcbench cannot start it from within a job")
	case r.Host != "" && r.Host != machine.Host():
		return unjudged("the case failed on another host, %s", r.Host)
	case b.program.Lacks != "":
		return unjudged("%s", b.program.Lacks)
	}
	result, err := b.buildAndRun(ctx, b.program.Source, filepath.Join(scratch, "program"))
	switch {
	case err != nil:
		return unjudged("%v", err)
	case result.state.Success() && b.group.Unrepeatable:
		return finding{verdict: notConfirmed, reason: "the program passes, as the case does alone. The fault comes and goes, or hpcbench may be at fault"}
	case result.state.Success():
		return finding{verdict: notConfirmed, reason: "the program passes, so hpcbench may be at fault"}
	case complaint.MatchString(result.output):
		return finding{verdict: confirmed, reason: strings.TrimSpace(complaint.FindString(result.output)), output: result.output}
	case b.isNoEvidence(result.state):
		return unjudged("it ended with %v: %s", result.state, firstLine(result.output))
	}
	// The program has died. That is the library's doing only if it lives without the case.
	control, err := b.buildAndRun(ctx, b.program.Control, filepath.Join(scratch, "control"))
	switch {
	case err != nil:
		return unjudged("%v", err)
	case !control.state.Success():
		return unjudged("even an empty program ends with %v: %s", control.state, firstLine(control.output))
	}
	return finding{verdict: confirmed, reason: fmt.Sprintf("the program dies (%v)", result.state)}
}

// isNoEvidence reports whether a program was killed from outside, as for want of memory, could
// not be loaded, or could not get memory from a GPU.
func (b *bug) isNoEvidence(state *os.ProcessState) bool {
	const noMemoryOnGPU, notLoaded, killedUnderLauncher = 2, 127, 128 + int(syscall.SIGKILL)
	status, _ := state.Sys().(syscall.WaitStatus)
	code := state.ExitCode()
	return status.Signal() == syscall.SIGKILL || code == notLoaded || code == killedUnderLauncher || code == noMemoryOnGPU && b.Job.Ranks == 0
}

// buildLimit is how long a compiler may take. That of CUDA takes a minute on Thrust.
const buildLimit = 10 * time.Minute

func (b *bug) buildAndRun(ctx context.Context, source, executable string) (ending, error) {
	file := executable + b.program.Extension
	if err := os.WriteFile(file, []byte(source), 0o600); err != nil {
		return ending{}, err
	}
	compiler := b.program.Here.Compiler[0]
	if _, err := exec.LookPath(compiler); err != nil {
		return ending{}, fmt.Errorf("there is no compiler %s", compiler)
	}
	build, err := b.execute(ctx, command(b.program.Here, file, executable), os.Environ(), buildLimit)
	if err != nil {
		return ending{}, err
	}
	if !build.state.Success() {
		return ending{}, fmt.Errorf("it does not compile here: %s", cmp.Or(compilerError.FindString(build.output), firstLine(build.output)))
	}
	launch, err := b.harness.LaunchOf(b.outcome, b.group.Shrunk, b.Job)
	if err != nil {
		return ending{}, err
	}
	return b.execute(ctx, slices.Concat(launch.Command, []string{executable}), append(worker.Environ(launch), b.threadSettings()...), b.Limit)
}

var compilerError = regexp.MustCompile(`(?m)\b(error|undefined reference)\b.*$`)

func command(build bench.Build, source, executable string) []string {
	return slices.Concat(build.Compiler, []string{"-o", executable, source}, build.Libraries)
}

// threadSettings returns the variables that give the library the case's threads.
func (b *bug) threadSettings() (settings []string) {
	for _, name := range worker.ThreadVariables(b.group.Shrunk.Item.Target.Impl) {
		settings = append(settings, name+"="+strconv.Itoa(b.Threads))
	}
	return settings
}

// An ending is how a command ended, and the start of what it printed.
type ending struct {
	state  *os.ProcessState
	output string
}

// execute runs a command, and leaves none of its processes behind.
func (b *bug) execute(ctx context.Context, words, environ []string, limit time.Duration) (ending, error) {
	const killGrace = 5 * time.Second // A launcher has this long to end its ranks.
	name := filepath.Base(words[0])
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("%s did not end within %v", name, limit))
	defer cancel()
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Env = environ
	cmd.SysProcAttr = worker.Attributes()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = killGrace
	var output head
	cmd.Stdout = &output
	cmd.Stderr = &output
	err := cmd.Run()
	if cmd.ProcessState == nil {
		return ending{}, err
	}
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // Most often none is left.
	if echo := b.harness.Echo; echo != nil {
		fmt.Fprintf(echo, "%s\n%s", strings.Join(words, " "), output.kept.String())
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return ending{}, errors.New("the check was cut short")
	}
	return ending{cmd.ProcessState, output.kept.String()}, context.Cause(ctx)
}

// A head keeps the start of what is written to it. Each of many thousand ranks prints a line.
type head struct{ kept bytes.Buffer }

func (h *head) Write(text []byte) (int, error) {
	const mostBytes = 4 << 20
	h.kept.Write(text[:min(len(text), mostBytes-h.kept.Len())])
	return len(text), nil
}

// firstLine returns the first line of a text that has a letter.
func firstLine(text string) string {
	return strings.TrimSpace(regexp.MustCompile(`(?m)^.*\pL.*$`).FindString(text))
}
