package main

import (
	"fmt"
	"time"
)

// An experiment is one kind of gate, and the target that its trials must meet.
type experiment struct {
	name, title string
	trials      int
	threshold   string
	// fault is that of the new side, without the name of its case.
	fault fault
	// goTest gates a go test binary instead of hpcbench run, and files gates two files instead of commands.
	goTest, files bool

	// The shares of the trials that must pass, may pass, and must blame the slowed case.
	leastPassed, mostPassed, leastCaught float64
	// longestMedian limits the time of the median gate, unless it is 0.
	longestMedian time.Duration
}

var experiments = []experiment{
	{name: "equal", title: "equal commands: hpcbench run", trials: 100, threshold: "5%", leastPassed: 0.99, mostPassed: 1},
	{name: "equal-go", title: "equal commands: a go test binary", trials: 100, threshold: "5%", goTest: true, leastPassed: 0.99, mostPassed: 1},
	{name: "slower", title: "one case 10% slower", trials: 40, threshold: "5%", fault: fault{extra: 0.10, share: 1},
		leastCaught: 38.0 / 40, longestMedian: 15 * time.Second},
	{name: "slightly", title: "one case 4% slower, threshold 2%", trials: 40, threshold: "2%", fault: fault{extra: 0.04, share: 1},
		mostPassed: 1, leastCaught: 36.0 / 40},
	{name: "intermittent", title: "10 times slower in a third of the samples", trials: 40, threshold: "5%", fault: fault{extra: 9, share: 1.0 / 3}},
	{name: "intermittent-files", title: "10 times slower in 3 of 10 samples of a file", trials: 40, threshold: "5%", fault: fault{extra: 9, share: 1}, files: true},
}

// missed returns a sentence for each target that a tally misses.
func (e experiment) missed(t tally) []string {
	// The slack keeps rounding from failing 38 of 40.
	const slack = 1e-9
	total := float64(len(t.times))
	var missed []string
	if float64(t.exits[0]) < e.leastPassed*total-slack {
		missed = append(missed, fmt.Sprintf("%s: missed: %.0f%% of the gates exit 0", e.name, 100*e.leastPassed))
	}
	if float64(t.exits[0]) > e.mostPassed*total+slack {
		missed = append(missed, e.name+": missed: no gate passes")
	}
	if float64(t.caught) < e.leastCaught*total-slack {
		missed = append(missed, fmt.Sprintf("%s: missed: %.0f%% of the gates exit 1 and blame the slowed case", e.name, 100*e.leastCaught))
	}
	if e.longestMedian > 0 && t.median() >= e.longestMedian {
		missed = append(missed, fmt.Sprintf("%s: missed: the median gate takes under %v", e.name, e.longestMedian))
	}
	return missed
}
