// Command gatetrials measures how often hpcbench gate stops equal commands, and
// how often it lets a slowdown through. It logs a line for each trial, and prints
// the table. A run of all experiments also writes the table into results/gate.md.
//
//	go run ./tools/gatetrials [flags] [EXPERIMENT...]
//
// The experiments are equal, equal-go, slower, slightly, intermittent and
// intermittent-files; by default it runs them all. They need OpenBLAS, and the root
// of the project as the current folder. The exit status is 1 if a target is missed.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"time"
)

var (
	trials    = flag.Int("n", 0, "trials of each experiment (default: 100 of equal commands, and otherwise 40)")
	noisy     = flag.Float64("noisy", 0.5, "share of the trials that have a noisy neighbour")
	jobs      = flag.Int("jobs", 1, "gates at a time; each is a neighbour to the others")
	threads   = flag.Int("threads", 1, "threads of each gemm case")
	benchtime = flag.Duration("benchtime", 5*time.Millisecond, "length of a sample of the go test binary")
	narrow    = flag.Bool("narrow", true, "let the go test binary run only the cases that the gate asks for")
	keep      = flag.String("keep", "", "keep the samples and the verdicts in this folder")
)

func main() {
	log.SetFlags(0)
	if _, set := os.LookupEnv(faultVariable); set {
		runAsHpcbench()
	}
	flag.Parse()
	if *trials < 0 || *jobs < 1 || *threads < 1 || !(*noisy >= 0 && *noisy <= 1) {
		log.Fatal("-n must not be negative, -jobs and -threads are at least 1, and -noisy is from 0 to 1")
	}
	if err := run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(names []string) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	dir := *keep
	if dir == "" {
		dir, err = os.MkdirTemp("", "gatetrials")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir) //nolint:errcheck // the figures matter more
	}
	tools, err := buildTools(dir)
	if err != nil {
		return err
	}
	var all []*series
	var missed []string
	for _, e := range chosen {
		var finished []*trial
		for _, s := range plan(e, dir) {
			if err := s.run(tools); err != nil {
				return err
			}
			all = append(all, s)
			finished = append(finished, s.trials...)
		}
		missed = append(missed, e.missed(count(finished))...)
	}
	var table strings.Builder
	if err := tabulate(all).Markdown(&table); err != nil {
		return err
	}
	fmt.Print(table.String())
	if len(names) == 0 && *trials == 0 {
		if err := updatePage(table.String()); err != nil {
			return err
		}
	}
	if missed != nil {
		return errors.New(strings.Join(missed, "\n"))
	}
	return nil
}

func choose(names []string) ([]experiment, error) {
	if len(names) == 0 {
		return experiments, nil
	}
	var chosen []experiment
	for _, name := range names {
		i := slices.IndexFunc(experiments, func(e experiment) bool { return e.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no experiment %q; go doc ./tools/gatetrials lists them", name)
		}
		chosen = append(chosen, experiments[i])
	}
	return chosen, nil
}
