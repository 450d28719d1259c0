package cufft

import (
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/cudatest"
)

func TestConforms(t *testing.T) {
	cudatest.Conforms(t, cudatest.Binding{API: &api.API, Header: "cufft.h", Status: "cufftResult", Files: api.Sonames})
}
