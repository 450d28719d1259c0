package benchtest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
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
	// The go command writes a binary into its cache in place. If the tests of two
	// packages did that at once, one could run the file while the other has it open,
	// and get "text file busy". So they take turns, by a lock on the cache's folder.
	folder, err := goOutput("env", "GOCACHE")
	if err != nil {
		return "", err
	}
	lock, err := os.Open(folder)
	if err != nil {
		return "", err
	}
	defer lock.Close() //nolint:errcheck // closing only releases the lock
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
		return "", err
	}
	// With -n, go tool builds the command, keeps it, and prints its path.
	return goOutput("tool", "-n", "github.com/hpcbench/hpcbench/cmd/hpcbench")
})

// goOutput returns the one line that a go command prints.
func goOutput(args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%v: %w\n%s", cmd.Args, err, &stderr)
	}
	return string(bytes.TrimSpace(out)), nil
}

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
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if cmd.ProcessState == nil { // The program did not start.
		t.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}
