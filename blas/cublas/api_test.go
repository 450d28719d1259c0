package cublas

import (
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/cudatest"
)

func TestConforms(t *testing.T) {
	cudatest.Conforms(t, cudatest.Binding{API: &api.API, Header: "cublas_v2.h", Status: "cublasStatus_t", Files: api.Sonames})
}
