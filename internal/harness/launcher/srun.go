package launcher

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
)

// ComputeNode returns how to start one worker on a compute node, with all the job's
// CPUs there. It is empty if a child of this process would have those.
func ComputeNode() bench.Launch { return bench.Launch{Command: machine.ComputeCommand()} }

// A plugin is a value of srun --mpi, and the variables that the library needs with it.
type plugin struct {
	name string
	env  []string
}

// sruns returns a launch for each plugin that may suit the library, the likeliest first.
func (f *Family) sruns(job bench.Job) []bench.Launch {
	perHost, even := ranksPerHost(job)
	options := []string{"--ntasks-per-node=" + strconv.Itoa(perHost)}
	if !even {
		options = []string{"--distribution=cyclic"}
	}
	if perHost > job.CPUs {
		options = append(options, "--overcommit")
	}
	if len(job.Avoid) > 0 && job.Hosts > 1 { // A step on one host always gets the same.
		options = append(options, "--exclude="+strings.Join(job.Avoid, ","))
	}
	installed := installedPlugins()
	var launches []bench.Launch
	for _, p := range f.plugins(job.Library) {
		if slices.Contains(installed, p.name) {
			command := machine.Srun(job.Ranks, max(job.Hosts, 1), slices.Concat(options, []string{"--mpi=" + p.name})...)
			launches = append(launches, bench.Launch{Command: command, Env: p.env})
		}
	}
	return launches
}

var pluginName = regexp.MustCompile(`\b(pmix|pmi2|cray_shasta)\b`)

var installedPlugins = sync.OnceValue(listPlugins)

// listPlugins returns none if there is no srun.
func listPlugins() []string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	// Older releases print the list as an error, so both streams are read.
	list, _ := exec.CommandContext(ctx, "srun", "--mpi=list").CombinedOutput()
	return pluginName.FindAllString(string(list), -1)
}

func openMPIPlugins(bench.Info) []plugin { return []plugin{{name: "pmix"}} }

func mpichPlugins(library bench.Info) []plugin {
	switch {
	case strings.HasPrefix(library.Version, "CRAY"):
		return []plugin{{name: "cray_shasta"}, {name: "pmi2"}}
	case strings.HasPrefix(library.Version, "Intel"):
		return intelPlugins()
	}
	return []plugin{{name: "pmi2"}, {name: "pmix"}}
}

// intelPlugins follows I_MPI_PMI_LIBRARY, from which Intel MPI loads its client of
// Slurm. If the user has not set that, it takes the one beside srun, or else none.
func intelPlugins() []plugin {
	const variable = "I_MPI_PMI_LIBRARY"
	users := os.Getenv(variable)
	if strings.Contains(filepath.Base(users), "pmix") {
		return []plugin{{name: "pmix"}}
	}
	plugins := []plugin{{name: "pmi2"}}
	if client := slurmsPMI2(); users == "" && client != "" {
		plugins = slices.Insert(plugins, 0, plugin{"pmi2", []string{variable + "=" + client}})
	}
	return plugins
}

// slurmsPMI2 returns the libpmi2 of Slurm's installation, or "".
func slurmsPMI2() string {
	srun, err := exec.LookPath("srun")
	if err != nil {
		return ""
	}
	prefix := filepath.Dir(filepath.Dir(srun))
	for _, folder := range []string{"lib64", "lib", "lib/*-linux-gnu", "lib64/slurm*"} {
		if found, _ := filepath.Glob(filepath.Join(prefix, folder, "libpmi2.so*")); len(found) > 0 {
			return found[0]
		}
	}
	return ""
}
