// Command gatetrials measures how often hpcbench gate stops equal commands, and
// how often it lets a slowdown through. It logs a line for each trial, and then
// prints the table of docs/gate.md.
//
//	go run ./tools/gatetrials [flags] [EXPERIMENT...]
//
// The experiments are equal, equal-go, slower, slightly, intermittent and
// intermittent-files; by default it runs them all. They need OpenBLAS. The exit
// status is 1 if a target is missed.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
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
		beHpcbench()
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
		var played []*trial
		for _, s := range plan(e, dir) {
			if err := s.play(tools); err != nil {
				return err
			}
			all = append(all, s)
			played = append(played, s.trials...)
		}
		missed = append(missed, e.missed(count(played))...)
	}
	if err := tabulate(all).Markdown(os.Stdout); err != nil {
		return err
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

// A series is the trials of one experiment under one condition.
type series struct {
	experiment
	noisy  bool
	trials []*trial
}

func (s *series) condition() string {
	if s.noisy {
		return "noisy"
	}
	return "none"
}

// plan divides an experiment's trials into a quiet series and a noisy one.
func plan(e experiment, dir string) []*series {
	total := cmp.Or(*trials, e.trials)
	quietTrials := total - int(math.Round(*noisy*float64(total)))
	quiet, disturbed := &series{experiment: e}, &series{experiment: e, noisy: true}
	names := cases()
	for i := range total {
		t := &trial{experiment: e, number: i + 1, dir: filepath.Join(dir, fmt.Sprint(e.name, "-", i+1))}
		// 7 and 30 are coprime, so each case has its turn.
		t.fault.name = names[i*7%len(names)]
		if e.fault.extra == 0 {
			t.fault = noFault
		}
		if i < quietTrials {
			quiet.trials = append(quiet.trials, t)
		} else {
			disturbed.trials = append(disturbed.trials, t)
		}
	}
	return slices.DeleteFunc([]*series{quiet, disturbed}, func(s *series) bool { return s.trials == nil })
}

func (s *series) play(tools tools) error {
	ctx, stop := context.WithCancel(context.Background())
	var neighbour, players sync.WaitGroup
	if s.noisy {
		neighbour.Go(func() { disturb(ctx) })
	}
	errs := make([]error, len(s.trials))
	seats := make(chan struct{}, *jobs)
	for i, t := range s.trials {
		seats <- struct{}{}
		if ctx.Err() != nil {
			break
		}
		players.Go(func() {
			errs[i] = t.play(tools)
			if errs[i] != nil {
				stop()
			} else {
				log.Printf("%s %d, neighbour %s: exit %d in %.1f s, slowed %s, blamed %v; %s",
					s.name, t.number, s.condition(), t.exit, t.took.Seconds(), t.fault.name, t.blamed, t.headline)
			}
			<-seats
		})
	}
	players.Wait()
	stop()
	neighbour.Wait()
	return errors.Join(errs...)
}
