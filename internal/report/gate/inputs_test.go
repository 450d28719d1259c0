package gate_test

import (
	"math"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// chattyBenchmarks print wherever they can. Each states its own time, so that a
// verdict does not depend on this machine.
const chattyBenchmarks = `package chatty

import ("fmt"; "os"; "testing")

func run(b *testing.B, name string) {
	time := 100.0
	switch os.Getenv(name) {
	case "slow": time = 1000
	case "fails": b.Fatal("wrong")
	case "panics": if b.N > 1 { panic("out of range") }
	}
	b.ReportMetric(time, "ns/op")
}
func Benchmark_dots(b *testing.B) { fmt.Print("."); run(b, "DOTS") }
func BenchmarkLines(b *testing.B) { fmt.Println(b.Name(), b.N); fmt.Println("loaded 5 items"); run(b, "LINES") }
func Benchmark名(b *testing.B) {
	b.Run("a b[1]", func(b *testing.B) { b.Log("1\t2 ns/op"); run(b, "SUB") })
}
func BenchmarkNoTime(b *testing.B) { fmt.Print(b.Name()); b.ReportMetric(0, "ns/op"); b.ReportMetric(7, "rows/s") }
`

func TestRealGoTestOutput(t *testing.T) {
	benchtest.Slow(t)
	dir := t.TempDir()
	write(t, dir+"/go.mod", "module example.com/chatty\n")
	write(t, dir+"/chatty_test.go", chattyBenchmarks)
	shell(t, `cd '`+dir+`'
		go test -vet off -c -o chatty.test
		run() { ./chatty.test -test.bench . -test.benchtime 2x -test.count 6 -test.cpu 2 "$@" 2>&1 || true; }
		run >old.txt
		DOTS=slow LINES=slow SUB=slow run >slow.txt
		DOTS=slow LINES=slow SUB=slow run -test.v >verbose.txt
		DOTS=slow LINES=slow SUB=slow run -test.v=test2json | go tool test2json -p example.com/chatty >events.txt
		DOTS=fails SUB=fails run >fails.txt`)
	for _, file := range []string{"slow.txt", "verbose.txt", "events.txt"} {
		got := records(t, gate(t, 1, dir+"/old.txt", dir+"/"+file, "--format", "json"))
		want := map[string]string{"_dots-2": "regression", "Lines-2": "regression", "名/a_b[1]-2": "regression", "NoTime-2": "pass"}
		wantVerdicts(t, got, want)
		for name, r := range got {
			if r.Samples != 6 {
				t.Errorf("%s: %s has %d samples", file, name, r.Samples)
			}
		}
	}
	wantVerdicts(t, records(t, gate(t, 1, dir+"/old.txt", dir+"/fails.txt", "--format", "json")),
		map[string]string{"_dots-2": "failed", "Lines-2": "pass", "名/a_b[1]-2": "failed", "NoTime-2": "pass"})
	wantVerdicts(t, records(t, gate(t, 0, dir+"/fails.txt", dir+"/old.txt", "--format", "json")),
		map[string]string{"_dots-2": "new", "Lines-2": "pass", "名/a_b[1]-2": "new", "NoTime-2": "pass"})

	command := "'" + dir + `/chatty.test' -test.bench="${HPCBENCH_GATE_PATTERN:-.}" -test.benchtime 2x -test.cpu 2`
	got := records(t, gate(t, 1, "--old", command, "--new", "SUB=panics "+command, "--format", "json"))
	if r := got["名/a_b[1]-2"]; r.Verdict != "failed" || !strings.Contains(r.Detail, "panic: out of range") {
		t.Errorf("a panic gives %+v", got)
	}
	// A pipe hides the exit status, and 2>&1 moves the panic.
	for _, ending := range []string{" | cat", " 2>&1"} {
		panics := "SUB=panics " + command + ending
		if r := gate(t, 1, "--old", panics, "--new", panics); !strings.Contains(r.Stdout, "failed on both sides") {
			t.Error(r)
		}
	}
	got = records(t, gate(t, 1, "--old", command, "--new", "SUB=slow "+command, "--format", "json", "--save", dir+"/saved"))
	wantVerdicts(t, got, map[string]string{"_dots-2": "pass", "Lines-2": "pass", "名/a_b[1]-2": "regression", "NoTime-2": "pass"})
	saved := strings.Count(contents(t, dir+"/saved/new.txt"), "\nBenchmark名")
	if saved != got["名/a_b[1]-2"].Samples || saved >= got["Lines-2"].Samples {
		t.Errorf("the pattern did not narrow the rounds: %d saved of %+v", saved, got)
	}
	if rows := benchstat(t, dir+"/saved/old.txt", dir+"/saved/new.txt"); len(rows) != 3 {
		t.Errorf("benchstat reads the samples as %q", rows)
	}
}

func wantVerdicts(t *testing.T, got map[string]record, want map[string]string) {
	t.Helper()
	if len(got) != len(want) {
		t.Errorf("want the cases %v, got %+v", want, got)
	}
	for name, verdict := range want {
		if got[name].Verdict != verdict {
			t.Errorf("%s: want %s, got %+v", name, verdict, got[name])
		}
	}
}

func TestRealGoogleBenchmark(t *testing.T) {
	benchtest.Slow(t)
	const small, large = "Sum<unsigned_int>/8/iterations:4/manual_time", "Sum<unsigned_int>/16/iterations:4/manual_time"
	benchtest.File(t, "/usr/include/benchmark/benchmark.h")
	program := "'" + benchtest.Compile(t, "c++", "google", "-O0", "testdata/google.cc", "-lbenchmark") + "'"
	dir := t.TempDir()
	shell(t, `cd '`+dir+`'
		run() { `+program+` --benchmark_repetitions=6 "$@"; }
		run --benchmark_out=old.json
		SLOW=1 run --benchmark_format=json >slow.json
		BROKEN=1 run --benchmark_out=broken.json
		run --benchmark_report_aggregates_only=true --benchmark_out=means.json
		head -c 3000 old.json >cut.json`)
	// The CPU time is the one figure that the program cannot state.
	judge := func(status int, args ...string) benchtest.Result {
		return gate(t, status, append(args, "--format", "json", "--threshold", "cpu-ns/op=off")...)
	}

	got := records(t, judge(1, dir+"/old.json", dir+"/slow.json"))
	wantVerdicts(t, got, map[string]string{small: "pass", large: "regression"})
	if r := got[large]; math.Abs(r.Old-2e6) > 1e-3 || math.Abs(r.New-3e6) > 1e-3 || r.Samples != 6 {
		t.Errorf("want 6 samples of 2 ms and of 3 ms, got %+v", r)
	}
	got = records(t, judge(1, dir+"/old.json", dir+"/broken.json"))
	if r := got[small]; r.Verdict != "failed" || !strings.Contains(r.Detail, `the sum is "wrong"`) {
		t.Errorf("an error gives %+v", got)
	}
	judge(0, dir+"/broken.json", dir+"/old.json")
	for file, want := range map[string]string{"means.json": "no repetitions", "cut.json": "cut short"} {
		if r := judge(2, dir+"/old.json", dir+"/"+file); !strings.Contains(r.Stderr, want) {
			t.Errorf("want %q, got %v", want, r)
		}
	}

	got = records(t, judge(1, "--old", program, "--new", "SLOW=1 "+program, "--save", dir))
	wantVerdicts(t, got, map[string]string{small: "pass", large: "regression"})
	if strings.Count(contents(t, dir+"/new.txt"), "/16/") >= got[small].Samples {
		t.Errorf("the filter did not narrow the rounds: %+v", got)
	}
	if rows := benchstat(t, dir+"/old.txt", dir+"/new.txt"); len(rows) != 2 || rows[1][5] != "+50.00%" {
		t.Errorf("benchstat reads the samples as %q", rows)
	}
}

// A pipe hides the exit status of a program that has died.
func TestACommandThatStopsMidwayGivesNoVerdict(t *testing.T) {
	for _, output := range []string{
		`BenchmarkX-2 \t1\t5 ns/op\nBenchmarkY-2 \t`,
		`{"benchmarks": [{"name": "x", "real_time": 5}`,
		`{"Action":"output","Package":"p","Output":"BenchmarkX 1 5 ns/op\\n"}`,
	} {
		command := "printf '" + output + "'"
		if r := gate(t, 2, "--old", command, "--new", command); !strings.Contains(r.Stderr, "cut short") {
			t.Error(r)
		}
	}
}

// The gate's own filter is loose, and would add cases that the user has left out.
func TestTheUsersFilterHolds(t *testing.T) {
	t.Setenv("BENCHMARK_FILTER", "mine")
	const command = `test "$BENCHMARK_FILTER" = mine && echo BenchmarkX 1 5 ns/op`
	gate(t, 0, "--old", command, "--new", command)
}
