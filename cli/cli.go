// Package cli is the hpcbench command. A program of one's own calls [Main] with
// its adapters, and gets every command for its implementations beside ours.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/accept/agent"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/suites"
)

// MPI and CUDA want one thread, and some MPIs want the first.
func init() { runtime.LockOSThread() }

// Main runs the command line and exits. Call it first in main: the program is
// started again for each worker. Each adapter names its suite.
func Main(adapters ...bench.Adapter) {
	all, err := sweep.Extend(suites.All(), adapters)
	switch {
	case err != nil:
	case len(os.Args) == 3 && os.Args[1] == worker.Command:
		err = worker.Serve(all, os.Args[2])
	case len(os.Args) == 2 && os.Args[1] == agent.Command:
		err = agent.Serve(all, os.Stdin, os.Stdout)
	default:
		err = root(all).Execute()
	}
	os.Exit(status(os.Stderr, err))
}

// errFailed ends a command that has reported a wrong result, a crash, a hang or a regression.
var errFailed = errors.New("failed")

// errUnjudged ends a command that has reported something that it could not judge.
var errUnjudged = errors.New("no verdict: see the lines marked ERROR")

// An exitStatus ends a command whose child has already said why.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// An interruption is the signal that stopped a command.
type interruption syscall.Signal

func (i interruption) Error() string { return "stopped by a signal: " + syscall.Signal(i).String() }

// status prints an error and returns the exit status that goes with it.
func status(stderr io.Writer, err error) int {
	if s, ok := errors.AsType[exitStatus](err); ok {
		return int(s)
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFailed):
		return 1
	}
	fmt.Fprintln(stderr, "hpcbench:", report.Printable(err.Error()))
	if i, ok := errors.AsType[interruption](err); ok {
		return 128 + int(i)
	}
	return 2
}

// interruptible returns the context that the first signal ends. A second Ctrl-C
// ends the process. A command calls it when it is about to start others: up to
// then it has nothing to save, and a signal ends it at once.
func interruptible() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) || s == syscall.SIGINT { // nohup ignores SIGHUP on purpose
			signal.Notify(signals, s)
		}
	}
	// A closed pipe is then an error from a write, which loses no samples.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		received := <-signals
		cancel(interruption(received.(syscall.Signal)))
		signal.Reset(syscall.SIGINT)
	}()
	return ctx
}

func root(all []*bench.Suite) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hpcbench",
		Short: "Verify and time the parallel libraries of a machine",
		Long: `hpcbench verifies and times sort, scan, reductions, datatypes, transfers, gemm and FFT
on the MPI, BLAS, FFTW and CUDA libraries that it finds, beside its own in Go.

Exit status: 0 all is well; 1 a wrong result, crash, hang or regression;
2 no verdict: the command or the environment is at fault, or the evidence falls short.`,
		Example: `  hpcbench doctor                       what is here, and what is missing
  hpcbench check                        are the results right?
  hpcbench run --suite all -o new.txt   how fast are they?
  hpcbench accept -o acceptance         is every host and link fit for use?`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return onceInJob(fmt.Errorf("%w; see %s --help", err, cmd.CommandPath()))
	})
	cobra.EnableCommandSorting = false
	cmd.AddCommand(
		runCommand(all),
		checkCommand(all),
		acceptCommand(all),
		gateCommand(all),
		compareCommand(all),
		listCommand(all),
		doctorCommand(all),
		buildShimCommand(),
		versionCommand(),
	)
	return cmd
}

// onceInJob leaves an error that every task of a job meets to the first.
func onceInJob(err error) error {
	if _, said := errors.AsType[exitStatus](err); err != nil && !said && machine.ThisTask().Rank > 0 {
		return exitStatus(0)
	}
	return err
}
