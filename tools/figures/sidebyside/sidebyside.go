// Package sidebyside times a kernel and its peers in one run, for the tables in
// results/. Batches alternate, so that a noisy second touches all alike.
package sidebyside

import (
	"fmt"
	"time"

	"golang.org/x/perf/benchunit"

	"github.com/hpcbench/hpcbench/internal/cpu/parallel"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// A Contender is one side of a comparison.
type Contender struct {
	// Run does n iterations and returns the time that counts.
	Run func(n int) time.Duration
	// Rest is a pause after each batch, for a library whose idle threads spin.
	Rest time.Duration
}

// rest waits until no thread of this contender would slow the next contender down.
func (c Contender) rest() {
	time.Sleep(c.Rest)
	parallel.Settle()
}

// Func returns the contender whose iteration is one call of f.
func Func(f func()) Contender {
	return Contender{Run: func(n int) time.Duration {
		start := time.Now()
		for range n {
			f()
		}
		return time.Since(start)
	}}
}

const (
	leastRounds = 3
	mostRounds  = 15
)

// Measure returns each contender's median seconds an iteration. It spends about
// budget on each, and at least a warm-up and three iterations.
func Measure(budget time.Duration, contenders ...Contender) []float64 {
	counts := make([]int, len(contenders))
	for i, c := range contenders {
		counts[i] = calibrate(c, budget/mostRounds)
		c.rest()
	}
	samples := make([][]float64, len(contenders))
	spent := make([]time.Duration, len(contenders))
	for round := range mostRounds {
		for i, c := range contenders {
			if round >= leastRounds && spent[i] > budget {
				continue
			}
			start := time.Now()
			samples[i] = append(samples[i], c.Run(counts[i]).Seconds()/float64(counts[i]))
			c.rest()
			spent[i] += time.Since(start)
		}
	}
	medians := make([]float64, len(contenders))
	for i, s := range samples {
		medians[i] = stats.Median(s)
	}
	return medians
}

// calibrate warms a contender up and returns the iterations that fill a batch.
func calibrate(c Contender, batch time.Duration) int {
	for n := 1; ; n *= 4 {
		if took := c.Run(n); took >= batch/4 {
			return max(1, int(float64(n)*float64(batch)/float64(took)))
		}
	}
}

// Time spells seconds with an SI prefix.
func Time(seconds float64) string { return benchunit.Scale(seconds, benchunit.Decimal) + "s" }

// Ratio spells a speed-up.
func Ratio(r float64) string { return fmt.Sprintf("%.2fx", r) }
