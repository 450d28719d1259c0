package impl

import (
	"errors"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
)

// Algorithms asks the library's tool interface for the algorithms of its collectives. Each
// family names its variables in its own way, and a library has those of one.
func (l *mpiLibrary) Algorithms() ([]bench.Algorithm, error) {
	controls, err := l.Controls()
	if err != nil {
		return nil, err
	}
	// Intel MPI has the variables of MPICH too, but its own selection comes before them.
	for _, family := range []func(*mpi.Controls) ([]bench.Algorithm, error){intelAlgorithms, openMPIAlgorithms, mpichAlgorithms} {
		algorithms, err := family(controls)
		if algorithms != nil || err != nil {
			return algorithms, err
		}
	}
	return nil, nil
}

// Force writes control variables. It is never called for a case that is left to the
// library, since opening the tool interface changes the process.
func (l *mpiLibrary) Force(group bench.Group, controls []bench.Control) (bench.Group, func() error, error) {
	var undo []func() error
	restore := func() (err error) {
		for _, step := range slices.Backward(undo) {
			err = errors.Join(err, step())
		}
		return err
	}
	for _, control := range controls {
		before, err := l.exchange(control)
		if err != nil {
			return nil, nil, errors.Join(err, restore())
		}
		undo = append(undo, func() error { return l.controls.SetInt(control.Variable, before) })
	}
	if !slices.ContainsFunc(controls, readAtCreation) {
		return group, restore, nil
	}
	forced := group.(mpiGroup)
	var err error
	forced.cases, err = forced.cases.Dup()
	if err != nil {
		return nil, nil, errors.Join(err, restore())
	}
	undo = append(undo, forced.cases.Free)
	return forced, restore, nil
}

// exchange writes a control variable, and returns the value that it had.
func (l *mpiLibrary) exchange(control bench.Control) (before int, err error) {
	if l.controls == nil {
		l.controls, err = l.Controls()
		if err != nil {
			return 0, err
		}
	}
	before, err = l.controls.Int(control.Variable)
	if err != nil {
		return 0, err
	}
	return before, l.controls.SetInt(control.Variable, control.Value)
}

// A restriction is a condition that some algorithms of some collectives need. Both are lists of words.
type restriction struct {
	need                    bench.Condition
	collectives, algorithms string
}

// needsOf returns what some restrictions ask of an algorithm.
func needsOf(restrictions []restriction, collective, algorithm string) (needs []bench.Condition) {
	for _, r := range restrictions {
		if slices.Contains(strings.Fields(r.collectives), collective) && slices.Contains(strings.Fields(r.algorithms), algorithm) {
			needs = append(needs, r.need)
		}
	}
	return needs
}
