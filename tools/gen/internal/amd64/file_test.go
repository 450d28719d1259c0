package amd64

import (
	"path/filepath"
	"testing"

	"github.com/mmcloughlin/avo/attr"
)

func TestAnAVX2FunctionMayNotNeedAVX512(t *testing.T) {
	for _, c := range []struct {
		name            string
		register, bytes int
		refused         bool
	}{
		{"addAVX2", 15, 32, false},
		{"addAVX2", 16, 32, true},
		{"addAVX2C64", 0, 64, true},
		{"addAVX512", 16, 64, false},
	} {
		f := NewFile("test")
		f.Begin(c.name, attr.NOSPLIT, "func()")
		v := Vector(c.register, c.bytes)
		f.VADDPS(v, v, v)
		f.Leave()
		if _, err := f.Write(filepath.Join(t.TempDir(), "add.s")); (err != nil) != c.refused {
			t.Errorf("%s on %s: got %v", c.name, v.Asm(), err)
		}
	}
}
