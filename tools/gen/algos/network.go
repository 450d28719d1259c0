package main

import (
	"fmt"
	"slices"
)

// networkRows lists the sizes of the sorting networks, in vectors. The largest
// leaves a few registers over; more sizes would crowd the instruction cache.
func (t target) networkRows() []int {
	if t == avx2 {
		return []int{2, 4, 8, 12}
	}
	return []int{2, 4, 8, 12, 16, 24}
}

// A network sorts a matrix of keys whose rows are registers. It sorts each column,
// merges neighbouring columns in rounds, and transposes. With the order running
// down the columns, most comparisons are between whole registers.
type network struct {
	target
	size, rows int
}

// emit writes the network for inputs that fill more than full vectors.
func (w network) emit(full int) string {
	name := fmt.Sprintf("network%dx%d", 8*w.size, w.rows)
	return w.function(name, "func(dst, src *byte, n int, sign, negative int64)", func() {
		lanes := w.bytes / w.size
		rows := w.read(full)
		w.recode(rows)
		w.sortColumns(rows)
		for width := 2; width <= lanes; width *= 2 {
			w.mergeAcross(rows, width)
			w.mergeDown(rows)
		}
		w.transpose(rows)
		w.recode(rows)
		dst := asm.Parameter("dst")
		if w.target == neon {
			w.writeOverlapping(rows, full, dst)
			return
		}
		n := w.broadcast(w.size, asm.Parameter("n"))
		for i, row := range rows {
			if i < full {
				w.move(row, at(dst, i*w.bytes))
			} else {
				w.storeSome(w.size, w.present(n, i), row, at(dst, i*w.bytes))
			}
		}
	})
}

// present returns the lanes of a row that hold one of the n keys.
func (w network) present(n vec, row int) mask {
	return w.greater(w.size, n, w.lanes(w.size, func(i int) int { return row*w.bytes/w.size + i }))
}

// pad returns the greatest key that there can be.
func (w network) pad() vec {
	return w.xor(w.broadcast(w.size, asm.Parameter("sign")), w.splat(w.size, 1<<(8*w.size-1)-1))
}

// read loads the keys, and pads them.
func (w network) read(full int) []vec {
	src := asm.Parameter("src")
	if w.target == neon {
		return w.readOverlapping(full, src)
	}
	n := w.broadcast(w.size, asm.Parameter("n"))
	pad := w.pad()
	rows := w.loadAll(src, full)
	for i := full; i < w.rows; i++ {
		rows = append(rows, w.loadSome(w.size, w.present(n, i), at(src, i*w.bytes), pad))
	}
	return rows
}

// recode maps keys to signed integers of the same order, and those back to keys.
func (w network) recode(rows []vec) {
	sign, negative := asm.Parameter("sign"), asm.Parameter("negative")
	asm.TESTQ(sign, sign)
	asm.Unless(asm.JZ, func() {
		flip := w.broadcast(w.size, sign)
		for _, row := range rows {
			asm.VXORPS(flip, row, row)
		}
	})
	asm.TESTQ(negative, negative)
	asm.Unless(asm.JZ, func() {
		flip := w.broadcast(w.size, negative)
		zero := w.load(w.splat(1, 0))
		for _, row := range rows {
			isNegative := w.greater(w.size, zero, row)
			if w.target == avx512 {
				sized(w.size, nil, nil, asm.VPXORD, asm.VPXORQ)(flip, row, isNegative, row)
			} else {
				asm.VXORPS(w.and(flip, isNegative), row, row)
			}
		}
	})
}

// order returns the lesser and the greater of each pair of lanes.
func (w network) order(a, b vec) (lo, hi vec) {
	if w.target == avx2 && w.size == 8 {
		swap := w.and(w.xor(a, b), w.greater(8, a, b))
		return w.xor(a, swap), w.xor(b, swap)
	}
	if w.target == neon && w.size == 8 {
		swap := w.greater(8, a, b)
		return w.choose(8, swap, b, a), w.choose(8, swap, a, b)
	}
	n := number{signed, w.size}
	return w.least(n, a, b), w.greatest(n, a, b)
}

// sortColumns is Batcher's odd-even merge sort.
func (w network) sortColumns(rows []vec) {
	for p := 1; p < len(rows); p *= 2 {
		for k := p; k >= 1; k /= 2 {
			for j := k % p; j+k < len(rows); j += 2 * k {
				for i := j; i < j+k && i+k < len(rows); i++ {
					if i/(2*p) == (i+k)/(2*p) {
						rows[i], rows[i+k] = w.order(rows[i], rows[i+k])
					}
				}
			}
		}
	}
}

// mergeAcross does, for each row and its mirror image, the steps of a bitonic merge
// of width columns that compare different columns. Before each step it shuffles the
// keys between the two registers, so that partners face each other.
func (w network) mergeAcross(rows []vec, width int) {
	eachPair := func(f func(a, b vec) (vec, vec)) {
		for i, j := 0, len(rows)-1; i < j; i, j = i+1, j-1 {
			rows[i], rows[j] = f(rows[i], rows[j])
		}
	}
	lanes := w.bytes / w.size
	// A key is named by its first place, counting through the row and then its image.
	place := make([]int, 2*lanes)
	for key := range place {
		place[key] = key
	}
	arrange := func(key func(place int) int) {
		eachPair(func(a, b vec) (vec, vec) {
			return w.shuffle(w.size, a, b, func(i int) int { return place[key(i)] }),
				w.shuffle(w.size, a, b, func(i int) int { return place[key(lanes+i)] })
		})
		for p := range place {
			place[key(p)] = p
		}
	}
	for step := width / 2; step >= 1; step /= 2 {
		partner := step
		if step == width/2 {
			partner = lanes | (width - 1) // the second half of the columns runs backwards
		}
		arrange(func(p int) int {
			// Lower partners go to the first register; the bit that this frees tells the two rows apart.
			lane := p % lanes
			low := lane&^step | min(lane&step, 1)*lanes
			return low ^ p/lanes*partner
		})
		eachPair(w.order)
	}
	arrange(func(p int) int { return p })
}

// mergeDown sorts columns that are bitonic.
func (w network) mergeDown(rows []vec) {
	length := len(rows)
	for ; length%2 == 0; length /= 2 {
		for i := range rows {
			if j := i + length/2; i%length < length/2 {
				rows[i], rows[j] = w.order(rows[i], rows[j])
			}
		}
	}
	for piece := range slices.Chunk(rows, length) {
		w.sortColumns(piece)
	}
}

// transpose makes the order run along the rows. Among N keys, that divides each
// place by the number of lanes modulo N−1, and parting even places from odd ones
// divides by 2.
func (w network) transpose(rows []vec) {
	for range log2(w.bytes / w.size) {
		var parted [2][]vec
		for i := 0; i < len(rows); i += 2 {
			for odd := range parted {
				parted[odd] = append(parted[odd], w.shuffle(w.size, rows[i], rows[i+1], func(lane int) int { return 2*lane + odd }))
			}
		}
		copy(rows, append(parted[0], parted[1]...))
	}
}
