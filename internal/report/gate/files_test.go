package gate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/aclements/go-moremath/stats"
	"pgregory.net/rapid"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

// samples returns n lines of a case, spread evenly over 1% above a time.
func samples(name string, n int, time float64) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "Benchmark%s 1 %v ns/op\n", name, time*(1+0.01*float64(i)/float64(n)))
	}
	return b.String()
}

func read(t testing.TB, path, text string) *results.File {
	t.Helper()
	f, err := results.Read(strings.NewReader(text), path)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func policy(t *testing.T, thresholds ...string) (g Gate) {
	t.Helper()
	for _, text := range thresholds {
		if err := g.Thresholds.Add(text); err != nil {
			t.Fatal(err)
		}
	}
	return g
}

func judged(t *testing.T, g Gate, before, after string) *Report {
	t.Helper()
	r, err := g.Files(read(t, "old.txt", before), read(t, "new.txt", after))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *Report) find(name string) *Row {
	for _, row := range r.Rows {
		if row.Name == name {
			return row
		}
	}
	return &Row{}
}

func TestVerdictsOnFiles(t *testing.T) {
	steady := samples("Steady", 10, 100)
	base := samples("X", 10, 100)
	const failed, skipped = "--- FAIL: BenchmarkX\n", "--- SKIP: BenchmarkX\n"
	for _, c := range []struct {
		name, old, new string
		want           Verdict
		passes         bool
	}{
		{"the same", base, base, Pass, true},
		{"significant, but within the threshold", base, samples("X", 10, 103), Pass, true},
		{"slower", base, samples("X", 10, 107), Regression, false},
		{"faster", base, samples("X", 10, 90), Faster, true},
		{"a slower median in noise", base, samples("X", 4, 80) + samples("X", 6, 120), Undecided, false},
		{"failed", base, failed, Failed, false},
		{"failed in one of two runs", base, base + failed, Failed, false},
		{"failed on both sides", failed, failed, Failed, false},
		{"mended", failed, base, Added, true},
		{"absent", base, "", Missing, false},
		{"skipped", base, skipped, Missing, false},
		{"skipped on both sides", skipped, skipped, "", true},
		{"added", "", base, Added, true},
		{"a run that fails and names no case", base, base + "FAIL\n", Pass, false},
	} {
		r := judged(t, Gate{}, steady+c.old+"PASS\n", steady+c.new+"PASS\n")
		if row := r.find("X"); row.Verdict != c.want || (r.Outcome() == Passes) != c.passes {
			t.Errorf("%s: %q in %s, want %q", c.name, row.Verdict, r.Headline(), c.want)
		}
	}
}

func TestAnUndecidedCaseThatLooksNoSlowerFailsOnlyIfStrict(t *testing.T) {
	before := samples("X", 10, 100) + "PASS\n"
	after := samples("X", 6, 90) + samples("X", 4, 120) + "PASS\n"
	lenient := judged(t, Gate{}, before, after)
	strict := judged(t, Gate{Strict: true}, before, after)
	if !strings.HasPrefix(lenient.Headline(), "PASS: 1 undecided; up to 19.") || strict.Outcome() != Fails {
		t.Errorf("%s, and if strict %s", lenient.Headline(), strict.Headline())
	}
}

func TestFilesThatAllowNoVerdict(t *testing.T) {
	whole := samples("X", 10, 100) + "PASS\n"
	var many strings.Builder
	for i := range 30 {
		many.WriteString(samples(fmt.Sprint("X", i), 6, 100))
	}
	for _, c := range []struct{ old, new, cause, remedy string }{
		{whole, samples("X", 10, 100), "new.txt was cut short", "run it again"},
		{whole + samples("X", 1, 100), whole, "old.txt was cut short", "run it again"},
		{whole, samples("Y", 10, 100) + "PASS\n", "no case in common", "select the same cases"},
		{"--- SKIP: BenchmarkX\nPASS\n", whole, "no timed case", "take a baseline"},
		{"cpu: A\n" + whole, "cpu: B\n" + whole, `cpu is "A" in old.txt and "B" in new.txt`, "one machine"},
		{"# gpu = A\n" + whole, "# gpu = B\n" + whole, `gpu is "A"`, "one machine"},
		{samples("X", 3, 100) + "PASS\n", samples("X", 3, 900) + "PASS\n", "too few samples", "at least 4"},
		{many.String() + "PASS\n", many.String() + "PASS\n", "30 of 30 cases", "at least 7"},
	} {
		_, err := Gate{}.Files(read(t, "old.txt", c.old), read(t, "new.txt", c.new))
		if err == nil || !strings.Contains(err.Error(), c.cause) || !strings.Contains(err.Error(), c.remedy) {
			t.Errorf("error %v, want %q and %q", err, c.cause, c.remedy)
		}
	}
}

func TestThresholds(t *testing.T) {
	g := policy(t, "2%", "Sort=10%", "*/n=8,16/impl=mpi=20%", "Sort/dist=few=30%", "BenchmarkParse/small*=40%", "Hash=50%")
	g.Thresholds.Spell = func(name string) string { return strings.Replace(name, "n=9", "n=9/dist=few", 1) }
	for name, want := range map[string]float64{
		"Scan/impl=go/n=8": 0.02, "Sort/impl=go/n=8": 0.1, "Sort/impl=mpi/n=8": 0.2, "Sort/impl=mpi/n=80": 0.1,
		"Sort/impl=go/n=9": 0.3, "Parse/smallest-8": 0.4, "Parse/large-8": 0.02, "Hash-8": 0.5,
	} {
		if got := g.Thresholds.forCase(results.ID{Name: name}, map[string]bool{}).of(results.TimeUnit, true).fraction; got != want {
			t.Errorf("%s has the threshold %v, want %v", name, got, want)
		}
	}
	byUnit := policy(t, "B/op=20%", "Sort, Scan MB/s=30%", "Scan ns/op=40%", "Hash B/op=50%").Thresholds
	for both, want := range map[[2]string]float64{
		{"Sort", "B/op"}: 0.2, {"Hash", "B/op"}: 0.5, {"Hash", "sec/op"}: 0.05, {"Sort", "B/s"}: 0.3, {"Sort", "sec/op"}: 0.05, {"Scan", "rows/s"}: 0.4,
	} {
		if got := byUnit.forCase(results.ID{Name: both[0]}, map[string]bool{}).of(both[1], true).fraction; got != want {
			t.Errorf("%v has the threshold %v, want %v", both, got, want)
		}
	}
	for _, text := range []string{"", "off", "5", "0.05", "-1%", "NaN%", "five%", "=5%", "impl=go=5%", "Sort=5"} {
		if err := g.Thresholds.Add(text); err == nil {
			t.Errorf("%q is taken for a threshold", text)
		}
	}
	r := judged(t, policy(t, "X=20%", "Y=1%"), samples("X", 10, 100)+"PASS\n", samples("X", 10, 110)+"PASS\n")
	if r.Outcome() != Passes || len(r.Notes) != 1 || !strings.Contains(r.Notes[0], "Y matches no case") {
		t.Errorf("%s, with the notes %q", r.Headline(), r.Notes)
	}
}

// Without ties the p-value is benchstat's.
func TestRankTestIsBenchstats(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfNDistinct(rapid.Float64Range(1, 2), 4, 24, rapid.ID).Draw(t, "samples")
		cut := rapid.IntRange(2, len(all)-2).Draw(t, "cut")
		want, err := stats.MannWhitneyUTest(all[:cut], all[cut:], stats.LocationLess)
		if got := (rankTest{}).below(all[:cut], all[cut:]); err != nil || math.Abs(got-want.P) > 1e-12 {
			t.Fatalf("p = %v, want %+v (%v)", got, want, err)
		}
	})
}

// fileOf returns a finished file of cases with times.
func fileOf(t testing.TB, cases []*results.Case) *results.File {
	f := &results.File{}
	if err := f.Append(&results.File{Cases: cases, Finished: true}); err != nil {
		t.Fatal(err)
	}
	return f
}

// The samples are independent, and of one distribution. That is so wide that only the correction for
// the number of cases prevents alarms: each case alone would raise 1 in 40.
func TestFilesAllowForTheNumberOfCases(t *testing.T) {
	const gates, cases = 200, 30
	random := rand.New(rand.NewPCG(1, 2))
	file := func() *results.File {
		all := make([]*results.Case, cases)
		for i := range all {
			all[i] = &results.Case{ID: results.ID{Name: fmt.Sprint("X", i)}}
			for range 10 {
				all[i].Times = append(all[i].Times, math.Exp(0.3*random.NormFloat64()))
			}
		}
		return fileOf(t, all)
	}
	alarms := 0
	for range gates {
		r, err := Gate{}.Files(file(), file())
		if err != nil {
			t.Fatal(err)
		}
		if r.Outcome() == Fails {
			alarms++
		}
	}
	t.Logf("%d false alarms in %d gates", alarms, gates)
	if alarms > alpha*gates {
		t.Error("that is too many")
	}
}
