//go:build !amd64

package blas

import "github.com/hpcbench/hpcbench/internal/kernel/tile"

func (e *engine) multiply(b *tile.Block) { e.multiplyPortable(b) }
func (e *engine) gather(p *tile.Pack)    { gatherPortable(p) }
func (e *engine) transpose(p *tile.Pack) { e.transposePortable(p) }

func (e *engine) dots(*tile.Dots) { panic("blas: the portable geometry has no dot products") }

func lowF32AVX512(*tile.Low) { panic("blas: AVX-512 needs amd64") }
func lowF64AVX512(*tile.Low) { panic("blas: AVX-512 needs amd64") }
