package nccl_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/native/nccl"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/cudatest"
)

func TestConforms(t *testing.T) {
	binding := cudatest.Binding{API: nccl.API, Header: "nccl.h", Status: "ncclResult_t"}
	for _, release := range []string{"nccl", "nccl-newest"} {
		t.Run(release, func(t *testing.T) {
			if release != "nccl" {
				benchtest.Long(t)
			}
			library := benchtest.Installed(t, release, "lib/libnccl.so.2")
			includes := []string{filepath.Join(benchtest.Conda(t, release), "include"), filepath.Join(cudatest.Toolkit(t, 13), "include")}
			if err := binding.DisagreementWith(t, library, includes...); err != nil {
				t.Error(err)
			}
		})
	}
}

// The real library loads and tells its version with no GPU.
func TestLoadsFromItsHome(t *testing.T) {
	benchtest.NeedsNative(t)
	t.Setenv("NCCL_HOME", benchtest.Conda(t, "nccl"))
	release, err := nccl.Load()
	if err != nil {
		t.Fatal(err)
	}
	if strings.HasPrefix(release.Path, benchtest.Conda(t, "nccl")) && release.Version != "NCCL 2.27.3" {
		t.Errorf("the version is %q, want NCCL 2.27.3", release.Version)
	}
	const invalidArgument = 4
	if text := nccl.API.StatusName(invalidArgument); !strings.HasPrefix(text, "invalid argument") {
		t.Errorf("status %d reads %q", invalidArgument, text)
	}
}
