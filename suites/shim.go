package suites

import "github.com/hpcbench/hpcbench/suites/internal/shim"

// BuildShim compiles all that the quick and standard presets need of the Thrust shim on a GPU,
// whose compute capability is given as 90 is for 9.0. It needs nvcc and no GPU. It calls built for each part.
func BuildShim(capability int, built func(what string)) error {
	return shim.Prebuild(capability, built)
}
