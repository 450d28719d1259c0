package gate_test

import (
	"fmt"
	"strings"
	"testing"
)

// lines returns n results of X. Each # in the values is a last digit, which differs from line to line.
func lines(n int, values string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "BenchmarkX-2 \t 1000\t%s\n", strings.ReplaceAll(values, "#", fmt.Sprint(i%10)))
	}
	return text.String()
}

func TestExitStatusOnFiles(t *testing.T) {
	const time, slowTime = "100.# ns/op", "200.# ns/op"
	base := lines(10, time)
	intermittent := lines(7, time) + lines(3, "1000 ns/op")
	inPackage := func(pkg, text string) string { return "goos: linux\npkg: " + pkg + "\n" + text }
	sound := inPackage("q", base) + "PASS\nok  \tq\t1.0s\n"
	for name, c := range map[string]struct {
		old, new, flags string
		status          int
		want            string
	}{
		"the same":                  {base, base, "", 0, "PASS: 1 within the threshold; up to 0.4% slower is not ruled out"},
		"a base with fewer facts":   {"cpu: A\n" + base, "cpu: A\n# caches = L2=2x512KiB\n# memory = 4.0 GiB\n# commit = 1a2b\n" + base, "", 0, "PASS"},
		"within the threshold":      {base, lines(10, "103.# ns/op"), "", 0, "up to 3.3% slower"},
		"3 of 10 are slow":          {base, intermittent, "", 2, "3 of the 3 slowest samples; about 20 samples a side"},
		"the same, if strict":       {base, intermittent, "--strict", 1, "FAIL: 1 undecided (1 slower)"},
		"the same, let through":     {base, intermittent, "--allow-undecided", 0, "NO VERDICT, let through"},
		"9 of 30 are slow":          {lines(30, time), lines(21, time) + lines(9, "1000 ns/op"), "", 1, "in the mean"},
		"a slower median in noise":  {base, lines(4, "50 ns/op") + lines(6, "120 ns/op"), "", 2, "NO VERDICT: 1 undecided"},
		"faster, but not always":    {base, lines(9, "50.# ns/op") + lines(1, "5000 ns/op"), "", 2, "in the mean"},
		"a rate that drops at will": {lines(10, "100.# rows/s"), lines(7, "104 rows/s") + lines(3, "60 rows/s"), "", 2, "in the mean"},

		"allocations from none":     {lines(10, time+"\t0 allocs/op"), lines(10, time+"\t3 allocs/op"), "", 1, "+∞% in allocs/op"},
		"allocations in part":       {lines(10, time+"\t0 allocs/op"), lines(7, time+"\t0 allocs/op") + lines(3, time+"\t3 allocs/op"), "", 2, "allocs/op"},
		"a byte by rounding":        {lines(10, time+"\t0 B/op"), lines(8, time+"\t0 B/op") + lines(2, time+"\t1 B/op"), "", 0, "PASS"},
		"more bytes":                {lines(10, time+"\t100 B/op"), lines(10, time+"\t110 B/op"), "", 1, "+10.00% in B/op"},
		"a threshold by unit":       {lines(10, time+"\t100 B/op"), lines(10, time+"\t110 B/op"), "--threshold B/op=15%", 0, "up to 10.0%"},
		"leaves other units alone":  {lines(10, time+"\t100 B/op"), lines(10, "110 ns/op\t100 B/op"), "--threshold B/op=15%", 1, "regression"},
		"a name with its package":   {sound + inPackage("a/p", base), sound + inPackage("a/p", lines(10, slowTime)), "--threshold a/p.X-2=150%", 0, "PASS"},
		"a unit that is gone":       {lines(10, time+"\t100 B/op"), base, "", 1, "lacks the unit B/op"},
		"a unit that is off":        {lines(10, time+"\t100 B/op"), base, "--threshold B/op=off", 0, "PASS"},
		"a time and its rate":       {lines(10, "100 ns/op\t80 MB/s"), lines(10, "200 ns/op\t40 MB/s"), "", 1, "X-2: regression at +100.00% (threshold 5%); p = 1.1e-05\n"},
		"a rate has the time's":     {lines(10, time+"\t8# rows/s"), lines(10, slowTime+"\t4# rows/s"), "--threshold ns/op=150%", 0, "PASS"},
		"a rate alone":              {lines(10, time+"\t80 MB/s"), lines(10, time+"\t40 MB/s"), "", 1, "-50.00% in B/s"},
		"a higher rate and no time": {lines(10, "10# rows/s"), lines(10, "20# rows/s"), "", 0, "1 faster"},
		"an unknown direction":      {lines(10, time+"\t1# hits"), lines(10, time+"\t9# hits"), "", 0, "shown"},
		"even with a threshold":     {lines(10, time+"\t1# hits"), lines(10, time+"\t9# hits"), "--threshold hits=5%", 2, "Unit hits better=lower"},
		"nothing else":              {lines(10, "1# hits"), lines(10, "9# hits"), "", 2, "Unit hits better=lower"},
		"lower is better":           {lines(10, "1# hits"), "Unit hits better=lower\n" + lines(10, "9# hits"), "", 1, "in hits"},
		"higher is better":          {"Unit hits better=higher\n" + lines(10, "9# hits"), lines(10, "1# hits"), "", 1, "in hits"},
		"a rate of errors":          {"Unit errors/s better=lower\n" + lines(10, "9# errors/s"), lines(10, "1# errors/s"), "", 0, "1 faster"},
		"one exact sample":          {"Unit size better=lower assume=exact\n" + lines(1, "100 size"), lines(1, "110 size"), "", 1, "the unit is exact"},
		"one inexact sample":        {"Unit size better=lower\n" + lines(1, "100 size"), lines(1, "110 size"), "", 2, "too few samples"},
		"no number":                 {lines(10, time+"\t1 B/op"), lines(10, time+"\tNaN B/op"), "", 2, "B/op=off"},

		"a base that did not build": {"FAIL\tp [build failed]\n" + sound + "FAIL\n", inPackage("p", base) + sound, "", 2, "the package p (it ends in FAIL, and names no benchmark: build failed)"},
		"a base whose test failed":  {sound + "--- FAIL: TestA (0.00s)\nFAIL\nexit status 1\nFAIL\tp\t0.1s\nFAIL\n", sound, "", 2, "the package p ("},
		"a base that just failed":   {base + "FAIL\n", base, "", 2, "the base is broken"},
		"beside a named failure":    {inPackage("q", base) + "--- FAIL: BenchmarkY\nFAIL\nFAIL\tq\t1s\nFAIL\tp [setup failed]\nFAIL\n", sound, "", 2, "the package p ("},
		"a second binary's test":    {inPackage("q", base) + "PASS\n--- FAIL: TestA (0.00s)\nFAIL\n", sound, "", 2, "old.txt, a run ("},
		"behind a named failure":    {inPackage("q", base) + "--- FAIL: BenchmarkY\nFAIL\n--- FAIL: TestA (0.00s)\nFAIL\n", sound, "", 2, "the base is broken"},
		"a mended first iteration":  {sound + "--- FAIL: BenchmarkY\nFAIL\nFAIL\tp\t1s\nFAIL\n", sound + inPackage("p", "BenchmarkY-2 1 5 ns/op\n"), "", 0, "1 new, 1 within"},
		"a mended panic":            {base + "BenchmarkY-2 \tpanic: oh\nFAIL\n", base + "BenchmarkY-2 1 5 ns/op\nBenchmarkZ-2 1 5 ns/op\n", "", 0, "the cases after it count as new"},
		"the only case is mended":   {"--- FAIL: BenchmarkX\nFAIL\n", base, "", 0, "PASS: 1 new; no case has a baseline"},
		"a partial file, appended":  {base, base + "# cut short after round 3 of 10\n" + base, "", 2, "new.txt was cut short"},
	} {
		dir := t.TempDir()
		files := []string{write(t, dir+"/old.txt", c.old+"PASS\n"), write(t, dir+"/new.txt", c.new+"PASS\n")}
		t.Run(name, func(t *testing.T) {
			r := gate(t, c.status, append(files, strings.Fields(c.flags)...)...)
			passes := c.status == 0 && c.flags != "--allow-undecided"
			if !strings.Contains(r.Stdout+r.Stderr, c.want) || strings.Contains(r.Stdout, "PASS") != passes {
				t.Errorf("want %q, got %v", c.want, r)
			}
		})
	}
}

func TestASlowdownInEveryThirdRoundIsProved(t *testing.T) {
	const steady = "echo BenchmarkX 1 100 ns/op 4 allocs/op"
	for unit, values := range map[string]string{"in the mean": "$((100 * slow)) ns/op 4", "in allocs/op": "100 ns/op $((4 * slow))"} {
		now := "slow=$((HPCBENCH_GATE_ROUND % 3 ? 1 : 10)); echo BenchmarkX 1 " + values + " allocs/op"
		if r := gate(t, 1, "--old", steady, "--new", now); !strings.Contains(r.Stdout, unit) || !strings.Contains(r.Stdout, "5 to 20 times") {
			t.Error(r)
		}
	}
}
