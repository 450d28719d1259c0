package bench

import (
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// A Restart is the error of [Joiner.Join] for a library that needs a variable
// from the start of its process, such as LD_PRELOAD. The job has not been entered.
type Restart struct{ Variable, Value string }

func (r *Restart) Error() string {
	return fmt.Sprintf("the library needs a process that starts with %s=%s", r.Variable, r.Value)
}

// Exec replaces this process by the same command, with the variable set and
// with stdout as its standard output. It returns only if that fails.
func (r *Restart) Exec(stdout *os.File) error {
	program, err := os.Executable()
	if err == nil {
		err = os.Setenv(r.Variable, r.Value)
	}
	if err == nil {
		err = unix.Dup2(int(stdout.Fd()), 1)
	}
	if err == nil {
		err = syscall.Exec(program, os.Args, os.Environ())
	}
	return fmt.Errorf("%s, and this one cannot start again: %w", r.Error(), err)
}
