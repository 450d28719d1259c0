package launcher

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
)

// install makes a tree of executable files; "link>target" is a symbolic link.
func install(t *testing.T, files ...string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, file := range files {
		name, target, isLink := strings.Cut(file, ">")
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		if isLink {
			must(t, os.Symlink(target, path))
		} else {
			must(t, os.WriteFile(path, nil, 0o700))
		}
	}
	return root
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// setEnviron leaves the test with no variables but some, given as NAME=value.
func setEnviron(t *testing.T, variables ...string) {
	t.Helper()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		t.Setenv(name, "")
		must(t, os.Unsetenv(name))
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

func TestFindsTheLibrarysOwnLauncher(t *testing.T) {
	root := install(t,
		"usr/lib/arch/libmpi.so", "usr/bin/orterun", "usr/bin/mpiexec.hydra", "usr/bin/mpiexec>mpiexec.hydra", "usr/bin/mpirun>orterun",
		"opt/own/lib/libmpi.so", "opt/own/bin/mpiexec", "link.so>opt/own/lib/libmpi.so", "opt/bare/lib/libmpi.so",
		"path/orterun", "path/mpiexec>orterun")
	setEnviron(t, "PATH="+filepath.Join(root, "path"))
	launch := func(f *Family, library string) (bench.Launch, error) {
		return f.Launch(bench.Job{Library: bench.Info{Path: filepath.Join(root, library)}, Ranks: 3})
	}
	for _, c := range []struct {
		family        *Family
		library, want string
	}{
		{OpenMPI, "usr/lib/arch/libmpi.so", "usr/bin/mpirun"},
		{MPICH, "usr/lib/arch/libmpi.so", "usr/bin/mpiexec.hydra"},
		{MPICH, "link.so", "opt/own/bin/mpiexec"},
		{OpenMPI, "opt/bare/lib/libmpi.so", "path/mpiexec"},
	} {
		got, err := launch(c.family, c.library)
		if !slices.Equal(got.Command, []string{filepath.Join(root, c.want), "-n", "3"}) || got.Fallback != nil {
			t.Errorf("%s at %s: got %v, %v; want %q", c.family.name, c.library, got, err, c.want)
		}
	}
	if _, err := launch(MPICH, "opt/bare/lib/libmpi.so"); err == nil || !strings.Contains(err.Error(), "--launcher") {
		t.Errorf("with only the other family's mpiexec: got %v", err)
	}
}

func TestSettings(t *testing.T) {
	setEnviron(t, "PATH="+install(t, "mpiexec"), "OMPI_MCA_hwloc_base_binding_policy=core")
	has := func(job bench.Job, part string) bool {
		launch, err := OpenMPI.Launch(job)
		must(t, err)
		return strings.Contains(strings.Join(launch.Env, " "), part)
	}
	roomy := bench.Job{Ranks: 4, Hosts: 2, CPUs: 2}
	crowded := bench.Job{Ranks: 3, CPUs: 2}
	users := bench.Job{Ranks: 3, CPUs: 2, Launcher: []string{"srun"}}
	if has(roomy, "yield") || has(users, "yield") || !has(crowded, "yield") {
		t.Error("ranks must yield just when they are known to share CPUs")
	}
	if has(roomy, "hwloc_base_binding") || has(users, "binding") || !has(users, "RUN_AS_ROOT") {
		t.Error("the user's placement must stand, and root may use any launcher")
	}
}

func TestYields(t *testing.T) {
	path := "PATH=" + install(t, "mpiexec")
	for _, c := range []struct {
		family                      *Family
		version, variable, launcher string
		want                        bool
	}{
		{OpenMPI, "Open MPI 4.1.4", "", "", true},
		{OpenMPI, "Open MPI 4.1.4", "OMPI_MCA_mpi_yield_when_idle=0", "", false},
		{OpenMPI, "Open MPI 4.1.4", "", "srun", false},
		{OpenMPI, "Open MPI 4.1.4", "OMPI_MCA_mpi_yield_when_idle=1", "srun", true},
		{MPICH, "MPICH 5.0.2", "", "", true},
		{MPICH, "MPICH 4.0.2", "", "", false},
		{MPICH, "CRAY MPICH 8.1.25", "", "", false},
	} {
		setEnviron(t, append(strings.Fields(c.variable), path)...)
		launch, err := c.family.Launch(bench.Job{Library: bench.Info{Version: c.version}, Ranks: 2, CPUs: 2, Launcher: strings.Fields(c.launcher)})
		if err != nil || launch.Yields != c.want {
			t.Errorf("%s with %q and launcher %q: got %t, %v", c.version, c.variable, c.launcher, launch.Yields, err)
		}
	}
}

func TestInAnAllocation(t *testing.T) {
	root := install(t, "bin/mpiexec", "lib64/libpmi2.so.0")
	const list = "#!/bin/sh\necho \"MPI plugin types are... none $PLUGINS\" >&2\n"
	must(t, os.WriteFile(filepath.Join(root, "bin/srun"), []byte(list), 0o700))
	must(t, os.WriteFile(filepath.Join(root, "hosts"), []byte("a\r\nb\r\n\r\n"), 0o600))
	defer func(once func() []string) { installedPlugins = once }(installedPlugins)
	installedPlugins = listPlugins

	const (
		slurm = "SLURM_JOB_ID=7;SLURM_JOB_NUM_NODES=2;PLUGINS=cray_shasta pmi2 pmix pmix_v4;"
		pbs   = "PBS_JOBID=7;PBS_NODEFILE=ROOT/hosts;"
		lsf   = "LSB_JOBID=7;LSB_MCPU_HOSTS=a 4 b 4;LSB_DJOB_HOSTFILE=ROOT/hosts;"
		whole = "srun --quiet --nodes=2 --ntasks=8 --input=0 --ntasks-per-node=4 --mpi="
	)
	for _, c := range []struct {
		name, variables, version string
		ranks, hosts             int
		want                     []string // a part of each candidate's variables and command
	}{
		{"Open MPI", slurm, "Open MPI", 8, 2, []string{whole + "pmix", "mpiexec -n 8 --map-by ppr:4:node:oversubscribe"}},
		{"MPICH", slurm, "MPICH", 8, 2, []string{whole + "pmi2", whole + "pmix", "mpiexec -n 8 -ppn 4"}},
		{"Cray", slurm, "CRAY MPICH", 8, 2, []string{whole + "cray_shasta", whole + "pmi2", "mpiexec"}},
		{"Intel", slurm, "Intel(R) MPI", 8, 2, []string{"I_MPI_PMI_LIBRARY=ROOT/lib64/libpmi2.so.0", whole + "pmi2", "mpiexec"}},
		{"Intel on PMIx", slurm + "I_MPI_PMI_LIBRARY=/lib/libpmix.so", "Intel(R) MPI", 8, 2, []string{whole + "pmix", "mpiexec"}},
		{"no plugin", slurm + "PLUGINS=pmi2", "Open MPI", 8, 2, []string{"mpiexec"}},
		{"uneven", slurm, "Open MPI", 5, 2, []string{"--ntasks=5 --input=0 --distribution=cyclic", "--map-by node:oversubscribe"}},
		{"one crowded host", slurm, "Open MPI", 17, 1, []string{"--nodes=1 --ntasks=17 --input=0 --relative=0 --ntasks-per-node=17 --overcommit", "ppr:17:node"}},
		{"this host", slurm + "SLURMD_NODENAME=b", "Open MPI", 2, 1, []string{"--nodelist=b", "ppr:2:node"}},
		{"one task a node", slurm + "SLURM_CPUS_PER_TASK=4", "Open MPI", 8, 2, []string{"-u SLURM_CPUS_PER_TASK", "-u SLURM_CPUS_PER_TASK"}},
		{"PBS", pbs + "LD_LIBRARY_PATH=/x", "Open MPI", 8, 2, []string{"mpiexec -n 8 --map-by ppr:4:node:oversubscribe -x LD_LIBRARY_PATH --hostfile ROOT/hosts"}},
		{"LSF", lsf, "MPICH", 5, 2, []string{"mpiexec -n 5 -ppn 1 --hostfile ROOT/hosts"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			variables := strings.Split(strings.ReplaceAll("PATH=ROOT/bin;"+c.variables, "ROOT", root), ";")
			setEnviron(t, slices.DeleteFunc(variables, func(v string) bool { return v == "" })...)
			family := MPICH
			if c.version == "Open MPI" {
				family = OpenMPI
			}
			first, err := family.Launch(bench.Job{Library: bench.Info{Version: c.version}, Ranks: c.ranks, Hosts: c.hosts, CPUs: 4})
			must(t, err)
			var got []string
			for l := &first; l != nil; l = l.Fallback {
				got = append(got, strings.ReplaceAll(strings.Join(slices.Concat(l.Env, l.Command), " "), root, "ROOT"))
			}
			if !slices.EqualFunc(got, c.want, strings.Contains) {
				t.Errorf("got\n%s\nwant %q", strings.Join(got, "\n"), c.want)
			}
		})
	}
}
