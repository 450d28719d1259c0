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
	for _, file := range files {
		name, target, isLink := strings.Cut(file, ">")
		path := filepath.Join(root, name)
		if err == nil {
			err = os.MkdirAll(filepath.Dir(path), 0o700)
		}
		if err == nil && isLink {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, nil, 0o700)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestFindsTheLibrarysOwnLauncher(t *testing.T) {
	root := install(t,
		"usr/lib/arch/libmpi.so", "usr/bin/orterun", "usr/bin/mpiexec.hydra", "usr/bin/mpiexec>mpiexec.hydra", "usr/bin/mpirun>orterun",
		"opt/own/lib/libmpi.so", "opt/own/bin/mpiexec", "link.so>opt/own/lib/libmpi.so", "opt/bare/lib/libmpi.so",
		"path/orterun", "path/mpiexec>orterun")
	t.Setenv("PATH", filepath.Join(root, "path"))
	for _, c := range []struct {
		family        *Family
		library, want string
	}{
		{OpenMPI, "usr/lib/arch/libmpi.so", "usr/bin/mpirun"},
		{MPICH, "usr/lib/arch/libmpi.so", "usr/bin/mpiexec.hydra"},
		{MPICH, "link.so", "opt/own/bin/mpiexec"},
		{OpenMPI, "opt/bare/lib/libmpi.so", "path/mpiexec"},
		{MPICH, "opt/bare/lib/libmpi.so", ""},
	} {
		launch, err := c.family.Launch(bench.Job{Library: bench.Info{Path: filepath.Join(root, c.library)}, Ranks: 3})
		if c.want == "" && (err == nil || !strings.Contains(err.Error(), "--launcher")) ||
			c.want != "" && !slices.Equal(launch.Command, []string{filepath.Join(root, c.want), "-n", "3"}) {
			t.Errorf("%s at %s: got %v, %v; want %q", c.family.name, c.library, launch.Command, err, c.want)
		}
	}
}

func TestSettings(t *testing.T) {
	t.Setenv("PATH", install(t, "mpiexec"))
	t.Setenv("OMPI_MCA_hwloc_base_binding_policy", "core")
	has := func(job bench.Job, part string) bool {
		launch, err := OpenMPI.Launch(job)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Contains(strings.Join(launch.Env, " "), part)
	}
	roomy, crowded := bench.Job{Ranks: 2, CPUs: 2}, bench.Job{Ranks: 3, CPUs: 2}
	users := bench.Job{Ranks: 3, CPUs: 2, Launcher: []string{"srun"}}
	if has(roomy, "yield") || has(users, "yield") || has(crowded, "yield") == inAllocation() {
		t.Error("ranks must yield just when they are known to share CPUs")
	}
	if has(roomy, "hwloc_base_binding") || has(users, "binding") || !has(users, "RUN_AS_ROOT") {
		t.Error("the user's placement must stand, and root may use any launcher")
	}
}
