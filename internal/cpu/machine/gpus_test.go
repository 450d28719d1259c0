package machine

import "testing"

func TestVisibleGPUs(t *testing.T) {
	for list, want := range map[string]int{"": 0, "-1": 0, "NoDevFiles": 0, "3": 1, "0,1,2,3": 4, "0,2,-1,1": 2, "GPU-8932f937,MIG-1f": 2} {
		t.Setenv(visibleVariable, list)
		if got := localGPUs(); got != want {
			t.Errorf("%s=%s shows %d GPUs, want %d", visibleVariable, list, got, want)
		}
	}
}

func TestALauncherInsideASlurmStepGivesThePlace(t *testing.T) {
	t.Setenv("SLURM_LOCALID", "0")
	t.Setenv("MPI_LOCALRANKID", "3")
	if place, known := PlaceOnHost(); place != 3 || !known {
		t.Errorf("got the place %d, want 3", place)
	}
}
