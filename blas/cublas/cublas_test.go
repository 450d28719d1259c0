package cublas_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/blas"
	"github.com/hpcbench/hpcbench/blas/cublas"
	"github.com/hpcbench/hpcbench/gpu"
	"github.com/hpcbench/hpcbench/internal/testkit/cudatest"
)

// multiply returns rows (1 2 3), (4 5 6) times rows (7 8), (9 10), (11 12).
func multiply(d *gpu.Device) (product []float32, err error) {
	handle, err := cublas.Open(d)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, handle.Close()) }()
	product = make([]float32, 4)
	var onDevice [3]gpu.Ptr
	for i, matrix := range [][]float32{{1, 2, 3, 4, 5, 6}, {7, 8, 9, 10, 11, 12}, product} {
		onDevice[i], err = gpu.Upload(d, matrix)
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, d.Free(onDevice[i])) }()
	}
	a, b, c := onDevice[0], onDevice[1], onDevice[2]
	spec := &blas.Spec{M: 2, N: 2, K: 3, Order: blas.RowMajor}
	return product, errors.Join(handle.Gemm(cublas.F32, spec, 1, a, b, 0, c), gpu.Download(d, product, c))
}

func TestProductOnTheStandIn(t *testing.T) {
	product, err := multiply(cudatest.Open(t))
	if want := []float32{58, 64, 139, 154}; err != nil || !slices.Equal(product, want) {
		t.Errorf("got %v (%v), want %v", product, err, want)
	}
}

func TestRefusals(t *testing.T) {
	t.Setenv("STANDIN_MAJOR", "7")
	handle, err := cublas.Open(cudatest.Open(t))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		element     cublas.Type
		spec        blas.Spec
		want        string
		unsupported bool
	}{
		{"i8", blas.Spec{}, `unknown type "i8"`, false},
		{cublas.F32, blas.Spec{M: 4, LDA: 3}, "LDA is 3", false},
		{cublas.F32, blas.Spec{K: 1 << 31}, "past 2^31-1", true},
		{cublas.BF16, blas.Spec{}, "needs a GPU of sm_80 or later, and this one is sm_76", true},
	} {
		err := handle.Gemm(c.element, &c.spec, 1, 0, 0, 0, 0)
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, errors.ErrUnsupported) != c.unsupported {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	if err := handle.Close(); err != nil {
		t.Error(err)
	}
}
