package judge

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/accept/agent"
	"github.com/hpcbench/hpcbench/internal/harness/worker"
	"github.com/hpcbench/hpcbench/internal/report/results"
	"github.com/hpcbench/hpcbench/internal/stats"
)

// A noise is the samples of one recorded case, each over their median.
type noise []float64

// draw returns one of them, which it moves by some tenths of a percent, as between equal samples of a run.
func (n noise) draw(r *rand.Rand) float64 { return bench.OneOf(r, n...) * (1 + 0.005*r.NormFloat64()) }

// recordedNoise returns that of each case of a recorded run that matches an expression. It
// takes those of over 0.1 ms, as the gauges are. They come from a virtual machine, which flips
// between speeds that are up to 30% apart, and a factor of 2 in the copy.
func recordedNoise(t *testing.T, cases string) (all []noise) {
	t.Helper()
	file, err := results.ReadFile("../../../results/epyc.txt")
	if err != nil {
		t.Fatal(err)
	}
	wanted := regexp.MustCompile(cases)
	for _, c := range file.Cases {
		if !wanted.MatchString(c.Name) || !c.Timed() || stats.Median(c.Times) < 1e5 {
			continue
		}
		var ratios noise
		for _, time := range c.Times {
			ratios = append(ratios, time/stats.Median(c.Times))
		}
		all = append(all, ratios)
	}
	if len(all) < 2 {
		t.Fatalf("the run has %d cases of %s", len(all), cases)
	}
	return all
}

// simulate surveys hosts that differ by up to 1.5% from the nominal speed, but for the
// first, which takes a ratio of the time in one of three figures. It returns the status of each host that is named.
func simulate(t *testing.T, r *rand.Rand, noises []noise, hosts int, ratio float64) map[string]Status {
	t.Helper()
	e := &Evidence{}
	sample := map[*Timing]func() float64{}
	for i := range 3 {
		recorded := bench.OneOf(r, noises...)
		f := &Figure{Name: fmt.Sprint("figure ", i), Work: Work{Work: bench.Flops(1e9)}}
		for host := range hosts {
			time := 1e6 * (0.985 + 0.03*r.Float64())
			if host == 0 && i == 0 {
				time = 1e6 * ratio
			}
			timing := &Timing{Unit: Unit{fmt.Sprint(host), agent.CPUs}}
			sample[timing] = func() float64 { return time * recorded.draw(r) }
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

// isWild reports whether the middle half of the samples spans over 40%.
func (n noise) isWild() bool {
	sorted := slices.Sorted(slices.Values(n))
	return sorted[len(n)*3/4] > 1.4*sorted[len(n)/4]
}

func TestASlowHostIsFoundInRecordedNoise(t *testing.T) {
	all := recordedNoise(t, "^Gemm/impl=blas/|^FFT/impl=fftw/|^Vector/impl=go/op=copy/")
	usual := slices.DeleteFunc(slices.Clone(all), noise.isWild)
	wild := slices.DeleteFunc(slices.Clone(all), func(n noise) bool { return !n.isWild() })
	for _, c := range []struct {
		noises      []noise
		hosts, runs int
		ratio       float64
		want        Status
		// percent is that of the runs in which the host must get the status.
		percent int
	}{
		{all, 2, 200, 1, "", 100}, {all, 8, 200, 1, "", 100}, {all, 1000, 3, 1, "", 100},
		{usual, 8, 200, 1.1, Warn, 95}, {usual, 200, 30, 1.1, Warn, 90},
		{usual, 2, 100, 1.35, Fail, 95}, {usual, 8, 100, 1.3, Fail, 95},
		// In such noise 10% is mostly missed, but no other host is named.
		{wild, 8, 50, 1.1, Warn, 20}, {wild, 8, 50, 2, Fail, 95},
	} {
		r := rand.New(rand.NewPCG(1, uint64(c.hosts)))
		right, alarms := 0, 0
		for range c.runs {
			named := simulate(t, r, c.noises, c.hosts, c.ratio)
			if named["0"] == c.want {
				right++
			}
			if c.want != "" {
				delete(named, "0")
			}
			alarms += len(named)
		}
		t.Logf("%d hosts in the noise of %d cases, one with %.2f times the time: %q in %d of %d runs, and %d false alarms",
			c.hosts, len(c.noises), c.ratio, c.want, right, c.runs, alarms)
		if 100*right < c.percent*c.runs || alarms > 0 {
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
