package gate

import (
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/report/results"
)

// The scan takes twice its old time, which must count for nothing. The sort is still judged.
func TestOnlyCasesOfAnotherMethodGoUnjudged(t *testing.T) {
	file := func(head, scanTime string) *results.File {
		samples := "BenchmarkScan/impl=cub/op=sum/n=8 1 " + scanTime + " ns/op\nBenchmarkSort/impl=cub/n=8 1 100 ns/op\n"
		f, err := results.Read(strings.NewReader(head+strings.Repeat(samples, 10)+"PASS\n"), "file")
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	const method = "# method.cub = the library's own operators | Scan/op=sum,min,max\n"
	for oldHead, wantRetimed := range map[string]bool{"": true, method: false} {
		r, err := Gate{}.match(file(oldHead, "100"), file(method, "200"))
		if err != nil {
			t.Fatal(err)
		}
		scan, sort := r.Rows[0], r.Rows[1]
		asks := strings.Contains(strings.Join(r.Notes, " "), "record a new baseline")
		if scan.compared() == wantRetimed || asks != wantRetimed || !sort.compared() {
			t.Errorf("with %q in the baseline: %+v, %+v and the notes %q", oldHead, scan, sort, r.Notes)
		}
	}
}
