//go:build !amd64

package pack

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/cpu/isa"
)

var (
	movers       = [...]mover{isa.Portable: movePortable, isa.NEON: movePortable}
	tileFuncs    map[int]tileFunc
	singleMovers [isa.Levels]singleMover
)

const canPermute = false

func permute(_, _ unsafe.Pointer, _ *permutation, _, _, _ int) {
	panic("pack: no permutation on this architecture")
}
