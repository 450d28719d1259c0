package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/report/document"
)

// A tally counts how some trials ended.
type tally struct {
	exits [3]int
	// caught counts the gates that blame the slowed case, and falseAlarms those that blame another.
	caught, falseAlarms int
	// benchstatAlarms counts the trials in whose samples benchstat finds another case slower.
	benchstatAlarms int
	// times are in ascending order.
	times []time.Duration
}

func count(trials []*trial) tally {
	var total tally
	for _, t := range trials {
		innocent := func(name string) bool { return name != t.fault.name }
		total.exits[t.exit]++
		if slices.Contains(t.blamed, t.fault.name) {
			total.caught++
		}
		if slices.ContainsFunc(t.blamed, innocent) {
			total.falseAlarms++
		}
		if slices.ContainsFunc(t.benchstat, innocent) {
			total.benchstatAlarms++
		}
		total.times = append(total.times, t.took)
	}
	slices.Sort(total.times)
	return total
}

func (t tally) median() time.Duration { return t.times[len(t.times)/2] }

func tabulate(all []*series) document.Document {
	table := &document.Table{Keys: 2, Figures: true, Header: []string{"experiment", "neighbour", "exit 0", "exit 1", "exit 2",
		"false alarms", "benchstat's", "median", "longest"}}
	for _, s := range all {
		t := count(s.trials)
		row := []string{s.title, s.condition()}
		for _, n := range []int{t.exits[0], t.exits[1], t.exits[2], t.falseAlarms, t.benchstatAlarms} {
			row = append(row, fmt.Sprint(n))
		}
		for _, took := range []time.Duration{t.median(), slices.Max(t.times)} {
			row = append(row, fmt.Sprintf("%.1f s", took.Seconds()))
		}
		table.Rows = append(table.Rows, document.Cells(row...))
	}
	note := fmt.Sprintf("Measured on %d CPUs of %s, with -jobs %d and -threads %d.", runtime.NumCPU(), machine.CPU(), *jobs, *threads)
	return document.Document{{Table: table, Notes: []string{note}}}
}

// updatePage replaces the table that ends results/gate.md.
func updatePage(table string) error {
	const (
		page    = "results/gate.md"
		heading = "## Outcomes\n\n"
	)
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	method, _, _ := strings.Cut(string(text), heading)
	return os.WriteFile(page, []byte(method+heading+table), 0o666)
}
