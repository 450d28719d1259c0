package judge

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/accept/agent"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
	"github.com/hpcbench/hpcbench/internal/report/results"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// recordedNoise returns, for gemm, FFT and the copy, each sample of a recorded run over the
// median of its case. It takes the cases of over 0.1 ms, as the gauges are.
func recordedNoise(t *testing.T) [][]float64 {
	t.Helper()
	file, err := results.ReadFile("../../../results/epyc.txt")
	if err != nil {
		t.Fatal(err)
	}
	var noise [][]float64
	for _, prefix := range []string{"Gemm/impl=blas/", "FFT/impl=fftw/", "Vector/impl=go/op=copy/"} {
		var ratios []float64
		for _, c := range file.Cases {
			if !strings.HasPrefix(c.Name, prefix) || !c.Timed() || stats.Median(c.Times) < 1e5 {
				continue
			}
			for _, time := range c.Times {
				ratios = append(ratios, time/stats.Median(c.Times))
			}
		}
		if len(ratios) < 20 {
			t.Fatalf("the run has %d samples of %s", len(ratios), prefix)
		}
		noise = append(noise, ratios)
	}
	return noise
}

// simulate surveys hosts that differ by up to 1.5% from the nominal speed, but for the
// first, which takes a ratio of the time in one figure. It returns the status of each host that is named.
func simulate(t *testing.T, r *rand.Rand, noise [][]float64, hosts int, ratio float64) map[string]Status {
	t.Helper()
	e := &Evidence{}
	sample := map[*Timing]func() float64{}
	slowIn := r.IntN(len(noise))
	for i, ratios := range noise {
		f := &Figure{Name: fmt.Sprint("figure ", i), Work: Work{Work: bench.Flops(1e9)}}
		for host := range hosts {
			time := 1e6 * (0.985 + 0.03*r.Float64())
			if host == 0 && i == slowIn {
				time = 1e6 * ratio
			}
			timing := &Timing{Unit: Unit{fmt.Sprint(host), agent.CPUs}}
			// The last factor parts the samples that would be equal.
			sample[timing] = func() float64 { return time * bench.OneOf(r, ratios...) * (1 + 1e-4*r.Float64()) }
			f.Timings = append(f.Timings, timing)
		}
		e.Figures = append(e.Figures, f)
	}
	survey := NewSurvey(bench.Standard)
	survey.HasTime = func() bool { return true }
	survey.Measure = func(due []Due) error {
		for _, d := range due {
			d.Samples = append(d.Samples, worker.Sample{Nanoseconds: sample[d.Timing]()})
		}
		return nil
	}
	if err := survey.Run(e.Figures); err != nil {
		t.Fatal(err)
	}
	named := map[string]Status{}
	for _, f := range e.healthy().findings {
		named[f.Hosts[0]] = f.Status
	}
	return named
}

func TestASlowHostIsFoundInRecordedNoise(t *testing.T) {
	noise := recordedNoise(t)
	for _, c := range []struct {
		hosts, runs int
		ratio       float64
		want        Status
	}{
		{2, 200, 1, ""}, {8, 200, 1, ""}, {1000, 20, 1, ""},
		{8, 200, 1.1, Warn}, {1000, 20, 1.1, Warn},
		{2, 100, 1.35, Fail}, {8, 100, 1.3, Fail},
	} {
		r := rand.New(rand.NewPCG(1, uint64(c.hosts)))
		right, alarms := 0, 0
		for range c.runs {
			named := simulate(t, r, noise, c.hosts, c.ratio)
			if named["0"] == c.want {
				right++
			}
			if c.want != "" {
				delete(named, "0")
			}
			alarms += len(named)
		}
		t.Logf("%d hosts, one with %.2f times the time: %q in %d of %d runs, and %d false alarms", c.hosts, c.ratio, c.want, right, c.runs, alarms)
		if 100*right < 95*c.runs || alarms > 0 {
			t.Fail()
		}
	}
}

// A host whose first samples are all slow, and no later one, has only met a busy moment.
func TestASuspectIsJudgedByFreshSamplesAlone(t *testing.T) {
	f := &Figure{Timings: []*Timing{{Unit: Unit{Host: "a"}}, {Unit: Unit{Host: "b"}}, {Unit: Unit{Host: "c"}}}}
	r := rand.New(rand.NewPCG(1, 1))
	survey := NewSurvey(bench.Standard)
	survey.HasTime = func() bool { return true }
	survey.Measure = func(due []Due) error {
		for _, d := range due {
			time := 1000 + r.Float64()
			if d.Host == "a" && len(d.Samples) < survey.Rounds {
				time *= 7
			}
			d.Samples = append(d.Samples, worker.Sample{Nanoseconds: time})
		}
		return nil
	}
	if err := survey.Run([]*Figure{f}); err != nil || f.Timings[0].Status() != "" || len(f.Timings[0].Samples) != survey.Rounds+lookRounds {
		t.Errorf("%v: %+v", err, f.Timings[0])
	}
}
