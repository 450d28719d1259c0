package compare_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

func TestGuideChoosesABLAS(t *testing.T) {
	benchtest.Slow(t)
	benchtest.NeedsNative(t)
	dir := t.TempDir()
	r := benchtest.Shell(t, dir, benchtest.Blocks(t, "../../../docs/guides/choose-a-blas.md", "sh"),
		"OPENBLAS="+benchtest.File(t, "/usr/lib/*/libopenblas.so.0"),
		"BLIS="+benchtest.File(t, "/usr/lib/*/libblis.so.4"),
		"MKL="+benchtest.Conda(t, "mkl")+"/lib/libmkl_rt.so")
	if r.Status != 0 {
		t.Fatal(r)
	}
	for _, want := range []string{`Gemm +blas +(openblas|blis|mkl) `, "geomean of 5", "# openblas = OpenBLAS", "# blis = BLIS", "# mkl = .*MKL"} {
		if !regexp.MustCompile(want).MatchString(r.Stdout) {
			t.Errorf("no %q in %v", want, r)
		}
	}
	if page, err := os.ReadFile(dir + "/blas.html"); err != nil || !strings.Contains(string(page), "<svg") {
		t.Errorf("the page has no plot (%v)", err)
	}
}
