package kernel

import (
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

// Multiply computes a block of C.
func (s *Set) Multiply(b *tile.Block) {
	switch s.id {
	case neon + F32:
		multiplyF32NEON(b)
	case neon + F64:
		multiplyF64NEON(b)
	case neon + C64:
		multiplyC64NEON(b)
	case neon + C128:
		multiplyC128NEON(b)
	default:
		s.multiplyPortable(b)
	}
}

// Dots computes dot products. It is only for a set whose DotWidth is above 0.
func (s *Set) Dots(d *tile.Dots) {
	switch s.id {
	case neon + F32:
		dotsF32NEON(d)
	case neon + F64:
		dotsF64NEON(d)
	case neon + C64:
		dotsC64NEON(d)
	case neon + C128:
		dotsC128NEON(d)
	}
}

// Gather copies runs into panels, across which each run is spread.
func (s *Set) Gather(p *tile.Pack) {
	if s.Level == isa.NEON {
		gatherNEON(p)
	} else {
		gatherPortable(p)
	}
}

// Transpose copies runs into one panel, of which each run becomes a row.
func (s *Set) Transpose(p *tile.Pack) {
	switch s.id {
	case neon + F32:
		transpose4NEON(p)
	case neon + F64, neon + C64:
		transpose8NEON(p)
	case neon + C128:
		transpose16NEON(p)
	default:
		s.transposePortable(p)
	}
}

//go:noescape
func multiplyF32NEON(args *tile.Block)

//go:noescape
func multiplyF64NEON(args *tile.Block)

//go:noescape
func multiplyC64NEON(args *tile.Block)

//go:noescape
func multiplyC128NEON(args *tile.Block)

//go:noescape
func dotsF32NEON(args *tile.Dots)

//go:noescape
func dotsF64NEON(args *tile.Dots)

//go:noescape
func dotsC64NEON(args *tile.Dots)

//go:noescape
func dotsC128NEON(args *tile.Dots)

//go:noescape
func gatherNEON(args *tile.Pack)

//go:noescape
func transpose4NEON(args *tile.Pack)

//go:noescape
func transpose8NEON(args *tile.Pack)

//go:noescape
func transpose16NEON(args *tile.Pack)
