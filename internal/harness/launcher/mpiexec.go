package launcher

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
)

// mpiexec returns the command of the library's own launcher.
func (f *Family) mpiexec(job bench.Job, a machine.Allocation) ([]string, error) {
	program, err := f.find(job.Library.Path)
	if err != nil {
		return nil, err
	}
	command := []string{program, "-n", strconv.Itoa(job.Ranks)}
	if a.Scheduler == "" {
		return command, nil
	}
	command = append(command, f.mapping(job)...)
	if len(job.Avoid) > 0 {
		hosts, err := hostsLeft(job, a)
		if err != nil {
			return nil, err
		}
		command = append(command, "--host", hosts)
	} else if a.HostFile != "" { // The launcher may be built without support for the scheduler.
		command = append(command, "--hostfile", a.HostFile)
	}
	if a.Scheduler == machine.Slurm {
		command = machine.WholeStep(command...)
	}
	return command, nil
}

// hostsLeft lists the hosts that a job need not avoid, as Open MPI and Hydra take them.
func hostsLeft(job bench.Job, a machine.Allocation) (string, error) {
	names, err := a.HostNames()
	names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(job.Avoid, name) })
	return strings.Join(names, ","), err
}

func openMPIMapping(job bench.Job) []string {
	policy := "node" // The hosts take turns.
	if perHost, even := ranksPerHost(job); even {
		policy = fmt.Sprintf("ppr:%d:node", perHost)
	}
	options := []string{"--map-by", policy + ":oversubscribe"}
	if os.Getenv("LD_LIBRARY_PATH") != "" { // Ranks that ssh starts get no environment.
		options = append(options, "-x", "LD_LIBRARY_PATH")
	}
	return options
}

// hydraMapping serves Cray's PALS too. Both go round the hosts again if ranks are left.
func hydraMapping(job bench.Job) []string {
	perHost, even := ranksPerHost(job)
	if !even {
		perHost = 1
	}
	return []string{"-ppn", strconv.Itoa(perHost)}
}

// find looks in the library's own installation before PATH, where mpiexec may
// be that of any MPI.
func (f *Family) find(library string) (string, error) {
	var dirs []string
	if resolved, err := filepath.EvalSymlinks(library); err == nil {
		// PREFIX/lib, or a folder further down: lib/x86_64-linux-gnu, lib/release.
		prefix, _ := filepath.Abs(filepath.Dir(filepath.Dir(resolved)))
		dirs = []string{filepath.Join(prefix, "bin"), filepath.Join(filepath.Dir(prefix), "bin")}
	}
	for _, dir := range append(dirs, "") {
		for _, name := range f.programs {
			program, err := exec.LookPath(filepath.Join(dir, name))
			if err != nil {
				continue
			}
			if target, err := filepath.EvalSymlinks(program); err == nil && !slices.Contains(f.foreign, filepath.Base(target)) {
				return program, nil
			}
		}
	}
	return "", fmt.Errorf("found no launcher of %s for %s in %s: install it (apt install openmpi-bin, or mpich), or give one, such as --launcher 'srun -n {ranks}'",
		f.name, library, strings.Join(append(dirs, "PATH"), " or "))
}
