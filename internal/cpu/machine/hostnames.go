package machine

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// HostNames returns the allocation's hosts as its scheduler calls them, each once.
func (a Allocation) HostNames() ([]string, error) {
	var names []string
	switch a.Scheduler {
	case Slurm:
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		list, err := exec.CommandContext(ctx, "scontrol", "show", "hostnames", os.Getenv("SLURM_JOB_NODELIST")).Output()
		if err != nil {
			return nil, fmt.Errorf("cannot learn the job's hosts from scontrol show hostnames: %w", err)
		}
		names = strings.Fields(string(list))
	case PBS:
		names = strings.Fields(local(a.HostFile))
	case LSF:
		for pair := range slices.Chunk(strings.Fields(os.Getenv("LSB_MCPU_HOSTS")), 2) {
			names = append(names, pair[0])
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	}), nil
}
