package thrust

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/native"
)

// A Family is the algorithms that are compiled together.
type Family string

// The families, and the algorithms in each.
const (
	// Sort has sort and sortpairs, which is stable.
	Sort Family = "sort"
	// Scan has inclusive, exclusive and segmented.
	Scan Family = "scan"
	// Fold has fold, which keeps the order of operands if the operator needs that.
	Fold Family = "fold"
	// Vector has copy, adjacentdifference, unique and innerproduct, and on all but
	// CUB also reverse, fill, generate, sequence, counting, foreach, transform,
	// gather, scatter, find, minelement and maxelement.
	Vector Family = "vector"
)

// A Unit is a translation unit: what is compiled into one shared library.
// Each instantiation adds to the time of the compilation.
type Unit struct {
	Family Family
	// Instantiations are what the family's templates are compiled for: types such as u32
	// or, for Scan and Fold, operators of package algos on types, such as sum_u32.
	Instantiations []string
}

var instantiationSyntax = regexp.MustCompile(`^([a-z]+_)?[iufc][0-9]+$`)

// source returns the file that includes the shim.
func (u Unit) source() (string, error) {
	if !slices.Contains([]Family{Sort, Scan, Fold, Vector}, u.Family) {
		return "", fmt.Errorf("thrust: unknown family %q; choose from sort, scan, fold, vector", u.Family)
	}
	var instantiations strings.Builder
	for _, instantiation := range u.Instantiations {
		if !instantiationSyntax.MatchString(instantiation) {
			return "", fmt.Errorf("thrust: %q is neither a type nor an operator on one", instantiation)
		}
		fmt.Fprintf(&instantiations, " X(%s)", strings.ReplaceAll(instantiation, "_", ", "))
	}
	return fmt.Sprintf("#define HB_%s\n#define HB_MEMBERS(X)%s\n#include \"shim.cu\"\n", strings.ToUpper(string(u.Family)), &instantiations), nil
}

// A LoadedUnit is the shared library of a [Unit], in this process. It is for one thread at a time.
type LoadedUnit struct {
	library          *native.Library
	message, threads native.Symbol
}

// Load builds a unit as [Toolchain.Build] does, and loads it.
func (t *Toolchain) Load(u Unit, onCompile OnCompile) (*LoadedUnit, error) {
	library, err := t.open(u, onCompile)
	if err != nil {
		return nil, err
	}
	loaded := &LoadedUnit{library: library, threads: library.Symbol("hb_threads")}
	return loaded, library.Bind(map[string]*native.Symbol{"hb_message": &loaded.message})
}

// open builds a unit and opens its library. A cached library that does not load is
// damaged, or links one that has gone, so open removes it and tries once more.
func (t *Toolchain) open(u Unit, onCompile OnCompile) (*native.Library, error) {
	var failure error
	for range 2 {
		path, err := t.Build(u, onCompile)
		if err != nil {
			return nil, err
		}
		library, err := native.Open(path, native.Local)
		if err == nil || t.command == nil { // Nothing here could build a kept one again.
			return library, err
		}
		failure = errors.Join(err, os.Remove(path))
	}
	return nil, failure
}

// LimitThreads limits the threads of a back end for a CPU, until lift is called.
func (u *LoadedUnit) LimitThreads(n int) (lift func()) {
	if u.threads == 0 {
		return func() {}
	}
	u.threads.Call(native.Int(n))
	return func() { u.threads.Call(native.Int(0)) }
}

// Symbol looks a name up in the unit's library, and then in those that it links, such as
// the OpenMP runtime. It returns 0 if there is none.
func (u *LoadedUnit) Symbol(name string) native.Symbol { return u.library.Symbol(name) }
