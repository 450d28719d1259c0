package benchtest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// Binary returns the hpcbench command: the one that HPCBENCH_TEST_BINARY names,
// which make test builds once for all packages, or else the one that the Go
// build cache keeps.
func Binary(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("HPCBENCH_TEST_BINARY"); path != "" {
		return path
	}
	path, err := cachedBinary()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

var cachedBinary = sync.OnceValues(func() (string, error) {
	// With -n, go tool builds the command, keeps it, and prints its path.
	var stderr bytes.Buffer
	cmd := exec.Command("go", "tool", "-n", "github.com/hpcbench/hpcbench/cmd/hpcbench")
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", errors.Join(err, errors.New(stderr.String()))
	}
	return filepath.Clean(string(bytes.TrimSpace(out))), nil
})

// A Result is what a command printed, and its exit status.
type Result struct {
	Stdout, Stderr string
	Status         int
}

func (r Result) String() string {
	return fmt.Sprintf("exit status %d\nstdout:\n%s\nstderr:\n%s", r.Status, r.Stdout, r.Stderr)
}

// Hpcbench runs the hpcbench command, with env added to the environment.
func Hpcbench(t testing.TB, env []string, args ...string) Result {
	t.Helper()
	return Command(t, env, Binary(t), args...)
}

// Command runs a program, with env added to the environment.
func Command(t testing.TB, env []string, program string, args ...string) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}
