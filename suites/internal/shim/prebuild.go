package shim

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/hpcbench/hpcbench/algos/thrust"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
)

// mostCompilers bounds those that run at once, since a login node is shared.
const mostCompilers = 4

// Prebuild compiles the usual instantiations of both back ends for a GPU's compute capability,
// and keeps them for hosts without nvcc. It tells of each unit that it has kept, one at a time.
func Prebuild(capability int, kept func(what string)) error {
	nvcc, err := cuda.Nvcc()
	if err != nil {
		return err
	}
	var toolchains []*thrust.Toolchain
	for _, backend := range []thrust.Backend{thrust.CUDA, thrust.CUB} {
		t, err := thrust.OnGPU(backend, nvcc, capability)
		if err != nil {
			return err
		}
		toolchains = append(toolchains, t)
	}
	var (
		all      sync.WaitGroup
		mutex    sync.Mutex
		failures error
	)
	turns := make(chan struct{}, min(runtime.GOMAXPROCS(0), mostCompilers))
	for _, t := range toolchains {
		for _, family := range slices.Sorted(maps.Keys(usualInstantiations)) {
			all.Go(func() {
				turns <- struct{}{}
				err := t.Keep(thrust.Unit{Family: family, Instantiations: usualInstantiations[family]}, func() func() { return func() {} })
				<-turns
				mutex.Lock()
				defer mutex.Unlock()
				failures = errors.Join(failures, err)
				if err == nil {
					kept(fmt.Sprintf("%s for %s on sm_%d, with %s", family, t.Backend, capability, t.Compiler))
				}
			})
		}
	}
	all.Wait()
	return failures
}
