package machine

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const visibleVariable = "CUDA_VISIBLE_DEVICES"

// localGPUs counts the NVIDIA GPUs that this process may use, without loading their driver.
func localGPUs() int {
	if list, set := os.LookupEnv(visibleVariable); set {
		return countVisible(list)
	}
	files, _ := filepath.Glob("/dev/nvidia[0-9]*") // The pattern is well formed.
	return len(files)
}

// countVisible counts the entries of CUDA_VISIBLE_DEVICES. The driver reads them up to the
// first that is neither a number nor a UUID, such as -1 or Slurm's NoDevFiles.
func countVisible(list string) (count int) {
	for entry := range strings.SplitSeq(list, ",") {
		entry = strings.TrimSpace(entry)
		_, err := strconv.ParseUint(entry, 10, 16)
		if err != nil && !strings.HasPrefix(entry, "GPU-") && !strings.HasPrefix(entry, "MIG-") {
			break
		}
		count++
	}
	return count
}

// PlaceOnHost returns this process's place among the ranks of its host, if its launcher
// tells that before MPI_Init. Slurm's variable comes last, since the ranks of another
// launcher inherit it from the step that started that launcher's daemon.
func PlaceOnHost() (place int, known bool) {
	for _, name := range []string{"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "SLURM_LOCALID"} {
		if place, err := strconv.Atoi(os.Getenv(name)); err == nil && place >= 0 {
			return place, true
		}
	}
	return 0, false
}
