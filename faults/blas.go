package faults

import "github.com/hpcbench/hpcbench/bench"

var blasFaults = []*Fault{
	{
		Name:       "alpha-zero-reads",
		Summary:    "A gemm with α = 0 lets a NaN or an infinity in A or B through.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "Scale C yourself when α is 0, or set OPENBLAS_CORETYPE=Haswell.",
		With:       []string{"OpenBLAS 0.3.21", "OpenBLAS 0.3.34", "gonum 0.17"},
		Without:    []string{"netlib's BLAS", "BLIS 0.9.0", "MKL"},
		Proof:      "openblas-alpha-zero.c",
		Note:       "OpenBLAS has it in small f32 and f64 products, with the kernels for AVX-512.",
		Triggers: []Trigger{{
			Cases: "Gemm/alpha=0,minuszero/data=special", Symptoms: []string{"alpha = 0 ignores A and B"},
			Witnesses: []string{"Gemm/type=f64/n=8/alpha=0/data=special"}, Model: ModelZeroTimesNaN,
		}},
	},
	{
		Name:       "beta-minus-zero",
		Summary:    "A gemm with β = −0 reads C, and lets a NaN there through.",
		Meets:      Unusual,
		Silent:     true,
		Workaround: "Add 0.0 to β, which turns −0 into +0.",
		With:       []string{"cuBLAS 13.1.0"},
		Proof:      "cublas-minus-zero.c",
		Note:       "It was seen on an H100, in c64 and tf32, and in all but the smallest f64 and c128 products.",
		Triggers: []Trigger{{
			Cases: "Gemm/beta=minuszero", Symptoms: []string{`[^:]*: C\[\d+,\d+\] = \(?NaN`},
			Witnesses: []string{"Gemm/type=f64/n=37x35x33/beta=minuszero/data=exact"}, Controls: []string{"beta=0"},
		}},
	},
	{
		Name:       "gemm-fewer-threads",
		Summary:    "A threaded gemm never returns if OpenMP grants fewer threads than it asks for.",
		Meets:      Ordinary,
		Workaround: "Keep OMP_NUM_THREADS within OMP_THREAD_LIMIT, or use the build with pthreads.",
		With:       []string{"OpenBLAS 0.3.21", "OpenBLAS 0.3.34"},
		Without:    []string{"BLIS 0.9.0", "MKL"},
		Proof:      "openblas-fewer-threads.c",
		Note:       "Only the builds with OpenMP have it. Its cases each cost a time-out.",
		Triggers: []Trigger{{
			Cases: "Gemm/impl=blas/granted=one", Symptoms: []string{hang},
			Witnesses: []string{"Gemm/type=f64/n=256/granted=one/threads=2"}, Controls: []string{"granted=all"},
		}},
	},
	{
		Name:       "haswell-dgemm-crash",
		Summary:    "dgemm crashes from K = 496 with the Haswell kernels, on a CPU with 1 MB of L2 cache a core.",
		Meets:      Ordinary,
		Workaround: "Unset OPENBLAS_CORETYPE, or set OPENBLAS_L2_SIZE=512.",
		With:       []string{"OpenBLAS 0.3.34"},
		Without:    []string{"OpenBLAS 0.3.21"},
		Upstream:   "https://github.com/OpenMathLib/OpenBLAS/issues/6021",
		Proof:      "openblas-haswell-crash.c",
		Note:       "It was seen in conda-forge's build on an AMD EPYC, with OPENBLAS_CORETYPE=Haswell or Zen.",
		Triggers: []Trigger{{
			Cases: "Gemm/impl=blas/type=f64", When: sumsAtLeast(496), Symptoms: []string{crash},
			Witnesses: []string{"Gemm/type=f64/n=512/threads=1"}, Spared: []string{"Gemm/type=f64/n=512x512x256/threads=1"}, Controls: []string{"type=f32"},
		}},
	},
	{
		Name:       "sgemm-reads-past-the-end",
		Summary:    "A small or skinny sgemm reads past the end of B and C, and crashes at an unmapped page.",
		Meets:      Ordinary,
		Workaround: "Allocate 64 spare bytes after each matrix.",
		With:       []string{"BLIS 0.9.0"},
		Without:    []string{"BLIS 2.0"},
		Upstream:   "https://github.com/flame/blis/issues/635",
		Proof:      "blis-reads-past-the-end.c",
		Note:       "The haswell and zen3 kernels have it, and the generic ones do not.",
		Triggers: []Trigger{{
			Cases: "Gemm/impl=blas/type=f32/align=fence", Symptoms: []string{crash},
			Witnesses: []string{"Gemm/type=f32/n=2x2x1/beta=1/align=fence"}, Controls: []string{"align=element"},
		}},
	},
}

// sumsAtLeast returns the condition that a product's K is not below a limit.
func sumsAtLeast(least int) func(bench.Case) bool {
	return func(c bench.Case) bool {
		shape := c.Shape("n")
		return shape[len(shape)-1] >= least
	}
}
