package mpitest_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
)

// The stand-in complains as MVAPICH2 would: if it is not preloaded, and if it binds.
func TestMVAPICH2KeepsItsCacheAndDoesNotBind(t *testing.T) {
	l := mpitest.MPICH5
	library := l.Wrapper(t, "-DMVAPICH", registrations)
	silent := func(t *testing.T, r benchtest.Result) {
		t.Helper()
		expect(t, r, 0)
		if strings.Contains(r.Stdout+r.Stderr, "registrations: ") {
			t.Error(r)
		}
	}
	t.Run("launched", func(t *testing.T) {
		r := benchtest.Hpcbench(t, nil, args("check --verbose --set ranks=2", "--mpi", library)...)
		silent(t, r)
		expect(t, r, 0, "[1-9][0-9]* verified, 0 failed")
	})
	t.Run("in a job", func(t *testing.T) {
		dir := t.TempDir()
		silent(t, inJob(t, l, nil, args("run --count 1", "--mpi", library, "-o", filepath.Join(dir, "results.txt"))...))
		files, err := os.ReadDir(dir)
		if err != nil || len(files) != 1 {
			t.Errorf("want the results alone, got %v, %v", files, err)
		}
	})
	t.Run("standard output", func(t *testing.T) {
		launch := l.Launch(t, 2)
		command := slices.Concat(launch.Command, []string{benchtest.Binary(t)}, args("check --format json", "--mpi", library))
		r := benchtest.Command(t, launch.Env, command[0], command[1:]...)
		silent(t, r)
		expect(t, benchtest.Result{Stdout: r.Stdout}, 0, `/op=sum/type=u32/n=7/ranks=2","status":"pass"`)
	})
}
