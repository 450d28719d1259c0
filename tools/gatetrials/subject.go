package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/cli"
	"github.com/hpcbench/hpcbench/suites"
)

// faultVariable makes this program be hpcbench, with the fault that it spells.
const faultVariable = "GATETRIALS_FAULT"

// A fault makes one case slower.
type fault struct {
	name string
	// extra is the added time, as a fraction, and share is the part of the samples that get it.
	extra, share float64
}

// noFault slows no case.
var noFault = fault{name: "none"}

// setting returns the fault as an assignment in the shell.
func (f fault) setting() string {
	return fmt.Sprintf("%s='%s %v %v'", faultVariable, f.name, f.extra, f.share)
}

// cases returns the 30 cases of every gate of hpcbench run.
func cases() []string {
	var names []string
	for n := 40; n <= 98; n += 2 {
		names = append(names, fmt.Sprintf("Gemm/impl=blas/type=f64/n=%d/threads=%d", n, *threads))
	}
	return names
}

// runAsHpcbench runs the real command line, on the real suites.
func runAsHpcbench() {
	var f fault
	if _, err := fmt.Sscan(os.Getenv(faultVariable), &f.name, &f.extra, &f.share); err != nil {
		log.Fatalf("%s: %v", faultVariable, err)
	}
	for _, suite := range suites.All() {
		for i, adapter := range suite.Adapters {
			suite.Adapters[i].Prepare = func(env *bench.Env, c bench.Case) (*bench.Trial, error) {
				trial, err := adapter.Prepare(env, c)
				// A case is prepared once for each sample.
				if err == nil && c.Name() == f.name && rand.Float64() < f.share {
					trial.Run = delayed(trial.Run, f.extra)
				}
				return trial, err
			}
		}
	}
	cli.Main()
}

// delayed keeps the processor busy after each batch, inside the timing.
func delayed(run func(int) (time.Duration, error), extra float64) func(int) (time.Duration, error) {
	return func(n int) (time.Duration, error) {
		took, err := run(n)
		var spun time.Duration
		for start := time.Now(); float64(spun) < extra*float64(took); {
			spun = time.Since(start)
		}
		return took + spun, err
	}
}
