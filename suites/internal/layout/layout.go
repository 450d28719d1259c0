// Package layout says where the bytes of a message lie, for the suites that pack or
// send derived datatypes.
//
// A case's layout is one of the named ones, or a tree of constructors that its name
// spells. [New] turns it into a [View]. A [Source] and a [Destination] are memory of
// a view, in which every byte is checked against the reference type map: data must arrive,
// and gaps must stay as they were. [Commit] gives a view to an MPI.
package layout

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/suites/internal/layout/tree"
)

// Axis returns the axis layout.
func Axis() bench.Axis {
	names := slices.Sorted(maps.Keys(named))
	return bench.Axis{
		Name:   "layout",
		Doc:    "a named layout, or a tree of constructors such as vector_3_2_4:f64, of which there are n elements",
		Values: names,
		Parse: func(value string) (string, error) {
			t, err := tree.Parse(value)
			if err != nil {
				return "", fmt.Errorf("%w; choose from %v, or spell a tree such as vector_3_2_4:f64", err, names)
			}
			return t.String(), nil
		},
		Shrink: tree.Shrink,
	}
}

// IsNamed reports whether a value of the axis is a named layout, and not a tree.
func IsNamed(value string) bool {
	_, found := named[value]
	return found
}

// last is the latest answer of New. The harness asks several questions about each
// case, and a long list takes time to make.
var last struct {
	sync.Mutex
	value string
	n     int
	view  View
	err   error
}

// New returns the view that a value of the axis has at the size n.
func New(value string, n int) (View, error) {
	last.Lock()
	defer last.Unlock()
	if value != last.value || n != last.n {
		last.value = value
		last.n = n
		last.view, last.err = newView(value, n)
	}
	return last.view, last.err
}

func newView(value string, n int) (View, error) {
	f, found := named[value]
	if !found {
		t, err := tree.Parse(value)
		if err != nil {
			return View{}, err
		}
		f = array(t.Build())
	}
	if n > f.maxN {
		return View{}, fmt.Errorf("the limit of n for layout %s is %d", value, f.maxN)
	}
	v := f.view(n)
	return v, v.Whole().Err()
}
