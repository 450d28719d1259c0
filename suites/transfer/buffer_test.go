package transfer

import (
	"bytes"
	"errors"
	"testing"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/reference"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
)

func bytesOf(c content, length int) []byte {
	words := make([]uint64, length/8+1)
	c.read(words, 0)
	return cast.Bytes(words)[:length]
}

func TestNoiseHasEveryByteButThePoison(t *testing.T) {
	data := bytesOf(noise(1), 1<<16)
	for value := range 256 {
		if found := bytes.IndexByte(data, byte(value)) >= 0; found == (value == poison) {
			t.Errorf("byte %#x is found: %v", value, found)
		}
	}
}

// arrayOf returns a filled buffer of two blocks, in reverse order and with a gap between them.
func arrayOf(t *testing.T, name string, count int) *buffer {
	t.Helper()
	one, err := layout.New(name, 1)
	if err != nil {
		t.Fatal(err)
	}
	data := func(block int) content { return noise(block) }
	parts := mpi.Parts{Counts: []int{count, 1}, Displacements: []int{2, 0}}
	b := &buffer{arrangement: inArray(newElementType(one, nil), parts), name: "recvbuf", before: data, after: data}
	b.memory = make([]byte, b.size)
	b.fill()
	return b
}

func TestFillAgreesWithTheReference(t *testing.T) {
	for _, name := range append(derivedLayouts, defaultLayout) {
		for _, count := range []int{0, 1, 4000, 600001} {
			if count > 4000 && name != defaultLayout && name != tripleLayout {
				continue
			}
			b := arrayOf(t, name, count)
			want := bytes.Repeat([]byte{poison}, len(b.memory))
			for i, block := range b.blocks {
				whole := layout.View{Element: block.typ.datatype, Count: block.count}.Whole()
				reference.Unpack(want, bytesOf(noise(i), block.size()), block.origin, whole)
			}
			if err := b.verify("data"); err != nil || !bytes.Equal(b.memory, want) {
				t.Errorf("%d × %s differs from the reference, and its verdict is %v", count, name, err)
			}
		}
	}
}

func TestEveryByteIsVerified(t *testing.T) {
	for _, name := range []string{defaultLayout, gappedLayout, negativeLayout, recordLayout} {
		b := arrayOf(t, name, 3)
		for i, right := range b.memory {
			want := "data"
			if right == poison {
				want = gapsProperty
			}
			b.memory[i] ^= 0x10
			if wrong, ok := errors.AsType[*bench.Wrong](b.verify("data")); !ok || wrong.Property != want {
				t.Fatalf("%s with byte %d changed: got %v, want a failure of %q", name, i, wrong, want)
			}
			b.memory[i] = right
		}
	}
}
