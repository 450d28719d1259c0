package results

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A googleRecord is one repetition of a benchmark, or an aggregate of them.
type googleRecord struct {
	Name         string      `json:"name"`
	RunName      string      `json:"run_name"`
	RunType      string      `json:"run_type"`
	Aggregate    string      `json:"aggregate_name"`
	Iterations   json.Number `json:"iterations"`
	TimeUnit     string      `json:"time_unit"`
	Failed       bool        `json:"error_occurred"`
	ErrorMessage string      `json:"error_message"`
	Skipped      bool        `json:"skipped"`
	SkipMessage  string      `json:"skip_message"`

	// fields has the counters too, whose names are the benchmark's own.
	fields map[string]json.RawMessage
}

var (
	nanosecondsIn = map[string]float64{"": 1, "ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}
	googleUnits   = map[string]string{"bytes_per_second": "B/s", "items_per_second": "items/s", "allocs_per_iter": "allocs/op"}
	// googleLabels are the fields of a record that may hold a number, and are no measurements.
	googleLabels = []string{"name", "run_name", "label", "error_message", "skip_message",
		"family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads", "iterations"}
)

// values returns the real time, the CPU time and the counters.
func (r *googleRecord) values() ([]value, error) {
	scale, known := nanosecondsIn[r.TimeUnit]
	if !known {
		return nil, fmt.Errorf("%s has the time unit %q; want ns, us, ms or s", r.Name, r.TimeUnit)
	}
	realTime, ok := r.number("real_time")
	if !ok {
		return nil, fmt.Errorf("damaged record of Google Benchmark (%s has no real_time); mend or delete it", r.Name)
	}
	values := []value{newValue(realTime*scale, "ns/op")}
	for _, key := range slices.Sorted(maps.Keys(r.fields)) {
		number, ok := r.number(key)
		switch {
		case !ok && (key == "cpu_time" || googleUnits[key] != ""):
			return nil, fmt.Errorf("damaged record of Google Benchmark (%s of %s is %s, which is no number); mend or delete it", key, r.Name, r.fields[key])
		case !ok || key == "real_time" || slices.Contains(googleLabels, key):
			// The field is no counter.
		case key == "cpu_time":
			values = append(values, newValue(number*scale, "cpu-ns/op"))
		default:
			values = append(values, newValue(number, cmp.Or(googleUnits[key], underscored(key), "_")))
		}
	}
	return values, nil
}

// number returns a field that is a number, with or without quotes.
func (r *googleRecord) number(key string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.Trim(string(r.fields[key]), `"`), 64)
	return number, err == nil
}

// underscored makes one word of a name, as go test does.
func underscored(name string) string { return strings.Join(strings.Fields(name), "_") }
