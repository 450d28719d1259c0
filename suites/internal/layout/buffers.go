package layout

import (
	"bytes"
	"encoding/binary"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/reference"
)

// poison is the byte that [bench.Poison] writes.
const poison = 0xff

// A Source is the memory of a view, full of data, and the bytes that it packs to.
type Source struct {
	View
	Memory, Packed []byte
}

// NewSource makes the frozen input of a case. Gaps are random too, and no byte is
// poison, so every byte that is lost or misplaced shows. If fill is not nil, it
// writes data of its own over the random bytes.
func NewSource(env *bench.Env, v View, fill func(memory []byte)) Source {
	origin, span := v.Bounds()
	s := Source{
		View:   v,
		Memory: bench.Alloc[byte](env, "the source", span),
		Packed: bench.Alloc[byte](env, "the packed data", v.Size()),
	}
	Randomize(s.Memory, env.Stream("memory"))
	s.makeBoolsValid()
	if fill != nil {
		fill(s.Memory)
	}
	reference.Pack(s.Packed, s.Memory, origin, v.Whole())
	bench.Freeze(env, "the source", s.Memory)
	bench.Freeze(env, "the packed data", s.Packed)
	return s
}

// makeBoolsValid makes each bool 0 or 1, since a library may normalize other values.
func (s Source) makeBoolsValid() {
	if !HasBools(s.Element) {
		return
	}
	origin, _ := s.Bounds()
	reference.Flatten(s.Whole(), func(e reference.Entry) {
		if e.Type != datatype.Bool {
			return
		}
		for i := range e.Count {
			s.Memory[origin+e.Offset+i] &= 1
		}
	})
}

// specials are the words that a copy through arithmetic changes, and that chance
// seldom gives: 0, and −0, a signalling NaN, a subnormal and infinity of both widths.
var specials = []uint64{
	0, 1 << 63, 0x7ff0_0000_0000_0001, 1, 0x7ff0_0000_0000_0000,
	0x8000_0000_8000_0000, 0x7f80_0001_7f80_0001, 0x0000_0001_7f80_0000,
}

// Randomize fills memory with random bytes, none of which is poison. Every 32nd
// word is a special floating-point value.
func Randomize(memory []byte, stream bench.Stream) {
	words := len(memory) / 8
	bench.Split(words, 1<<15, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			word := stream.At(i)
			if i%32 == 31 {
				word = specials[word%uint64(len(specials))]
			}
			binary.LittleEndian.PutUint64(memory[8*i:], word)
		}
		replacePoison(memory[8*lo : 8*hi])
	})
	tail := memory[8*words:]
	copy(tail, binary.LittleEndian.AppendUint64(nil, stream.At(words)))
	replacePoison(tail)
}

func replacePoison(memory []byte) {
	for {
		i := bytes.IndexByte(memory, poison)
		if i < 0 {
			return
		}
		memory[i] = poison - 1
		memory = memory[i+1:]
	}
}

// A Destination is the memory of a view, and what it must hold once data has come.
type Destination struct {
	View
	Memory  []byte
	Arrives int // bytes
	want    []byte
}

// NewDestination makes the memory that receives some packed bytes. If they are fewer
// than the view's size, they fill the start of its type map.
func NewDestination(env *bench.Env, v View, packed []byte) Destination {
	origin, span := v.Bounds()
	d := Destination{
		View:    v,
		Memory:  bench.Alloc[byte](env, "the destination", span),
		Arrives: len(packed),
		want:    bench.Alloc[byte](env, "the expected result", span),
	}
	bench.Poison(d.want)
	reference.Unpack(d.want, packed, origin, v.Whole())
	return d
}

// Reset poisons the memory, its gaps too.
func (d Destination) Reset() { bench.Poison(d.Memory) }
