// Package launcher finds the mpiexec that belongs to an MPI library, and the
// settings with which it starts any number of ranks on any machine. It loads
// no native code.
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
)

// A Family is the libraries that one kind of launcher can start.
type Family struct {
	name string
	// programs are the names of its launcher, the unambiguous ones first.
	programs []string
	// foreign are the files behind the other family's mpiexec.
	foreign []string
	// always, ours and crowded are its settings: for every job, for one that we
	// place, and for one that we place with more ranks than CPUs.
	always, ours, crowded []string
}

// OpenMPI is Open MPI 4, which reads OMPI_MCA_, and 5, whose launcher reads PRTE_MCA_.
var OpenMPI = &Family{
	name:     "Open MPI",
	programs: []string{"mpiexec.openmpi", "mpiexec", "mpirun"},
	foreign:  []string{"mpiexec.hydra", "mpiexec.gforker"},
	always:   []string{"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"},
	ours: []string{
		// The launcher counts cores, not CPUs, and may know of fewer than there are.
		"OMPI_MCA_rmaps_base_oversubscribe=1", "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
		// By default it binds a rank to one core, and so all of that rank's threads.
		"OMPI_MCA_hwloc_base_binding_policy=none", "PRTE_MCA_hwloc_default_binding_policy=none",
		// After a rank's crash, release 4 waits a second between the signals that end the others.
		"OMPI_MCA_odls_base_sigkill_timeout=0",
	},
	crowded: []string{"OMPI_MCA_mpi_yield_when_idle=1"},
}

// MPICH is MPICH and its relatives, which Hydra starts.
var MPICH = &Family{
	name:     "MPICH",
	programs: []string{"mpiexec.hydra", "mpiexec.mpich", "mpiexec", "mpirun"},
	foreign:  []string{"orterun", "prterun", "prte"},
	// MPICH 5 then sleeps while it waits. Version 4.0 has no such setting.
	crowded: []string{"MPIR_CVAR_CH4_PROGRESS_THROTTLE=1", "MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT=1"},
}

// Launch returns how to start a job. The job's Library.Path is the file that
// implements MPI. A setting that the user has made stays as it is.
func (f *Family) Launch(job bench.Job) (bench.Launch, error) {
	if len(job.Launcher) > 0 {
		return bench.Launch{Command: job.Launcher, Env: unset(f.always)}, nil
	}
	program, err := f.find(job.Library.Path)
	if err != nil {
		return bench.Launch{}, err
	}
	settings := slices.Concat(f.always, f.ours)
	if job.Ranks > job.CPUs && !inAllocation() {
		settings = append(settings, f.crowded...)
	}
	return bench.Launch{Command: []string{program, "-n", strconv.Itoa(job.Ranks)}, Env: unset(settings)}, nil
}

// inAllocation reports whether a batch system may give the launcher more hosts.
func inAllocation() bool {
	return os.Getenv("SLURM_JOB_ID")+os.Getenv("PBS_JOBID")+os.Getenv("LSB_JOBID") != ""
}

func unset(settings []string) []string {
	return slices.DeleteFunc(slices.Clone(settings), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		_, set := os.LookupEnv(name)
		return set
	})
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
