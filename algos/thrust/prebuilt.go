package thrust

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"

	"github.com/hpcbench/hpcbench/internal/native/cache"
	"github.com/hpcbench/hpcbench/internal/native/operators"
)

// Compute nodes often have no nvcc. The cache's usual entries are of no use there, since their
// keys hold what the compiler says. So a unit can also be kept under a key that holds only
// this package's source and the target.

// ErrNotPrebuilt is wrapped by the error for a unit that a toolchain from [Prebuilt] lacks.
var ErrNotPrebuilt = errors.New("was not built beforehand, and there is no nvcc that works")

// keptName returns the name of an entry that was kept for the toolchain's back end and target.
func (t *Toolchain) keptName(suffix string, key ...string) string {
	key = append(key, shim, operators.Header, runtime.GOARCH)
	return cache.Name("thrust-"+string(t.Backend)+"-sm_"+strconv.Itoa(t.capability)+"-*"+suffix, key...)
}

func (t *Toolchain) keptLibrary(source string) string {
	return t.keptName(".so", source, t.Version, t.Compiler)
}

// Keep builds a unit with a toolchain from [OnGPU], and keeps it for [Prebuilt].
func (t *Toolchain) Keep(u Unit, onCompile OnCompile) error {
	source, err := u.source()
	if err != nil {
		return err
	}
	built, err := t.Build(u, onCompile)
	if err != nil {
		return err
	}
	library, err := os.ReadFile(built)
	if err != nil {
		return err
	}
	description, _ := json.Marshal(t) // Plain data cannot fail.
	if _, err := store(t.keptLibrary(source), library); err != nil {
		return err
	}
	_, err = store(t.keptName(".json"), description)
	return err
}

// store puts an entry in the cache, and returns its path.
func store(name string, content []byte) (string, error) {
	return cache.Store(name, func(path string) error { return os.WriteFile(path, content, 0o600) })
}

// Prebuilt returns the toolchain that last kept a unit for a back end and a compute capability,
// or nil if none has. It needs no compiler, and loads only the units that were kept.
func Prebuilt(backend Backend, capability int) *Toolchain {
	t := &Toolchain{Backend: backend, capability: capability}
	description, err := os.ReadFile(cache.Find(t.keptName(".json")))
	if err != nil || json.Unmarshal(description, t) != nil {
		return nil
	}
	return t
}

// findKept is [Toolchain.Build] for a toolchain with no compiler.
func (t *Toolchain) findKept(u Unit, source string) (string, error) {
	if library := cache.Find(t.keptLibrary(source)); library != "" {
		return library, nil
	}
	return "", fmt.Errorf("the shim's %s on %v %w", u.Family, u.Instantiations, ErrNotPrebuilt)
}
