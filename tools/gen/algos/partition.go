package main

import (
	"fmt"
	"strings"
)

// blockVectors is how many vectors a partition in place reads at a time.
const blockVectors = 8

// sorters emits the kernels of each kernel.Sorter.
func sorters(u unit) {
	for _, size := range []int{4, 8} {
		lanes := u.bytes / size
		var networks []string // by the number of vectors that the keys fill
		for _, rows := range u.networkRows() {
			name := network{u, size, rows}.emit(max(len(networks)-1, 0))
			for len(networks) <= rows {
				networks = append(networks, name)
			}
		}
		enter("sorters[isa.%s][%d] = Sorter{\nLanes: %d, Block: %d, Split: %s, Partition: %s, \nNetworks: []Network{%s},\n"+
			"Encode: %s, Fetch: [2]Fetch{%s, %s}, FetchAhead: %d,\n}",
			u.name, size/8, lanes, blockVectors*lanes, split(u, size), partition(u, size), strings.Join(networks, ", "),
			encode(u, size), fetch(u, size, 4), fetch(u, size, 8), fetchAhead)
	}
}

// A dealer writes keys below a pivot upwards from the start of a gap, and the
// others downwards from its end. It stores a whole vector at each end, so the gap
// must be one vector long, or at least two.
type dealer struct {
	unit
	size        int
	pivot, flip vec
	left, gap   word // the gap's address and its length in bytes
	table       word
	reversal    vec
}

func newDealer(u unit, size int, left, gap word) *dealer {
	d := &dealer{unit: u, size: size, left: left, gap: gap}
	d.pivot, d.flip = u.broadcast(size, param("pivot")), u.broadcast(size, param("flip"))
	if d.compresses() {
		d.reversal = u.load(u.lanes(4, func(i int) int { return 15 - i }))
	} else {
		d.table = u.separations(size)
	}
	return d
}

// compresses reports whether there are too many lanes for a table of permutations.
func (d *dealer) compresses() bool { return d.bytes/d.size > 8 }

func (d *dealer) below(v vec) mask { return d.greater(d.size, d.pivot, d.xor(v, d.flip)) }

// arrange moves the lanes of a mask to the front and the others to the back.
func (d *dealer) arrange(v vec, m mask, set word) vec {
	if !d.compresses() {
		return d.separate(v, set, d.table)
	}
	both := d.do(asm.VPERMD, d.compress(d.size, v, d.not(m)), d.reversal)
	asm.VPCOMPRESSD(v, m, both)
	return both
}

// deal places whole vectors.
func (d *dealer) deal(vectors ...vec) {
	for i, v := range vectors {
		m := d.below(v)
		set := d.bitsOf(d.size, m)
		both := d.arrange(v, m, set)
		d.move(both, at(d.left, 0))
		d.move(both, indexed(d.left, d.gap, 1, -(i+1)*d.bytes))
		asm.LEAQ(indexed(d.left, count(set), d.size, 0), d.left)
	}
	asm.SUBQ(imm(len(vectors)*d.bytes), d.gap)
}

// dealFirst places the first n lanes of v.
func (d *dealer) dealFirst(v vec, n word) {
	valid := d.greater(d.size, d.broadcast(d.size, n), d.lanes(d.size, func(i int) int { return i }))
	// The other lanes count as high for the store on the left, and as low for
	// that on the right, so that they land in the gap.
	low := d.both(valid, d.below(v))
	lowOrInvalid := d.differ(d.differ(valid, low), d.greater(d.size, d.load(d.splat(1, 1)), d.splat(1, 0)))
	set := d.bitsOf(d.size, low)
	d.move(d.arrange(v, low, set), at(d.left, 0))
	d.move(d.arrange(v, lowOrInvalid, d.bitsOf(d.size, lowOrInvalid)), indexed(d.left, d.gap, 1, -d.bytes))
	asm.LEAQ(indexed(d.left, count(set), d.size, 0), d.left)
	asm.ANDQ(imm(-d.bytes), d.gap)
}

// finish returns the number of keys between start and the gap.
func (d *dealer) finish(start word) {
	asm.SUBQ(start, d.left)
	asm.SHRQ(imm8(log2(d.size)), d.left)
	result(d.left)
}

func (u unit) loadAll(from word, n int) []vec {
	vectors := make([]vec, n)
	for i := range vectors {
		vectors[i] = u.load(at(from, i*u.bytes))
	}
	return vectors
}

func bytesOf(n word, size int) word {
	w := clone(n)
	asm.SHLQ(imm8(log2(size)), w)
	return w
}

func split(u unit, size int) string {
	return u.function(fmt.Sprint("split", 8*size), "func(dst, src *byte, n int, pivot, flip int64) int", func() {
		src, n := param("src"), param("n")
		d := newDealer(u, size, param("dst"), bytesOf(n, size))
		odd := clone(n)
		asm.ANDQ(imm(u.bytes/size-1), odd)
		d.dealFirst(u.load(at(src, 0)), odd)
		asm.LEAQ(indexed(src, odd, size, 0), src)
		for _, vectors := range []int{4, 1} {
			countDown(n, vectors*u.bytes/size, func() {
				d.deal(u.loadAll(src, vectors)...)
				asm.ADDQ(imm(vectors*u.bytes), src)
			})
		}
		d.finish(param("dst"))
	})
}

func partition(u unit, size int) string {
	return u.function(fmt.Sprint("partition", 8*size), "func(keys *byte, n, from, to int, pivot, flip int64) int", func() {
		block := blockVectors * u.bytes
		keys, from, unread := param("keys"), param("from"), param("to")
		d := newDealer(u, size, clone(keys), bytesOf(param("n"), size))
		front, back := address(indexed(keys, from, size, 0)), address(indexed(keys, unread, size, 0))
		asm.SUBQ(from, unread)
		countDown(unread, block/size, func() {
			// Read from the front unless it has room for a whole block. Either
			// way, both ends have room for one afterwards.
			next, room := asm.GP64(), clone(front)
			asm.SUBQ(d.left, room)
			asm.CMPQ(room, imm(block))
			either(asm.JGE, func() {
				asm.SUBQ(imm(block), back)
				asm.MOVQ(back, next)
				prefetch(at(back, -readAhead), block)
			}, func() {
				asm.MOVQ(front, next)
				prefetch(at(front, readAhead), block)
				asm.ADDQ(imm(block), front)
			})
			d.deal(u.loadAll(next, blockVectors)...)
		})
		d.finish(keys)
	})
}
