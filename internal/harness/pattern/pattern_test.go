package pattern

import "testing"

func TestMatchName(t *testing.T) {
	const name = "Gemm/impl=blas/type=f64/n=16x1x2"
	for text, want := range map[string]bool{
		"*": true, "gemm": true, "BenchmarkGemm/*": true, "FFT,Gemm/n=16x*/impl=go,blas": true, "*/type=f??": true, "*/batch=*": true,
		"Gem": false, "*/n=16": false, "*/type=f.4": false, "*/pe=f64": false, "*/batch=2": false, "FFT/impl=blas": false,
	} {
		p, err := Parse(text)
		if err != nil || p.MatchName(name) != want {
			t.Errorf("%s: want %v (%v)", text, want, err)
		}
	}
	for _, text := range []string{"", "impl=go", "Gemm/n", "Gemm/n=", "Gemm/n=1/n=2", "Gemm//n=1"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q is taken", text)
		}
	}
}
