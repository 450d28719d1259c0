package main

import (
	"fmt"
	"strings"
)

// blockVectors is how many vectors a partition in place reads at a time.
const blockVectors = 8

// sorters emits the kernels of each kernel.Sorter.
func sorters(t target) {
	for _, size := range []int{4, 8} {
		lanes := t.bytes / size
		var networks []string // by the number of vectors that the keys fill
		if t == neon {
			// It has no masks, so its networks need more keys than one vector holds.
			plain := fmt.Sprintf("portableNetwork[int%d]", 8*size)
			networks = []string{plain, plain}
		}
		for _, rows := range t.networkRows() {
			name := network{t, size, rows}.emit(max(len(networks)-1, 0))
			for len(networks) <= rows {
				networks = append(networks, name)
			}
		}
		enter("sorters[isa.%s][%d] = Sorter{\nLanes: %d, Block: %d, Split: %s, Partition: %s, \nNetworks: []Network{%s},\n"+
			"Encode: %s, Fetch: [2]Fetch{%s, %s}, FetchAhead: %d,\n}",
			t.name, size/8, lanes, blockVectors*lanes, split(t, size), partition(t, size), strings.Join(networks, ", "),
			encode(t, size), fetch(t, size, 4), fetch(t, size, 8), fetchAhead)
	}
}

// A partitioner writes keys below a pivot upwards from the start of a gap, and the
// others downwards from its end. It stores a whole vector at each end, so the gap
// must be one vector long, or at least two.
type partitioner struct {
	target
	size        int
	pivot, flip vec
	left, gap   word // the gap's address and its length in bytes
	table       word
	reversal    vec
	count       func(set word) word
}

func newPartitioner(t target, size int, left, gap word) *partitioner {
	p := &partitioner{target: t, size: size, left: left, gap: gap, count: t.counter()}
	p.pivot, p.flip = t.broadcast(size, asm.Parameter("pivot")), t.broadcast(size, asm.Parameter("flip"))
	if p.compresses() {
		p.reversal = t.load(t.lanes(4, func(i int) int { return 15 - i }))
	} else {
		p.table = t.separations(size)
	}
	return p
}

// compresses reports whether there are too many lanes for a table of permutations.
func (p *partitioner) compresses() bool { return p.bytes/p.size > 8 }

func (p *partitioner) below(v vec) mask { return p.greater(p.size, p.pivot, p.xor(v, p.flip)) }

// arrange moves the lanes of a mask to the front and the others to the back.
func (p *partitioner) arrange(v vec, m mask, set word) vec {
	if !p.compresses() {
		return p.separate(v, set, p.table)
	}
	both := p.do(asm.VPERMD, p.compress(p.size, v, p.not(m)), p.reversal)
	asm.VPCOMPRESSD(v, m, both)
	return both
}

// store writes whole vectors.
func (p *partitioner) store(vectors ...vec) {
	for i, v := range vectors {
		m := p.below(v)
		set := p.bitsOf(p.size, m)
		both := p.arrange(v, m, set)
		p.move(both, at(p.left, 0))
		p.move(both, indexed(p.left, p.gap, 1, -(i+1)*p.bytes))
		asm.LEAQ(indexed(p.left, p.count(set), p.size, 0), p.left)
	}
	asm.SUBQ(imm(len(vectors)*p.bytes), p.gap)
}

// storeFirst writes the first n lanes of v.
func (p *partitioner) storeFirst(v vec, n word) {
	valid := p.greater(p.size, p.broadcast(p.size, n), p.lanes(p.size, func(i int) int { return i }))
	// The other lanes count as high for the store on the left, and as low for
	// that on the right, so that they land in the gap.
	low := p.both(valid, p.below(v))
	lowOrInvalid := p.differ(p.differ(valid, low), p.greater(p.size, p.load(p.splat(1, 1)), p.splat(1, 0)))
	set := p.bitsOf(p.size, low)
	p.move(p.arrange(v, low, set), at(p.left, 0))
	p.move(p.arrange(v, lowOrInvalid, p.bitsOf(p.size, lowOrInvalid)), indexed(p.left, p.gap, 1, -p.bytes))
	asm.LEAQ(indexed(p.left, p.count(set), p.size, 0), p.left)
	asm.ANDQ(imm(-p.bytes), p.gap)
}

// finish returns the number of keys between start and the gap.
func (p *partitioner) finish(start word) {
	asm.SUBQ(start, p.left)
	asm.SHRQ(imm8(log2(p.size)), p.left)
	result(p.left)
}

func (t target) loadAll(from word, n int) []vec {
	vectors := make([]vec, n)
	for i := range vectors {
		vectors[i] = t.load(at(from, i*t.bytes))
	}
	return vectors
}

func bytesOf(n word, size int) word {
	w := asm.Copy(n)
	asm.SHLQ(imm8(log2(size)), w)
	return w
}

func split(t target, size int) string {
	return t.function(fmt.Sprint("split", 8*size), "func(dst, src *byte, n int, pivot, flip int64) int", func() {
		src, n := asm.Parameter("src"), asm.Parameter("n")
		p := newPartitioner(t, size, asm.Parameter("dst"), bytesOf(n, size))
		odd := asm.Copy(n)
		asm.ANDQ(imm(t.bytes/size-1), odd)
		p.storeFirst(t.load(at(src, 0)), odd)
		asm.LEAQ(indexed(src, odd, size, 0), src)
		for _, vectors := range []int{4, 1} {
			asm.CountDown(n, vectors*t.bytes/size, func() {
				p.store(t.loadAll(src, vectors)...)
				asm.ADDQ(imm(vectors*t.bytes), src)
			})
		}
		p.finish(asm.Parameter("dst"))
	})
}

func partition(t target, size int) string {
	return t.function(fmt.Sprint("partition", 8*size), "func(keys *byte, n, from, to int, pivot, flip int64) int", func() {
		block := blockVectors * t.bytes
		keys, from, unread := asm.Parameter("keys"), asm.Parameter("from"), asm.Parameter("to")
		p := newPartitioner(t, size, asm.Copy(keys), bytesOf(asm.Parameter("n"), size))
		front, back := asm.Address(indexed(keys, from, size, 0)), asm.Address(indexed(keys, unread, size, 0))
		asm.SUBQ(from, unread)
		asm.CountDown(unread, block/size, func() {
			// Read from the front unless it has room for a whole block. Either
			// way, both ends have room for one afterwards.
			next := asm.GP64()
			room := asm.Copy(front)
			asm.SUBQ(p.left, room)
			asm.CMPQ(room, imm(block))
			asm.Either(asm.JGE, func() {
				asm.SUBQ(imm(block), back)
				asm.MOVQ(back, next)
				prefetch(at(back, -readAhead), block)
			}, func() {
				asm.MOVQ(front, next)
				prefetch(at(front, readAhead), block)
				asm.ADDQ(imm(block), front)
			})
			p.store(t.loadAll(next, blockVectors)...)
		})
		p.finish(keys)
	})
}
