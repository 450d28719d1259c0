package blas

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/blas/internal/kernel"
	"github.com/hpcbench/hpcbench/internal/cpu/isa"
	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

// An engine is the kernels for one type on one instruction set, and the sizes
// of the blocks that suit them.
type engine struct {
	kernel.Set

	panelRows int // of a panel of A
	// A panel of B has so many columns beside a whole panel of A, and may have
	// mostColumns beside a shorter one.
	columns, mostColumns int
	// A block of A, of mc×kc, stays in the second-level cache, and a packed block
	// of B, of kc×nc, in the third.
	mc, kc, nc int

	one  tile.Pair // the element 1
	ones tile.Pair // 1 in both numbers, which is how [tile.Scalars] holds a factor of 1
}

var engines = allEngines()

func allEngines() (all [isa.Levels][kernel.Elements]engine) {
	for level := range isa.Levels {
		for element := range kernel.Elements {
			all[level][element] = newEngine(level, element)
		}
	}
	return all
}

func engineFor(level isa.Level, element kernel.Element) *engine { return &engines[level][element] }

func newEngine(level isa.Level, element kernel.Element) engine {
	e := engine{Set: kernel.NewSet(level, element)}
	e.panelRows = e.PanelBytes / e.Size
	e.columns = e.Columns / e.Parts
	e.mostColumns = tile.MostColumns / e.Parts
	if e.IsSingle() {
		*kernel.PairOf[float32](&e.one) = [2]float32{1, 0}
		*kernel.PairOf[float32](&e.ones) = [2]float32{1, 1}
	} else {
		*kernel.PairOf[float64](&e.one) = [2]float64{1, 0}
		*kernel.PairOf[float64](&e.ones) = [2]float64{1, 1}
	}
	// Arm's servers and CPUs with AVX-512 have 1 MB of second-level cache or more; others may have 256 KB.
	const blockBytesOfB = 4 << 20
	blockBytesOfA := 192 << 10
	e.kc = 256
	if level == isa.AVX512 || level == isa.NEON {
		blockBytesOfA = 512 << 10
		e.kc = 384
	}
	e.mc = blockBytesOfA / e.kc / e.Size
	e.nc = blockBytesOfB / e.kc / e.Size
	return e
}

// elementOf returns the element of T at no cost, since the compiler knows its size
// and its alignment. A type switch would be decided at run time.
func elementOf[T Scalar]() kernel.Element {
	var x T
	switch {
	case unsafe.Sizeof(x) == 4:
		return kernel.F32
	case unsafe.Sizeof(x) == 16:
		return kernel.C128
	case unsafe.Alignof(x) == 8:
		return kernel.F64
	case unsafe.Alignof(float64(0)) == 8:
		return kernel.C64
	}
	// On this architecture a float64 is aligned as a complex64 is.
	if _, isReal := any(x).(float64); isReal {
		return kernel.F64
	}
	return kernel.C64
}
