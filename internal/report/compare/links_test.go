package compare_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/links"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// linksFile writes a simulated run on each link. Host 3 has a third of the rate, and so has
// the way from host 1 to host 6. The format names a host by its number.
func linksFile(t *testing.T, hosts int, format string) string {
	t.Helper()
	names := make([]string, hosts)
	for i := range names {
		names[i] = fmt.Sprintf(format, i)
	}
	w := results.NewWriter("Made-up CPU")
	writeLinks(t, w, links.NewMatrix("Transfer/impl=mpi/call=pingpong/n=8/ranks=2/nodes=2", 8, names), func(p links.Pair) float64 {
		if p.From/32 == p.To/32 {
			return 1000
		}
		return 1600
	})
	writeLinks(t, w, links.NewMatrix("Transfer/impl=mpi/call=stream/n=65536/ranks=2/nodes=2", 65536, names), func(p links.Pair) float64 {
		if p.From == 3 || p.To == 3 || p == (links.Pair{From: 1, To: 6}) {
			return 3 * 2730
		}
		return 2730
	})
	w.Finish(false)
	return write(t, "links.txt", w.String())
}

func writeLinks(t *testing.T, w *results.Writer, m *links.Matrix, nanoseconds func(links.Pair) float64) {
	t.Helper()
	r := rand.New(rand.NewPCG(1, 2))
	err := links.NewPlan(bench.Standard).Survey(m, 1, func(pairs []links.Pair, stage links.Stage) error {
		for _, p := range pairs {
			m.Add(p, stage, nanoseconds(p)*(1+r.Float64()/50))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, link := range m.Links() {
		for _, stage := range links.Stages {
			name := links.Name{Case: m.Case, From: m.Hosts[link.From], To: m.Hosts[link.To], Stage: stage}
			for _, time := range link.Times(stage) {
				w.Sample(results.Sample{Name: name.String(), Iterations: 10, Nanoseconds: time, Rate: m.Bytes / time * 1e9, Unit: "B/s"})
			}
		}
	}
}

func TestLinksAreJudgedAgainFromTheFile(t *testing.T) {
	file := linksFile(t, 8, "node-%02d")
	text := strings.Join(strings.Fields(run(t, file)), " ")
	wantTexts(t, text, "56 of 56", "Slow: host node-03: 7.", "Slow: link from node-01 to node-06: ", "n=65536, in GB/s")
	if strings.Count(text, "Slow: ") != 2 || strings.Contains(text, "from=") {
		t.Errorf("want two findings, and no row for a link, in %s", text)
	}
	wantTexts(t, run(t, file, "--format", "csv"), "from=node-07/to=node-02")
	wantTexts(t, run(t, "old="+file, "new="+file), "Links of old", "Links of new")

	svg := chartWith(t, page(t, file), "Transfer/impl=mpi/call=stream/n=65536")
	_, slow, _ := strings.Cut(svg, `<g fill="#bd2b24">`)
	slow, _, _ = strings.Cut(slow, "</g>")
	wantTexts(t, slow, `<rect x="6" y="1" width="1" height="1"><title>node-01 → node-06: `)
	if strings.Count(slow, "<rect") != 15 || strings.Count(svg, "<title>") != 56 {
		t.Errorf("want 15 slow cells of 56 in %s", svg)
	}
}

func TestAFailedLinkIsShown(t *testing.T) {
	const name = "Transfer/impl=mpi/call=stream/n=65536/from=%s/to=%s/ranks=2/nodes=2"
	file := write(t, "links.txt", "--- FAIL: Benchmark"+fmt.Sprintf(name, "a", "b")+"\n"+sixSamples(fmt.Sprintf(name, "b", "a"), 1e4, 65536, "B/s")+"FAIL\n")
	wantTexts(t, page(t, file), "Broken: link from a to b", "a → b: failed")
}

func TestTheLinksOfAThousandHostsMakeASmallPage(t *testing.T) {
	text := page(t, linksFile(t, 1000, "node%04d"))
	wantTexts(t, text, "16000 of 999000", "Slow: host node0003: ", "worst link of 16 by 16 hosts")
	if len(text) > 1<<20 {
		t.Errorf("the page has %d bytes", len(text))
	}
}
