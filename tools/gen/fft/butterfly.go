package main

import (
	"math"

	"github.com/hpcbench/hpcbench/internal/kernel/roots"
)

// A term is scale·node, times −i if it is turned. Both are put off until the
// term is added to another, when one fused multiply-add does all three.
type term struct {
	node   *node
	scale  float64
	turned bool
}

func (t term) times(c float64) term {
	t.scale *= c
	return t
}

// turn multiplies by −i.
func (t term) turn() term {
	if t.turned {
		t.scale = -t.scale
	}
	t.turned = !t.turned
	return t
}

func (t term) plain() bool { return t.scale == 1 && !t.turned }

// value computes a term.
func (g *graph) value(t term) *node {
	switch {
	case t.turned:
		return g.do(product, g.swap(t.node), g.constant(t.scale, -t.scale))
	case t.scale != 1:
		return g.do(product, t.node, g.constant(t.scale, t.scale))
	}
	return t.node
}

func (g *graph) sum(a, b term) term {
	if !a.plain() && (b.plain() || math.Abs(b.scale) == 1) {
		a, b = b, a
	}
	if math.Abs(a.scale) != 1 && math.Abs(a.scale) != math.Abs(b.scale) {
		a.node = g.value(term{node: a.node, scale: math.Abs(a.scale)})
		a.scale = math.Copysign(1, a.scale)
	}
	// The sum keeps a's factor, so b is divided by it.
	b.scale /= a.scale
	if a.turned {
		b = b.turn().times(-1)
	}
	fused := plus
	c := math.Abs(b.scale)
	if b.scale < 0 {
		fused = minus
	}
	switch {
	case b.turned:
		a.node = g.do(fused, g.swap(b.node), g.constant(c, -c), a.node)
	case b.scale == 1:
		a.node = g.do(add, a.node, b.node)
	case b.scale == -1:
		a.node = g.do(subtract, a.node, b.node)
	default:
		a.node = g.do(fused, b.node, g.constant(c, c), a.node)
	}
	return a
}

// rotate multiplies by exp(−2πi·k/n).
func (g *graph) rotate(t term, k, n int) term {
	switch w := roots.New(n).At(k % n); {
	case imag(w) == 0:
		return t.times(real(w))
	case real(w) == 0:
		return t.turn().times(-imag(w))
	default:
		return g.sum(t.times(real(w)), t.turn().times(-imag(w)))
	}
}

// butterfly returns the forward transform of some vectors, lane by lane.
func (g *graph) butterfly(inputs []*node) []*node {
	x := make([]term, len(inputs))
	for j, in := range inputs {
		x[j] = term{node: in, scale: 1}
	}
	outputs := make([]*node, len(x))
	for k, t := range g.transform(x) {
		outputs[k] = g.value(t)
	}
	return outputs
}

func (g *graph) transform(x []term) []term {
	n := len(x)
	switch n {
	case 1:
		return x
	case 2:
		return []term{g.sum(x[0], x[1]), g.sum(x[0], x[1].times(-1))}
	}
	// Coprime factors need no rotations between them. Failing those, the most
	// even split needs the fewest.
	split := 1
	for a := 2; a*a <= n; a++ {
		if n%a == 0 && (split == 1 || !coprime(split, n/split)) {
			split = a
		}
	}
	if split == 1 {
		return g.prime(x)
	}
	return g.composite(x, n/split, split)
}

func coprime(a, b int) bool {
	for b != 0 {
		a, b = b, a%b
	}
	return a == 1
}

// composite does b transforms of length a, then a of length b: by the algorithm
// of Good and Thomas if it can, and else by that of Cooley and Tukey.
func (g *graph) composite(x []term, a, b int) []term {
	n := a * b
	good := coprime(a, b)
	inner := make([][]term, b)
	for j := range inner {
		first := j
		if good {
			first = j * a
		}
		for i := range a {
			inner[j] = append(inner[j], x[(first+i*b)%n])
		}
		inner[j] = g.transform(inner[j])
	}
	y := make([]term, n)
	for i := range a {
		outer := make([]term, b)
		for j := range outer {
			outer[j] = inner[j][i]
			if !good {
				outer[j] = g.rotate(outer[j], i*j, n)
			}
		}
		outer = g.transform(outer)
		for k := i; k < n; k += a {
			y[k] = outer[k/a]
			if good {
				y[k] = outer[k%b]
			}
		}
	}
	return y
}

// prime pairs opposite elements, whose sums meet only cosines and whose
// differences only sines.
func (g *graph) prime(x []term) []term {
	n := len(x)
	w := roots.New(len(x))
	sums, differences := make([]term, n/2+1), make([]term, n/2+1)
	y := make([]term, n)
	for j := 1; j <= n/2; j++ {
		sums[j], differences[j] = g.sum(x[j], x[n-j]), g.sum(x[j], x[n-j].times(-1))
	}
	evens, odds := make([]term, n/2+1), make([]term, n/2+1)
	for k := 1; k <= n/2; k++ {
		odds[k] = differences[1].times(-imag(w.At(k)))
		for j := 2; j <= n/2; j++ {
			odds[k] = g.sum(odds[k], differences[j].times(-imag(w.At(j*k%n))))
		}
	}
	for k := range evens {
		evens[k] = x[0]
		for j := 1; j <= n/2; j++ {
			evens[k] = g.sum(evens[k], sums[j].times(real(w.At(j*k%n))))
		}
	}
	y[0] = evens[0]
	for k := 1; k <= n/2; k++ {
		y[k], y[n-k] = g.sum(evens[k], odds[k].turn()), g.sum(evens[k], odds[k].turn().times(-1))
	}
	return y
}
