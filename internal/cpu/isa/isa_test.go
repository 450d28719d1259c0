package isa

import (
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestANameCapsTheLevelWithinItsArchitecture(t *testing.T) {
	for _, c := range []struct {
		name, architecture string
		best, want         Level
		choices            string // those of the error, if there is one
	}{
		{"", "amd64", AVX512, AVX512, ""},
		{"avx2", "amd64", AVX512, AVX2, ""},
		{"avx512", "amd64", AVX2, AVX2, ""},
		{"avx512", "amd64", Portable, Portable, ""},
		{"neon", "amd64", AVX2, AVX2, "portable, avx2, avx512"},
		{"", "arm64", NEON, NEON, ""},
		{"neon", "arm64", NEON, NEON, ""},
		{"portable", "arm64", NEON, Portable, ""},
		{"avx2", "arm64", NEON, NEON, "portable, neon"},
		{"neon", "riscv64", Portable, Portable, "portable"},
	} {
		got, err := choose(c.name, c.architecture, c.best)
		var choices string
		if err != nil {
			_, choices, _ = strings.Cut(err.Error(), "choose from ")
		}
		if got != c.want || choices != c.choices {
			t.Errorf("%+v: got %v and the error %v", c, got, err)
		}
	}
}

// The kernels' tests run on each available level, and would pass without running NEON.
func TestArmHasNEONAndNoOtherArchitectureDoes(t *testing.T) {
	if levels := Available(); slices.Contains(levels, NEON) != (runtime.GOARCH == "arm64") {
		t.Errorf("%s has %v", runtime.GOARCH, levels)
	}
}
