package engine

import "unsafe"

// rader is Rader's algorithm, for a prime length. With the indices written as powers
// of a generator g, and w a root of unity, the transform is the convolution
// X[g⁻ᵏ] = x[0] + Σ x[gʲ]·w^(gʲ⁻ᵏ), of length n − 1.
type rader[C complex64 | complex128] struct {
	convolver
	distance Steps
	powers   []int32 // powers[j] = gʲ
	logs     []int32 // logs[gʲ − 1] = j
}

func (p Planner) rader(n int, distance Steps) Transform {
	m := n - 1
	g := generator(n)
	root := p.roots(n)
	powers := make([]int32, m)
	logs := make([]int32, m)
	filter := p.newFilter(m)
	power := 1
	for j := range m {
		powers[j] = int32(power)
		logs[power-1] = int32(j)
		filter[(m-j)%m] = root(power)
		power = power * g % n
	}
	c := p.convolver(filter, func(v complex128) complex128 { return v })
	if p.size == singleSize {
		return &rader[complex64]{c, distance, powers, logs}
	}
	return &rader[complex128]{c, distance, powers, logs}
}

// generator returns the least number whose powers are all the units modulo a prime.
func generator(prime int) int {
	g := 2
	for !isGenerator(g, prime) {
		g++
	}
	return g
}

// isGenerator reports whether the order of g is prime − 1, and no divisor of that.
func isGenerator(g, prime int) bool {
	for rest := prime - 1; rest > 1; rest /= leastFactor(rest) {
		if powerMod(g, (prime-1)/leastFactor(rest), prime) == 1 {
			return false
		}
	}
	return true
}

func powerMod(base, exponent, modulus int) int {
	result := 1
	for ; exponent > 0; exponent /= 2 {
		if exponent%2 == 1 {
			result = result * base % modulus
		}
		base = base * base % modulus
	}
	return result
}

func (c *rader[C]) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	t, first, end := t.divide(count, c.m*c.size)
	lo, hi := t.share(c.m, cacheLine/c.size)
	top, bottom := t.share(c.height, 1)
	for i := first; i < end; i++ {
		out, in := c.distance.at(dst, src, i)
		a := c.work.shared(t)
		gather[C](unsafe.Add(a, lo*c.size), in, c.powers[lo:hi])
		c.transformColumns(t, a)
		for row := top; row < bottom; row++ {
			bins := c.toBins(t, a, row)
			if row > 0 {
				c.multiplyBins(c.set.Multiply, bins, row)
			} else {
				c.multiplyFirstBins((*C)(bins), (*C)(out), *(*C)(in))
			}
			c.fromBins(t, a, bins, row)
		}
		c.transformColumns(t, a)
		// A second forward transform is the inverse read backwards: X[gᵏ] is at k.
		gather[C](unsafe.Add(out, (1+lo)*c.size), a, c.logs[lo:hi])
	}
}

// multiplyFirstBins multiplies the first row, in which x[0] joins the result.
func (c *rader[C]) multiplyFirstBins(bins, out *C, x0 C) {
	// The first bin is the sum of all inputs but x[0].
	*out = x0 + *bins
	c.multiplyBins(c.set.Multiply, unsafe.Pointer(bins), 0)
	// The next transform adds its first input to every output.
	*bins += x0
}

// gather sets dst[i] to src[indices[i]].
func gather[C complex64 | complex128](dst, src unsafe.Pointer, indices []int32) {
	out := unsafe.Slice((*C)(dst), len(indices))
	for i, index := range indices {
		out[i] = *(*C)(unsafe.Add(src, uintptr(index)*unsafe.Sizeof(out[0])))
	}
}
