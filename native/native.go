package native

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNotFound is wrapped by the error for a library that is not installed, as
// opposed to one that is there and does not load.
var ErrNotFound = errors.New("not found")

// ErrNoMemory is wrapped by the error of a library or a device that has run out of memory.
var ErrNoMemory = errors.New("out of memory")

// A Library is a loaded shared object. It stays loaded until the process ends.
type Library struct {
	handle uintptr
}

// A Scope says who sees a library's symbols.
type Scope bool

// The scopes. Global is for libraries whose plug-ins link back to them.
const (
	Local  Scope = false
	Global Scope = true
)

// Open loads the file at path or, if path is empty, the first of the sonames
// that the dynamic loader finds. A soname in a folder of LD_LIBRARY_PATH goes
// before the others, so that the library of a loaded module wins over the
// system's even when their names differ.
func Open(path string, scope Scope, sonames ...string) (*Library, error) {
	if path != "" {
		if _, err := os.Stat(path); err == nil && !strings.Contains(path, "/") {
			path = "./" + path // Otherwise dlopen would search for it.
		}
		return open(path, scope)
	}
	for _, dir := range filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")) {
		for _, soname := range sonames {
			if _, err := os.Stat(filepath.Join(dir, soname)); err == nil {
				return open(soname, scope)
			}
		}
	}
	for _, soname := range sonames {
		if library, err := open(soname, scope); !errors.Is(err, ErrNotFound) {
			return library, err
		}
	}
	return nil, notFound(strings.Join(sonames, " or "))
}

// A Symbol is the address of a C function or variable; 0 is none.
type Symbol uintptr

// Symbol looks a name up in the library, then in what it links.
func (l *Library) Symbol(name string) Symbol { return lookup(l.handle, name) }

// Defines reports whether the library itself has the symbol, not one that it links.
func (l *Library) Defines(name string) bool {
	s := l.Symbol(name)
	return s != 0 && s.File() == l.Path()
}

// Bind stores the address of each named symbol, or fails with all that are missing.
func (l *Library) Bind(symbols map[string]*Symbol) error {
	var missing []string
	for name, s := range symbols {
		*s = l.Symbol(name)
		if *s == 0 {
			missing = append(missing, name)
		}
	}
	if missing != nil {
		slices.Sort(missing)
		return fmt.Errorf("%s does not define %s", l.Path(), strings.Join(missing, ", "))
	}
	return nil
}

// Interposed looks a name up as the main program would: in preloaded libraries,
// then in those opened as Global, in that order.
func Interposed(name string) Symbol { return lookup(0, name) }
