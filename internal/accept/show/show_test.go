package show_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/internal/accept/agent"
	"github.com/hpcbench/hpcbench/internal/accept/judge"
	"github.com/hpcbench/hpcbench/internal/accept/limit"
	"github.com/hpcbench/hpcbench/internal/accept/show"
	"github.com/hpcbench/hpcbench/internal/harness/links"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/pagetest"
)

// A simulation is a cluster with one of each fault: host 1 is slow and misses a limit, 2 has
// another BLAS, 3 a wrong core, 4 drifts, 5 is dead, and the link of 6 and 7 is slow. Every
// 97th host is a little slow.
type simulation struct {
	*judge.Evidence
	t *testing.T
	r *rand.Rand
}

func (s simulation) noisy(x float64) float64 { return x * (1 + 0.01*s.r.NormFloat64()) }

func (s simulation) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func simulate(t *testing.T, hosts int, names string) *show.Report {
	t.Helper()
	s := simulation{&judge.Evidence{Again: func(name string, _ int) string { return "hpcbench check --case " + name }}, t, rand.New(rand.NewPCG(1, 1))}
	for i := range hosts {
		inventory := &agent.Inventory{CPU: "AMD EPYC 7763 64-Core Processor", Kernel: "6.1.0-18-amd64", Cores: 128, Machine: bench.Machine{Memory: 251 << 30, NUMANodes: 8}}
		inventory.Libraries = []agent.Library{{Label: "blas", GPU: agent.CPUs, Info: bench.Info{Version: "OpenBLAS 0.3.21", Kernel: "Zen"}}}
		checked := agent.Checked{Label: "blas", Version: "OpenBLAS 0.3.21", GPU: agent.CPUs, Passed: 30_000}
		checked.Causes = []agent.Cause{{Fault: faults.All()[0].Name, Case: "Gemm/impl=blas/type=f64/n=5x3x0"}}
		s.Hosts = append(s.Hosts, &judge.Host{Name: fmt.Sprintf(names, i), Inventory: inventory, Checked: []agent.Checked{checked}})
	}
	s.Hosts[2].Libraries[0].Version = "BLIS 0.9.0"
	s.Hosts[5].Lost = "has been silent for 20 s"
	s.timeHosts()
	s.timeLinks()
	s.load()
	return &show.Report{Evidence: s.Evidence, Verdict: judge.Judge(s.Evidence), Version: "v1.0.0", Elapsed: 68 * time.Minute, More: "see the page"}
}

func (s simulation) timeHosts() {
	contract, err := limit.Parse("contract:1", "Gemm/impl=blas/type=f64/n=4096 | >= 3 TFLOP/s")
	s.must(err)
	s.Limits = []*limit.Limit{contract}
	s.Figures = []*judge.Figure{
		{Name: "gemm", Work: judge.Work{Case: contract.Cases.String(), Work: bench.Flops(137e9)}, Limits: s.Limits},
		{Name: "FFT", Work: judge.Work{Case: "FFT/impl=fftw/type=c128/n=4096/batch=1024", Work: bench.Flops(25e9)}},
		{Name: "memory bandwidth", Work: judge.Work{Case: "Vector/impl=go/op=copy/type=u32/n=268435456", Work: bench.Bytes(12e9)}},
	}
	times := map[*judge.Timing]float64{}
	for _, f := range s.Figures {
		f.Kind = s.Kinds()[0].Name
		for i, h := range s.Hosts {
			timing := &judge.Timing{Unit: judge.Unit{Host: h.Name, GPU: agent.CPUs}}
			f.Timings = append(f.Timings, timing)
			times[timing] = s.noisy(38e6)
			if i == 1 && f.Name != "memory bandwidth" {
				times[timing] *= 1.6
			} else if i%97 == 96 && f.Name == "memory bandwidth" {
				times[timing] *= 1.12
			}
		}
	}
	survey := judge.NewSurvey(bench.Standard)
	survey.HasTime = func() bool { return true }
	survey.Measure = func(due []judge.Due) error {
		for _, d := range due {
			d.Samples = append(d.Samples, worker.Sample{Nanoseconds: s.noisy(times[d.Timing])})
		}
		return nil
	}
	s.must(survey.Run(s.Figures))
	barrier := &judge.Timing{Unit: judge.WholeJob, Samples: []worker.Sample{{Nanoseconds: 21e3}}}
	s.JobFigures = []*judge.Figure{{Name: "barrier", Work: judge.Work{Case: "Transfer/impl=mpi/call=barrier/n=0/ranks=1024/nodes=8"}, Timings: []*judge.Timing{barrier}}}
}

func (s simulation) timeLinks() {
	var names []string
	for _, h := range s.Hosts {
		names = append(names, h.Name)
	}
	m := links.NewMatrix("Transfer/impl=mpi/call=stream/n=65536/ranks=2/nodes=2", 65536, names)
	plan := links.NewPlan(bench.Standard)
	plan.Limits = judge.LinkLimits
	s.must(plan.Survey(m, 1, func(pairs []links.Pair, stage links.Stage) error {
		for _, p := range pairs {
			time := s.noisy(2800)
			if p.From+p.To == 13 && p.From*p.To == 42 || p.From == 500 || p.To == 500 {
				time *= 2
			}
			m.Add(p, stage, time)
		}
		return nil
	}))
	s.Links.Figures = []judge.LinkFigure{{Matrix: m, Work: judge.Work{Case: m.Case, Work: bench.Bytes(m.Bytes)}}}
}

func (s simulation) load() {
	s.Load = &judge.Load{Duration: time.Hour, Cases: map[string]judge.LoadCases{}}
	for i, h := range s.Hosts {
		s.Load.Cases[h.Name] = judge.LoadCases{Core: judge.Work{Case: "Gemm/impl=blas/type=f64/n=128/threads=1", Work: bench.Flops(4.2e6)}}
		h.Endured = agent.Endured{Cores: 128, Calls: 3_000_000_000}
		for at := time.Second; at < time.Hour && (i != 5 || at < 20*time.Minute); at += agent.Interval(at) {
			p := agent.Point{GPU: agent.CPUs, Seconds: at.Seconds(), Nanoseconds: s.noisy(130e3)}
			p.Celsius = int(s.noisy(70 - 30*math.Exp(-at.Minutes())))
			if i == 4 && at > 10*time.Minute {
				p.Nanoseconds *= 1.3
				p.Celsius += 24
			}
			p.Clock = int(2450 * 130e3 / p.Nanoseconds)
			h.Points = append(h.Points, p)
		}
	}
	s.Hosts[3].Endured.Faults = []agent.Fault{{Number: 77, Wrong: 10, Calls: 100_000, Seed: 2, Detail: "product: C[0,0] = 7.25, want 6.25 (1 of 16384 elements differ)"}}
}

func TestTheTerminalShowsOneScreen(t *testing.T) {
	for _, hosts := range []int{8, 1000} {
		r := simulate(t, hosts, "node%04d")
		for _, columns := range []int{80, 100} {
			t.Setenv("COLUMNS", fmt.Sprint(columns))
			var text strings.Builder
			if err := r.Text(&text); err != nil {
				t.Fatal(err)
			}
			lines := strings.Split(text.String(), "\n")
			if len(lines) > 24 || !strings.Contains(text.String(), "Rejected: 5 failures") || !strings.Contains(text.String(), "core 77 of node0003") {
				t.Errorf("the screen is:\n%s", &text)
			}
			for _, line := range lines {
				if utf8.RuneCountInString(line) > columns {
					t.Errorf("a line is over %d columns: %s", columns, line)
				}
			}
			t.Logf("\n%s", &text)
		}
	}
}

// With go test -artifacts, the pages stay for a look.
func TestThePageCanBeRead(t *testing.T) {
	benchtest.Slow(t)
	pages := map[string]string{}
	for name, r := range map[string]*show.Report{
		"8-hosts":    simulate(t, 8, "node%d"),
		"1000-hosts": simulate(t, 1000, "node%04d"),
		"markup":     simulate(t, 8, "<i>a-long-name-of-a-host-%02d.example.org"),
	} {
		var page strings.Builder
		if err := r.HTML(&page); err != nil {
			t.Fatal(err)
		}
		pages[name] = page.String()
		if found := regexp.MustCompile(`<script|@import|url\(|\bsrc=|href="(?:[^#d]|d[^a])`).FindString(page.String()); found != "" || page.Len() > 3<<20 {
			t.Errorf("%s has %q and %d bytes", name, found, page.Len())
		}
		titles := strings.Join(regexp.MustCompile(`<h[12]>.*</h[12]>`).FindAllString(page.String(), -1), "")
		if titles != "<h1>Rejected</h1><h2>Verdict</h2><h2>Findings</h2><h2>Hosts</h2><h2>Links</h2><h2>The whole job</h2><h2>Under load</h2>" {
			t.Errorf("%s has the sections %s", name, titles)
		}
		if err := os.WriteFile(filepath.Join(t.ArtifactDir(), name+".html"), []byte(page.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, l := range pagetest.LayOut(t, pages) {
		if len(l.Faults) > 0 || l.Injected > 0 || l.Texts < 100 {
			t.Errorf("%s: %+v", name, l)
		}
	}
}
