package impl

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

const preloadVariable = "LD_PRELOAD"

// preloadFile returns the file that the library needs preloaded, if any, and
// whether LD_PRELOAD can name it: spaces and colons divide that list.
func (l *mpiLibrary) preloadFile() (file string, possible bool) {
	file = l.Preload()
	if file == "" {
		return "", false
	}
	file, err := filepath.Abs(file)
	return file, err == nil && !strings.ContainsAny(file, " :")
}

// preload returns a [*bench.Restart] if this process lacks a file that it needs
// preloaded. The file goes last, where linking would put it, so that a
// profiler or an allocator of the user's still comes first.
func (l *mpiLibrary) preload() error {
	file, possible := l.preloadFile()
	if !possible {
		return nil
	}
	list := os.Getenv(preloadVariable)
	if users, restarted := strings.CutSuffix(list, ":"+file); restarted {
		// The workers of --each-node must not inherit the MPI's malloc.
		return os.Setenv(preloadVariable, users)
	}
	if strings.Contains(list, file) {
		return nil
	}
	return &bench.Restart{Variable: preloadVariable, Value: list + ":" + file}
}

// preloadWarnings tells of a file that needs preloading and cannot have it.
func (l *mpiLibrary) preloadWarnings() []string {
	file, possible := l.preloadFile()
	if file == "" || possible {
		return nil
	}
	return []string{"this MPI has its registration cache only if it is preloaded, and LD_PRELOAD cannot hold its path; give --mpi a link without spaces or colons"}
}
