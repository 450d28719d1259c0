// Package launcher finds the commands that start an MPI library's ranks: srun under
// Slurm, and the library's own mpiexec anywhere. It loads no native code.
package launcher

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
)

// A Family is the libraries that one kind of mpiexec can start.
type Family struct {
	name string
	// programs are the names of its mpiexec, the unambiguous ones first.
	programs []string
	// foreign are the files behind the other family's mpiexec.
	foreign []string
	// mapping gives the options that place a job on an allocation's hosts.
	mapping func(bench.Job) []string
	// plugins lists the values of srun --mpi that a library may need.
	plugins func(bench.Info) []plugin

	// always are the settings of every job, and ours those of a job that hpcbench places.
	always, ours []string
	// yield are the settings with which a waiting rank gives up its CPU, in the
	// versions that yielders matches.
	yield    []string
	yielders *regexp.Regexp
}

// OpenMPI is Open MPI 4, which reads OMPI_MCA_, and 5, whose launcher reads PRTE_MCA_.
var OpenMPI = &Family{
	name:     "Open MPI",
	programs: []string{"mpiexec.openmpi", "mpiexec", "mpirun"},
	foreign:  []string{"mpiexec.hydra", "mpiexec.gforker"},
	mapping:  openMPIMapping,
	plugins:  openMPIPlugins,
	always:   []string{"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"},
	ours: []string{
		// The launcher counts cores, not CPUs, and may know of fewer than there are.
		"OMPI_MCA_rmaps_base_oversubscribe=1", "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
		// By default it binds a rank to one core, and so all of that rank's threads.
		"OMPI_MCA_hwloc_base_binding_policy=none", "PRTE_MCA_hwloc_default_binding_policy=none",
		// After a rank's crash, release 4 waits a second between the signals that end the others.
		"OMPI_MCA_odls_base_sigkill_timeout=0",
	},
	yield:    []string{"OMPI_MCA_mpi_yield_when_idle=1"},
	yielders: regexp.MustCompile(`^Open MPI`),
}

// MPICH is MPICH and its relatives, which Hydra starts.
var MPICH = &Family{
	name:     "MPICH",
	programs: []string{"mpiexec.hydra", "mpiexec.mpich", "mpiexec", "mpirun"},
	foreign:  []string{"orterun", "prterun", "prte"},
	mapping:  hydraMapping,
	plugins:  mpichPlugins,
	// The launchers of Intel and of Cray bind ranks by default.
	ours: []string{"I_MPI_PIN=off", "PALS_CPU_BIND=none"},
	// MPICH 5 then sleeps while it waits. Version 4.0 has no such setting.
	yield:    []string{"MPIR_CVAR_CH4_PROGRESS_THROTTLE=1", "MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT=1"},
	yielders: regexp.MustCompile(`^MPICH ([5-9]|\d\d)\.`),
}

// Launch returns how to start a job, with the other ways to try as its fallbacks. The
// job's Library.Path is the file that implements MPI. A setting that the user has made
// stays as it is.
func (f *Family) Launch(job bench.Job) (bench.Launch, error) {
	if len(job.Launcher) > 0 {
		// The user's hosts are unknown, so whether ranks yield is left to the user too.
		return bench.Launch{Command: job.Launcher, Env: unset(f.always), Yields: f.yields(job.Library, nil)}, nil
	}
	launches, err := f.candidates(job)
	if len(launches) == 0 {
		return bench.Launch{}, err
	}
	settings := slices.Concat(f.always, f.ours)
	if perHost, _ := ranksPerHost(job); perHost > job.CPUs {
		settings = append(settings, f.yield...)
	}
	for i := range launches {
		launches[i].Env = append(unset(settings), launches[i].Env...)
		launches[i].Yields = f.yields(job.Library, unset(f.yield))
		if i > 0 {
			launches[i-1].Fallback = &launches[i]
		}
	}
	return launches[0], nil
}

// candidates lists the launches to try, in order. The error says why mpiexec is not among them.
func (f *Family) candidates(job bench.Job) ([]bench.Launch, error) {
	var launches []bench.Launch
	allocation := machine.ThisAllocation()
	if allocation.Scheduler == machine.Slurm {
		launches = f.sruns(job)
	}
	command, err := f.mpiexec(job, allocation)
	if err == nil {
		launches = append(launches, bench.Launch{Command: command})
	}
	return launches, err
}

// yields reports whether a library's ranks yield, with some settings added to the environment.
func (f *Family) yields(library bench.Info, added []string) bool {
	return f.yielders.MatchString(library.Version) && slices.Contains(slices.Concat(os.Environ(), added), f.yield[0])
}

// ranksPerHost returns the ranks on a job's fullest host, and whether all hosts have as many.
func ranksPerHost(job bench.Job) (most int, even bool) {
	p := bench.Placement{Ranks: job.Ranks, Hosts: max(job.Hosts, 1)}
	return p.RanksPerHost(), p.Ranks%p.Hosts == 0
}

// unset returns the settings whose variables are not in the environment.
func unset(settings []string) []string {
	return slices.DeleteFunc(slices.Clone(settings), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		_, set := os.LookupEnv(name)
		return set
	})
}
