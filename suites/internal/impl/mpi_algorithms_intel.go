package impl

import (
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
)

var (
	intelVariable = regexp.MustCompile(`^MPIR_CVAR_USE_`)
	// intelPresets finds the collective, its last preset and the variable that users set, in a description.
	intelPresets = regexp.MustCompile(`MPI_(\w+) algorithm presets.*range: 0-(\d{1,3}) .*@Alias:# (I_MPI_ADJUST_\w+)`)
)

// intelAlgorithms returns what Intel MPI calls presets, which have numbers and no names.
// The library reads its variables once, and ignores a later write.
func intelAlgorithms(controls *mpi.Controls) ([]bench.Algorithm, error) {
	variables, err := controls.List(intelVariable.MatchString)
	if err != nil {
		return nil, err
	}
	var algorithms []bench.Algorithm
	batches := map[string][]string{}
	for _, variable := range variables {
		match := intelPresets.FindStringSubmatch(variable.Description)
		if match == nil || match[1] == "Sendrecv_replace" {
			continue
		}
		last, _ := strconv.Atoi(match[2]) // The expression admits only digits.
		for preset := 1; preset <= last; preset++ {
			name := strconv.Itoa(preset)
			settings := []string{match[3] + "=" + name}
			batches[name] = append(batches[name], settings...)
			algorithms = append(algorithms, bench.Algorithm{
				Collective: strings.ToLower(match[1]),
				Name:       name,
				Settings:   settings,
				Site:       os.Getenv(match[3]) == name,
				AtStart:    settings,
			})
		}
	}
	for i := range algorithms {
		algorithms[i].Batch = batches[algorithms[i].Name]
	}
	return algorithms, nil
}
