package report

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// commitVariable names the commit under test. If it is set and empty, none is recorded.
const commitVariable = "HPCBENCH_COMMIT"

// commit returns the commit under test: the one that the user names, or else the one
// that is checked out in the current folder, or else "".
var commit = sync.OnceValue(func() string {
	if named, set := os.LookupEnv(commitVariable); set {
		return named
	}
	// A cluster's file system may stall, and a run's results must not wait for it.
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	head, _ := exec.CommandContext(ctx, "git", "rev-parse", "--verify", "--quiet", "HEAD").Output()
	return strings.TrimSpace(string(head))
})
