package report

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// Provenance is what a results file says of its run, beside the machine and the libraries.
type Provenance struct {
	Version, Label string
	Date           time.Time
	Seed           uint64
}

// OwnKeys are the keys of provenance that no label may take.
var OwnKeys = []string{"format", "hpcbench", "date", "seed", "label", "cores", "governor", "oversubscribed", "goos", "goarch", "cpu", "gpu"}

var (
	unfitForName = regexp.MustCompile(`[\s/=,]`)
	procsSuffix  = regexp.MustCompile(`-\d+$`)
)

// Name returns a result's name with its host, if it has one.
func Name(r *harness.Result) string {
	if r.Host == "" {
		return r.Name
	}
	host := "/host=" + unfitForName.ReplaceAllString(r.Host, "_")
	// At the end, node-07 would read as node with GOMAXPROCS 7.
	if last := strings.LastIndex(r.Name, "/"); procsSuffix.MatchString(host) {
		return r.Name[:last] + host + r.Name[last:]
	}
	return r.Name + host
}

// File returns the results file of a run that has ended. It ends in PASS only if
// the run took all its rounds, and gave every case a verdict.
func File(o *harness.Outcome, p Provenance, finished bool) []byte {
	w := findings(o, p)
	if finished && (o.Failed() || !o.Unjudged()) {
		w.Finish(o.Failed())
	}
	return w.Bytes()
}

// PartialFile returns the results file of a run of some rounds that is still going on.
func PartialFile(o *harness.Outcome, p Provenance, rounds int) []byte {
	w := findings(o, p)
	w.Comment(fmt.Sprintf("cut short after round %d of %d", o.Rounds, rounds))
	return w.Bytes()
}

// findings writes all of a results file but its end. A failure's detail stays out
// of it, since that may name hosts and paths, and repeat what a library printed.
func findings(o *harness.Outcome, p Provenance) *results.Writer {
	w := results.NewWriter(machine.CPU())
	w.Fact("hpcbench", p.Version)
	w.Fact("date", p.Date.UTC().Format(time.RFC3339))
	w.Fact("label", p.Label)
	w.Fact("seed", strconv.FormatUint(p.Seed, 10))
	w.Fact("cores", strconv.Itoa(machine.CPUs()))
	w.Fact("governor", machine.Governor())
	libraryFacts(w, o)
	for _, variable := range machine.Tuning() {
		name, value, _ := strings.Cut(variable, "=")
		w.Fact("env."+name, value)
	}
	var crowded []string
	for _, r := range o.Results {
		count := "threads=" + r.Item.Get("threads")
		if r.Item.Has("ranks") {
			count = "ranks=" + r.Item.Get("ranks")
		}
		if r.Oversubscribed && !slices.Contains(crowded, count) {
			crowded = append(crowded, count)
		}
	}
	w.Fact("oversubscribed", strings.Join(crowded, ", "))

	for _, r := range o.Results {
		switch {
		case r.Status.Failed():
			w.Fail(Name(r), r.Property)
		case r.Status == worker.Skip:
			w.Skip(Name(r), r.Property)
		case r.Status == worker.Error:
			w.Skip(Name(r), "no verdict: "+r.Property)
		case len(r.Samples) > 0:
			w.Comment(Name(r) + ": " + Count(r.Verified(), "call") + " verified")
		}
		for _, s := range r.Samples {
			value, unit := rate(r, s.Nanoseconds)
			w.Sample(results.Sample{Name: Name(r), Iterations: s.Iterations, Nanoseconds: s.Nanoseconds, Rate: value, Unit: unit, Plan: s.Plan})
		}
	}
	return w
}

// libraryFacts writes each fact once. One on which a later library or host
// disagrees is written again under that one's name.
func libraryFacts(w *results.Writer, o *harness.Outcome) {
	written := map[string]string{}
	write := func(owner, key, value string) {
		if first, seen := written[key]; !seen {
			written[key] = value
			w.Fact(key, value)
		} else if first != value {
			w.Fact(unfitForName.ReplaceAllString(owner, "_")+"."+key, value)
		}
	}
	for _, l := range o.Libraries {
		owner := cmp.Or(l.Host, l.Label)
		write(owner, l.Label, Describe(l))
		for _, key := range slices.Sorted(maps.Keys(l.Facts)) {
			write(owner, key, l.Facts[key])
		}
	}
	written["cpu"] = machine.CPU()
	for _, h := range o.Hosts {
		write(h.Name, "cpu", h.CPU)
	}
}

// Describe returns a library's version and the kernel that it chose.
func Describe(l harness.Library) string {
	if l.Kernel == "" {
		return l.Version
	}
	return l.Version + ", kernel " + l.Kernel
}
