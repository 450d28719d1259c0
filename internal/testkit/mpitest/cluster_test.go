package mpitest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

const root = "../../../"

func needCluster(t *testing.T) {
	t.Helper()
	benchtest.Long(t)
	benchtest.Program(t, "slurmd")
	if os.Geteuid() != 0 {
		t.Skip("scripts/cluster needs root")
	}
}

func TestCluster(t *testing.T) {
	needCluster(t)
	expect(t, benchtest.Command(t, nil, root+"scripts/cluster-acceptance", benchtest.Binary(t)), 0, "^PASS$")
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// shorter stands in for hpcbench. Hosts that share two CPUs need fewer cases,
// and their times need a wide gate.
const shorter = `#!/bin/sh
case $1 in
check) set -- "$@" --preset quick ;;
run) set -- "$@" --preset quick --count 6 --suite reduce,gemm ;;
accept) set -- "$@" --preset quick --suite gemm,transfer --duration 2s ;;
gate) set -- "$@" --threshold 1000% ;;
esac
exec "$BINARY" "$@"
`

// onCluster writes a page's blocks of one language to the file script, runs a
// command beside it on a Slurm cluster, and returns the folder.
func onCluster(t *testing.T, page, language, command string) string {
	t.Helper()
	needCluster(t)
	script := benchtest.Blocks(t, root+page, language)
	dir := t.TempDir()
	for name, text := range map[string]string{"script": script, "hpcbench": shorter, "known.txt": read(t, root+"docs/findings/known.txt")} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	env := []string{"BINARY=" + benchtest.Binary(t), "PATH=" + dir + ":" + os.Getenv("PATH"), "OMPI_MCA_mpi_yield_when_idle=1"}
	expect(t, benchtest.Command(t, env, root+"scripts/cluster", "--slurm", "sh", "-c", `cd "$0" && `+command, dir), 0)
	return dir
}

func expectResults(t *testing.T, dir string, marks map[string]string) {
	t.Helper()
	for name, mark := range marks {
		if text := read(t, filepath.Join(dir, name)); !strings.Contains(text, mark) || !strings.HasSuffix(text, "\nPASS\n") {
			t.Errorf("%s lacks %s or PASS:\n%s", name, mark, text)
		}
	}
}

func TestBatchScript(t *testing.T) {
	dir := onCluster(t, "docs/clusters.md", "bash", "sbatch --wait script || { cat hpcbench.log; exit 1; }")
	expectResults(t, dir, map[string]string{"mpi.txt": "/nodes=2", "nodes.txt": "/host=node2"})
}

// The hosts cannot keep the guide's contract, which is given a gemm that they finish.
func TestGuide(t *testing.T) {
	const guide = "docs/guides/accept-a-cluster.md"
	contract := filepath.Join(t.TempDir(), "contract.txt")
	if err := os.WriteFile(contract, []byte(strings.Replace(benchtest.Blocks(t, root+guide, "text"), "n=4096", "n=256", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	dir := onCluster(t, guide, "bash", "cp "+contract+" . && { sbatch --wait script; test $? = 1 || { cat accept.log; exit 1; }; }")
	expectResults(t, filepath.Join(dir, "acceptance"), map[string]string{"hosts.txt": "/host=node2", "links.txt": "/from=node1/to=node2", "job.txt": "/nodes=2"})
	log := benchtest.Result{Stdout: read(t, filepath.Join(dir, "accept.log")) + read(t, filepath.Join(dir, "acceptance", "exclude"))}
	expect(t, log, 0, "0 of 3 limits met", "PASS +under load .* all links", "^Rejected: ", "^node1,node2$")

	dir = onCluster(t, guide, "sh", "salloc --nodes=2 --exclusive sh -ex script")
	expectResults(t, dir, map[string]string{"before.txt": "/nodes=2", "after.txt": "/nodes=2", "upgraded/hosts.txt": "/host=node2"})
}

func TestAcceptNamesPlantedFaults(t *testing.T) {
	needCluster(t)
	expect(t, benchtest.Command(t, nil, root+"scripts/accept-trials", benchtest.Binary(t)), 0, "^PASS$")
}
