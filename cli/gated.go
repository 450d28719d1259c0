package cli

import (
	"os"
	"strconv"

	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// gatedSchedule returns the one round that a run takes for the gate. The gate's first
// round does the costly verification, so that the others are mostly measuring.
func (f *runFlags) gatedSchedule() harness.Schedule {
	round, _ := strconv.Atoi(os.Getenv(results.RoundVariable))
	return harness.Schedule{Rounds: 1, Sample: f.schedule.Sample, Continues: round > 1}
}

// keepWanted narrows the cases to those that the gate lists, if it lists any.
func keepWanted(s *session, list string) error {
	wanted := map[string]bool{}
	err := eachLine(list, func(_, name string) error {
		wanted[name] = true
		items, _ := s.Catalog.Resolve(name) // the other side may have cases that this one lacks
		for _, item := range items {
			wanted[item.Name()] = true
			if s.Launcher != nil { // which may be what gave the name its nodes
				wanted[sweep.WithoutNodes(item.Name())] = true
			}
		}
		return nil
	})
	isWanted := func(item sweep.Item) bool { return wanted[item.Name()] }
	if s.selected.Contains(isWanted) {
		s.selected.Keep(isWanted)
	}
	return err
}
