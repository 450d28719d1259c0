//go:build !amd64

package pack

import "unsafe"

var (
	movers       = [...]mover{movePortable}
	tileFuncs    map[int]tileFunc
	singleMovers [1]singleMover
)

const canPermute = false

func permute(_, _ unsafe.Pointer, _ *permutation, _, _, _ int) {
	panic("pack: no permutation on this architecture")
}
