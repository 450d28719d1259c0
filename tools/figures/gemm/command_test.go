package figures

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/stats"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

// commandTable has the times that one hpcbench run gives for small products.
func commandTable(t *table.Table) {
	for _, peer := range loadPeers(t) {
		version, _ := peer.Version()
		t.Uses(version)
	}
	args := strings.Fields("run --suite gemm --set type=f32,f64 --set n=6,12,24 --set threads=1 --count 3 --format json")
	impls := []string{"go"}
	for _, peer := range peerFiles {
		args = append(args, "--blas", peer.name+"="+peer.path(t))
		impls = append(impls, peer.name)
	}
	r := benchtest.Hpcbench(t, nil, append(args, "--impl", strings.Join(impls, ","))...)
	if r.Status != 0 {
		t.Fatal(r)
	}
	var entries []report.Entry
	for line := range strings.Lines(r.Stdout) {
		var entry report.Entry
		t.Check(json.Unmarshal([]byte(line), &entry))
		entries = append(entries, entry)
	}
	timeOf := func(impl, element string, n int) float64 {
		name := fmt.Sprintf("Gemm/impl=%s/type=%s/n=%d/", impl, element, n)
		i := slices.IndexFunc(entries, func(e report.Entry) bool { return strings.HasPrefix(e.Name+"/", name) })
		if i < 0 {
			t.Fatalf("the command has not timed %s: %v", name, r)
		}
		return entries[i].Time * 1e-9
	}
	t.Header(slices.Concat([]string{"type", "n"}, impls, []string{"fastest peer ÷ go"})...)
	var ratios []float64
	for _, element := range []string{"f32", "f64"} {
		for _, n := range []int{6, 12, 24} {
			cells := []string{element, fmt.Sprint(n)}
			var times []float64
			for _, impl := range impls {
				seconds := timeOf(impl, element, n)
				times = append(times, seconds)
				cells = append(cells, sidebyside.Time(seconds))
			}
			ratio := slices.Min(times[1:]) / times[0]
			ratios = append(ratios, ratio)
			t.Row(append(cells, sidebyside.Ratio(ratio))...)
		}
	}
	t.Note("Geometric mean %s, least %s.", sidebyside.Ratio(stats.GeoMean(ratios)), sidebyside.Ratio(slices.Min(ratios)))
}
