package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// busRate returns the bytes a second that a case puts on each link, or 0 if it has no such rate.
func busRate(r *harness.Result, nanoseconds float64) float64 {
	if r.Item.Adapter.BusBytes == nil {
		return 0
	}
	return r.Item.Adapter.BusBytes(r.Item.Case) / nanoseconds * 1e9
}

// worstReading returns the worst state of a case's GPUs in any sample, and counts the samples
// that were throttled.
func worstReading(r *harness.Result) (worst bench.Reading, throttled int) {
	for _, s := range r.Samples {
		worst = worst.Worse(s.GPU)
		if s.GPU.Throttles != 0 {
			throttled++
		}
	}
	return worst, throttled
}

// deviceComments returns what a results file says of the GPUs of a timed case.
func deviceComments(r *harness.Result) (comments []string) {
	worst, throttled := worstReading(r)
	if worst != (bench.Reading{}) {
		text := fmt.Sprintf("GPU at worst %d MHz, memory %d MHz, %d W, %d °C", worst.Clock, worst.MemoryClock, worst.Watts, worst.Celsius)
		if throttled > 0 {
			text += fmt.Sprintf("; throttled in %d of %s (%s)", throttled, Count(len(r.Samples), "sample"), worst.Throttles)
		}
		comments = append(comments, text)
	}
	if len(r.Samples) == 0 || r.Samples[0].EachGPU == nil {
		return comments
	}
	var medians []string
	for number := range r.Samples[0].EachGPU {
		var times []float64
		for _, s := range r.Samples {
			times = append(times, s.EachGPU[number])
		}
		medians = append(medians, Time(stats.Median(times)))
	}
	return append(comments, "each GPU took "+strings.Join(medians, ", "))
}

// deviceLines returns those that a table adds to the cell of a timed case.
func deviceLines(r *harness.Result) (lines []string) {
	if bus := busRate(r, median(r)); bus > 0 {
		lines = append(lines, "bus "+Rate(bus, "B/s"))
	}
	if _, throttled := worstReading(r); throttled > 0 {
		lines = append(lines, "throttled")
	}
	return lines
}

func throttledRemark(r *harness.Result) string {
	worst, throttled := worstReading(r)
	if throttled == 0 {
		return ""
	}
	return fmt.Sprintf("throttled: the GPU held its clock down for its %s", worst.Throttles)
}

// printDeviceNotes names the GPUs that are wrong or slow beside the others of their hosts.
func printDeviceNotes(w io.Writer, o *harness.Outcome) {
	printGrouped(w, "NOTE   ", o, throttledRemark)
	for _, d := range o.Devices() {
		name := fmt.Sprint("GPU ", d.Number)
		if d.Host != "" {
			name += " of " + d.Host
		}
		if len(d.Wrong) > 0 {
			Paragraph(w, "WRONG  ", fmt.Sprintf("%s failed %s that another GPU passed, such as %s", name, Count(len(d.Wrong), "case"), d.Wrong[0]))
		}
		if len(d.Slow) > 0 {
			Paragraph(w, "SLOW   ", name+" "+muchSlower(d.Slow))
		}
	}
}
