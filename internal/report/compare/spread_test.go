package compare_test

import (
	"strings"
	"testing"
)

func TestOnlyAnIntervalIsCalledOne(t *testing.T) {
	for _, c := range []struct {
		times          []float64
		want, unwanted string
	}{
		{[]float64{90, 100, 104}, "100.0 ~10%", "95% interval"},
		{[]float64{98, 99, 100, 100, 101, 103}, "100.0 ±3%", "~"},
		{[]float64{98, 99, 100, 100, 101, 36703}, "100.0 noisy", "36603"},
	} {
		path := write(t, "run.txt", lines("impl=go/n=9", c.times...))
		out := strings.Join(strings.Fields(run(t, path)), " ")
		if !strings.Contains(out, c.want) || strings.Contains(out, c.unwanted) {
			t.Errorf("want %q and no %q in %s", c.want, c.unwanted, out)
		}
		if strings.Contains(run(t, path, "--format", "html"), "95% interval") != strings.Contains(out, "95% interval") {
			t.Errorf("the page and the table explain %v in different ways", c.times)
		}
	}
}

func TestASerialLibraryIsMarked(t *testing.T) {
	text := "# cores = 128\n# blas = OpenBLAS 0.3.21, kernel Zen, serial\n" +
		lines("impl=blas/n=999", 200) + lines("impl=blas/n=999/threads=1", 201)
	path := write(t, "run.txt", text)
	if out := strings.Join(strings.Fields(run(t, path)), " "); !strings.Contains(out, "200.0 serial") {
		t.Error(out)
	}
	if page := run(t, path, "--format", "html"); strings.Contains(page, ">threads<") {
		t.Error("the page plots a serial library against threads")
	}
}
