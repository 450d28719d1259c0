//go:build !amd64 && !arm64

package kernel

import "github.com/hpcbench/hpcbench/internal/cpu/isa"

func vectorSet(isa.Level, int) *Set { return nil }
