package cli

import (
	"os"
	"slices"
	"strconv"

	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/results"
	"github.com/hpcbench/hpcbench/internal/sweep"
)

// gateRounds is how many rounds a run expects of the gate that starts it for each.
const gateRounds = 10

// gatedSchedule returns the one round that a run takes for the gate.
func (f *runFlags) gatedSchedule() harness.Schedule {
	schedule := harness.Schedule{Rounds: 1, Sample: f.schedule.Sample}
	if round, _ := strconv.Atoi(os.Getenv(results.RoundVariable)); round > 0 {
		schedule.Earlier, schedule.Total = round-1, gateRounds
	}
	return schedule
}

// keepWanted narrows the cases to those that the gate lists, if it lists any.
func keepWanted(s *session, list string) error {
	wanted := map[string]bool{}
	err := eachLine(list, func(_, name string) error {
		wanted[name] = true
		items, _ := s.Catalog.Resolve(name) // the other side may have cases that this one lacks
		for _, item := range items {
			wanted[item.Name()] = true
		}
		return nil
	})
	isWanted := func(item sweep.Item) bool { return wanted[item.Name()] }
	if slices.ContainsFunc(s.selected.Items, isWanted) {
		s.selected.Keep(isWanted)
	}
	return err
}
