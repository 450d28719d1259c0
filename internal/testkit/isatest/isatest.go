// Package isatest runs a test on each instruction set.
package isatest

import (
	"testing"

	"github.com/hpcbench/hpcbench/internal/cpu/isa"
)

// Each runs test once for each level that the CPU has. It changes a global, so
// the test must not be parallel.
func Each(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	defer func(level isa.Level) { isa.Active = level }(isa.Active)
	for _, level := range isa.Available() {
		isa.Active = level
		t.Run(level.String(), test)
	}
}
