package cuda_test

import (
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/internal/testkit/cudatest"
)

func driverBinding(api *cuda.API) cudatest.Binding {
	return cudatest.Binding{
		API: api, Header: "cuda.h", Status: "CUresult",
		Files:      map[int]string{12: "stubs/libcuda.so", 13: "stubs/libcuda.so"},
		Superseded: []string{"cuEventElapsedTime"},
	}
}

func TestConforms(t *testing.T) { cudatest.Conforms(t, driverBinding(cuda.DriverAPI)) }

// The test against the headers must itself be able to fail.
func TestMutants(t *testing.T) {
	for want, mutate := range map[string]func(*cuda.API){
		"cuMemAlloc_v2":       func(a *cuda.API) { a.Declare("cuMemAlloc_v2", "CUdeviceptr *, unsigned") },
		"an older interface":  func(a *cuda.API) { a.Declare("cuMemFree", "CUdeviceptr") },
		"CU_EVENT_DEFAULT":    func(a *cuda.API) { a.Constant("CU_EVENT_DEFAULT", 1) },
		"not handled in":      func(a *cuda.API) { a.Statuses = map[int32]string{1: "CUDA_ERROR_INVALID_VALUE"} },
		"cuNoSuchFunction_v2": func(a *cuda.API) { a.Declare("cuNoSuchFunction_v2", "int") },
	} {
		api := cuda.API{OutOfMemory: cuda.DriverAPI.OutOfMemory}
		mutate(&api)
		if err := driverBinding(&api).Disagreement(t, 13); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a complaint with %q", err, want)
		}
	}
}
