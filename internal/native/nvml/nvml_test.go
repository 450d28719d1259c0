package nvml_test

import (
	"path/filepath"
	"testing"

	"github.com/hpcbench/hpcbench/internal/native/nvml"
	"github.com/hpcbench/hpcbench/internal/testkit/cudatest"
)

func TestConforms(t *testing.T) {
	binding := cudatest.Binding{API: nvml.API, Header: "nvml.h", Status: "nvmlReturn_t"}
	for _, release := range []string{"nvml12", "nvml13"} {
		t.Run(release, func(t *testing.T) {
			folder := cudatest.Target(t, release)
			err := binding.DisagreementWith(t, filepath.Join(folder, "lib", "stubs", "libnvidia-ml.so"), filepath.Join(folder, "include"))
			if err != nil {
				t.Error(err)
			}
		})
	}
}
