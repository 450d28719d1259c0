package transfer

import (
	"bytes"
	"slices"
	"sync/atomic"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
)

// The properties that any call may break.
const (
	inputsProperty = "inputs unchanged"
	gapsProperty   = "gaps untouched"
)

// contents gives the content of each block of a buffer, or nil for one that holds the poison.
type contents func(block int) content

func empty(int) content { return nil }

// A buffer is memory with blocks in it, and what they hold. All other bytes are gaps.
type buffer struct {
	arrangement
	name   string
	memory []byte
	passed []byte // what MPI is given: the memory, or its copy on a GPU
	before contents
	// after is what the blocks must hold after the calls. It is nil for an input.
	after contents
}

func (b *buffer) isInput() bool { return b.after == nil }

// argument returns one block as MPI takes it.
func (b *buffer) argument(index int) mpi.Buffer {
	block := b.blocks[index]
	return mpi.Typed(b.passed, block.count, block.typ.handle).At(block.origin)
}

// arguments returns each block as MPI takes it.
func (b *buffer) arguments() []mpi.Buffer {
	all := make([]mpi.Buffer, len(b.blocks))
	for i := range all {
		all[i] = b.argument(i)
	}
	return all
}

// array returns the array whose parts the blocks are, as MPI takes it.
func (b *buffer) array() mpi.Buffer {
	count := 0
	for _, block := range b.blocks {
		count += block.count
	}
	return mpi.Typed(b.passed, count, b.blocks[0].typ.handle).At(b.origin)
}

// fill gives the buffer what it holds before the calls.
func (b *buffer) fill() {
	if !b.isInput() || b.gapBytes() > 0 {
		bench.Poison(b.memory)
	}
	for i, block := range b.blocks {
		data := b.before(i)
		if data == nil || block.count == 0 {
			continue
		}
		block.split(func(lo, hi int) {
			for at, piece := range block.pieces(data, lo, hi) {
				copy(b.memory[at:], piece)
			}
		})
	}
}

func (b *buffer) gapBytes() int {
	gaps := len(b.memory)
	for _, block := range b.blocks {
		gaps -= block.size()
	}
	return gaps
}

// verify judges every byte of the buffer. The property names wrong data in one that is no input.
func (b *buffer) verify(property string) error {
	want := b.after
	if b.isInput() {
		want = b.before
		property = inputsProperty
	}
	// The gaps are untouched if the memory has as many poisoned bytes as they and the data do.
	gaps := b.gapBytes()
	var poisoned atomic.Int64
	var differs atomic.Bool
	for i, block := range b.blocks {
		if block.count == 0 {
			continue
		}
		data := want(i)
		_, neverPoison := data.(noise)
		block.split(func(lo, hi int) {
			for at, piece := range block.pieces(data, lo, hi) {
				if !bytes.Equal(b.memory[at:at+len(piece)], piece) {
					differs.Store(true)
					return
				}
				if gaps > 0 && !neverPoison {
					poisoned.Add(int64(countPoison(piece)))
				}
			}
		})
		if differs.Load() {
			return b.wrongData(property, i, data)
		}
	}
	if gaps > 0 && countPoison(b.memory) != gaps+int(poisoned.Load()) {
		return b.wrongGap()
	}
	return nil
}

func countPoison(memory []byte) int { return bytes.Count(memory, []byte{poison}) }

// wrongData describes the first wrong byte of a block.
func (b *buffer) wrongData(property string, index int, data content) error {
	block := b.blocks[index]
	var first, position, wrong int
	var got, want byte
	for at, piece := range block.pieces(data, 0, block.count) {
		for i, right := range piece {
			if b.memory[at+i] == right {
				continue
			}
			if wrong == 0 {
				first = position + i
				got = b.memory[at+i]
				want = right
			}
			wrong++
		}
		position += len(piece)
	}
	remark := ""
	if got == poison && !b.isInput() {
		remark = ", as before the call"
	}
	return bench.Wrongf(property, "byte %d of block %d of %s = %#02x%s, want %#02x (%d of its %d bytes differ), for %d × %s",
		first, index, b.name, got, remark, want, wrong, block.size(), block.count, block.typ.datatype)
}

// wrongGap describes the first gap that has lost its poison.
func (b *buffer) wrongGap() error {
	gaps := slices.Clone(b.memory)
	for _, block := range b.blocks {
		if block.count == 0 {
			continue
		}
		for at, length := range block.runs(0, block.count) {
			bench.Poison(gaps[at : at+length])
		}
	}
	first := slices.IndexFunc(gaps, func(value byte) bool { return value != poison })
	if first < 0 {
		return bench.Wrongf(gapsProperty, "%s changed while it was verified, after the call was complete", b.name)
	}
	return bench.Wrongf(gapsProperty, "byte %d of %s is no data, and went from %#02x to %#02x (%d such bytes changed)",
		first, b.name, poison, gaps[first], len(gaps)-countPoison(gaps))
}
