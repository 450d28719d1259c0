package figures

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/blas/cblas"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
	"github.com/hpcbench/hpcbench/tools/figures/table"
)

// rest outlasts the spinning of the libraries' idle threads, as loadPeers sets it.
const rest = 1500 * time.Microsecond

// A peerFile is a library of a package of conda-forge.
type peerFile struct{ name, file string }

var peerFiles = []peerFile{{"openblas", "libopenblas.so.0"}, {"mkl", "libmkl_rt.so"}, {"blis", "libblis.so"}}

func (p peerFile) path(t *table.Table) string {
	return filepath.Join(benchtest.Conda(t, p.name), "lib", p.file)
}

// loadPeers returns conda-forge's OpenBLAS, MKL and BLIS.
func loadPeers(t *table.Table) (peers []*cblas.Library) {
	benchtest.NeedsNative(t)
	for _, override := range []string{"OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"} {
		t.Check(os.Unsetenv(override)) // Each library is to choose its own kernel.
	}
	t.Setenv("OPENBLAS_THREAD_TIMEOUT", "21") // 2^21 cycles
	t.Setenv("KMP_BLOCKTIME", "1")
	for _, peer := range peerFiles {
		library, err := cblas.Open(peer.path(t))
		t.Check(err)
		peers = append(peers, library)
	}
	return peers
}

// random returns n elements whose numbers, of type F, are in [-1, 1). They start
// on a cache line.
func random[T blas.Scalar, F float32 | float64](n int) []T {
	const leastBytes = 64 << 10 // from which Go allocates whole pages
	elements := make([]T, n, n+leastBytes)
	memory := cast.Bytes(elements)
	numbers := make([]F, min(len(memory), 1<<16+1))
	for i := range numbers {
		numbers[i] = F(2*rand.Float64() - 1)
	}
	for len(memory) > 0 {
		memory = memory[copy(memory, cast.Bytes(numbers)):]
	}
	return elements
}

type gonumGemm[T blas.Scalar] func(ta, tb gonumblas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)

// contenders returns package blas, each peer and gonum, on the same matrices.
type contenders func(t *table.Table, peers []*cblas.Library, s blas.Spec) []sidebyside.Contender

var byType = map[string]contenders{
	"f32":  contendersOf[float32, float32](gonum.Implementation{}.Sgemm),
	"f64":  contendersOf[float64, float64](gonum.Implementation{}.Dgemm),
	"c64":  contendersOf[complex64, float32](gonum.Implementation{}.Cgemm),
	"c128": contendersOf[complex128, float64](gonum.Implementation{}.Zgemm),
}

func contendersOf[T blas.Scalar, F float32 | float64](inGonum gonumGemm[T]) contenders {
	return func(t *table.Table, peers []*cblas.Library, s blas.Spec) []sidebyside.Contender {
		x, y, z := random[T, F](s.A().Len(1)), random[T, F](s.B().Len(1)), random[T, F](s.C().Len(1))
		all := []sidebyside.Contender{{Rest: rest / 4, Run: func(n int) time.Duration {
			start := time.Now()
			for range n {
				if err := blas.Gemm(&s, 1, x, y, 0, z); err != nil {
					t.Fatal(err)
				}
			}
			return time.Since(start)
		}}}
		for _, peer := range peers {
			peer.SetThreads(s.Threads)
			calls, err := cblas.Record(peer, &s, 1, x, y, 0, z)
			t.Check(err)
			loop := native.Repeat(calls...)
			all = append(all, sidebyside.Contender{Rest: rest, Run: func(n int) time.Duration {
				took, err := loop.Run(n)
				t.Check(err)
				return took
			}})
		}
		ops := [...]gonumblas.Transpose{gonumblas.NoTrans, gonumblas.Trans, gonumblas.ConjTrans}
		r, _ := s.In(blas.RowMajor)
		return append(all, sidebyside.Func(func() {
			inGonum(ops[r.TransA], ops[r.TransB], r.M, r.N, r.K, 1, y, r.A().LD, x, r.B().LD, 0, z, r.C().LD)
		}))
	}
}
