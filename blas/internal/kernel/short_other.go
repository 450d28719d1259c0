//go:build !amd64

package kernel

import "github.com/hpcbench/hpcbench/internal/kernel/tile"

// ShortF32 panics, since it needs AVX-512.
func ShortF32(*tile.Low) { panic("blas: AVX-512 needs amd64") }

// ShortF64 panics, since it needs AVX-512.
func ShortF64(*tile.Low) { panic("blas: AVX-512 needs amd64") }
