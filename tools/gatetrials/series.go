package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"path/filepath"
	"slices"
	"sync"
)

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
	quiet := &series{experiment: e}
	disturbed := &series{experiment: e, noisy: true}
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

func (s *series) run(tools tools) error {
	ctx, stop := context.WithCancel(context.Background())
	var neighbour, gates sync.WaitGroup
	if s.noisy {
		neighbour.Go(func() { disturb(ctx) })
	}
	errs := make([]error, len(s.trials))
	slots := make(chan struct{}, *jobs)
	for i, t := range s.trials {
		slots <- struct{}{}
		if ctx.Err() != nil {
			break
		}
		gates.Go(func() {
			errs[i] = t.run(tools)
			if errs[i] != nil {
				stop()
			} else {
				log.Printf("%s %d, neighbour %s: exit %d in %.1f s, slowed %s, blamed %v; %s",
					s.name, t.number, s.condition(), t.exit, t.took.Seconds(), t.fault.name, t.blamed, t.headline)
			}
			<-slots
		})
	}
	gates.Wait()
	stop()
	neighbour.Wait()
	return errors.Join(errs...)
}
