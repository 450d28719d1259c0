//go:build !amd64 && !arm64

package kernel

import "github.com/hpcbench/hpcbench/internal/kernel/tile"

// Multiply computes a block of C.
func (s *Set) Multiply(b *tile.Block) { s.multiplyPortable(b) }

// Gather copies runs into panels, across which each run is spread.
func (s *Set) Gather(p *tile.Pack) { gatherPortable(p) }

// Transpose copies runs into one panel, of which each run becomes a row.
func (s *Set) Transpose(p *tile.Pack) { s.transposePortable(p) }

// Dots panics, since only a set with vectors has a DotWidth above 0.
func (s *Set) Dots(*tile.Dots) { panic("blas: the portable geometry has no dot products") }
