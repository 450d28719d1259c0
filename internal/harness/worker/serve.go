package worker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

// Serve is the whole life of a worker whose second argument, an encoded [Spec], is word.
func Serve(suites []*bench.Suite, word string) error {
	runtime.LockOSThread()
	dieWithParent()
	spec, err := decodeSpec(word)
	if err != nil {
		return errors.New("the command worker is for hpcbench's own use")
	}
	out, err := ShieldStdout()
	if err != nil {
		return err
	}
	tell := func(f frame) {
		if send(out, frameMarker, f) != nil {
			os.Exit(2) // the coordinator is gone
		}
	}
	r, err := openSpec(suites, spec)
	if restart, ok := errors.AsType[*bench.Restart](err); ok {
		err = restart.Exec(out)
	}
	if err != nil {
		hello := Hello{Error: err.Error()}
		hello.Missing, _ = errors.AsType[*bench.Missing](err)
		tell(frame{Hello: &hello})
		return nil
	}
	r.abort = func(a abort) {
		tell(frame{Abort: &a})
		// Leaving at once would have the launcher end the ranks that have yet to speak.
		time.Sleep(2 * abortGrace)
		os.Exit(1)
	}
	r.watchdog.patient = false
	if r.job.Rank() > 0 {
		// srun gives every rank the requests, and passes on no more once some lie unread.
		go func() { _, _ = io.Copy(io.Discard, os.Stdin) }()
		return r.Follow()
	}
	for _, place := range r.hello.Places {
		tell(frame{Place: &place})
	}
	for _, algorithm := range r.hello.Algorithms {
		tell(frame{Algorithm: &algorithm})
	}
	r.hello.Leftovers = leftovers()
	r.hello.SlurmJob = os.Getenv("SLURM_JOB_ID")
	tell(frame{Hello: &r.hello})
	listener := Listener{
		Reply: func(reply Reply) {
			for _, ofPair := range reply.Pairs {
				tell(frame{Pair: &ofPair})
			}
			tell(frame{Reply: &reply})
		},
		Preparing: func(what string) { tell(frame{Preparing: &what}) },
	}
	r.requests = requests()
	for request := range r.requests {
		if err := r.Do(context.Background(), request, listener); err != nil {
			return err
		}
	}
	return r.Close()
}

func openSpec(suites []*bench.Suite, spec Spec) (*Rank, error) {
	libraries := sweep.Libraries{Device: spec.Config.Device}
	if spec.Config.Path != "" {
		libraries.Paths = map[string][]string{spec.Impl: {spec.Label + "=" + spec.Config.Path}}
	}
	catalog, err := sweep.NewCatalog(suites, libraries)
	if err != nil {
		return nil, err
	}
	target := catalog.Target(spec.Label)
	if target == nil {
		return nil, fmt.Errorf("this hpcbench has no implementation %s; use one binary on every host", spec.Label)
	}
	target.Config.OnDevice = spec.Config.OnDevice
	if err := applySettings(spec.Settings); err != nil {
		return nil, err
	}
	r, err := Open(catalog, target, spec.Threads, spec.Ranks)
	if err == nil && spec.Survey {
		err = r.survey()
	}
	return r, err
}

// requests yields those on standard input up to Quit. If the input ends before
// that, the coordinator is gone, and the process exits whatever it is doing.
func requests() <-chan Request {
	channel := make(chan Request)
	go func() {
		lines := bufio.NewScanner(os.Stdin)
		for lines.Scan() {
			request, ok := receive[Request](lines.Bytes(), requestMarker)
			if request.Quit {
				close(channel)
				return
			}
			if ok {
				channel <- request
			}
		}
		os.Exit(2)
	}()
	return channel
}

// ShieldStdout returns a private copy of standard output, and sends what
// libraries print there to standard error.
func ShieldStdout() (*os.File, error) {
	private, err := unix.FcntlInt(1, unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return nil, fmt.Errorf("standard output: %w", err)
	}
	return os.NewFile(uintptr(private), "standard output"), unix.Dup2(2, 1)
}
