package nvml_test

import (
	"path/filepath"
	"testing"

	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/internal/native/nvml"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/cudatest"
	"github.com/hpcbench/hpcbench/native"
)

func TestConforms(t *testing.T) {
	for _, release := range []string{"nvml12", "nvml13"} {
		t.Run(release, func(t *testing.T) {
			folder := cudatest.Target(t, release)
			for _, api := range []*cuda.API{nvml.API, nvml.Successors} {
				binding := cudatest.Binding{API: api, Header: "nvml.h", Status: "nvmlReturn_t"}
				err := binding.DisagreementWith(t, filepath.Join(folder, "lib", "stubs", "libnvidia-ml.so"), filepath.Join(folder, "include"))
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
}

// The stand-in of the other tests has the old getters alone.
func TestADriverThatHasRetiredTheOldGetters(t *testing.T) {
	include := filepath.Join(cudatest.Target(t, "nvml12"), "include")
	library := benchtest.SharedLibrary(t, cudatest.NVML, "-isystem", include, "-Wl,-soname,"+cudatest.NVML, filepath.Join("testdata", "retired.c"))
	if _, err := native.Open(library, native.Local); err != nil {
		t.Fatal(err)
	}
	d, err := nvml.Open("0000:3b:00.0")
	if err != nil {
		t.Fatal(err)
	}
	if d.Celsius() != 91 || d.Reasons() != nvml.HardwareThermal {
		t.Errorf("got %d °C and the reasons %#x, want a hot GPU", d.Celsius(), d.Reasons())
	}
}
