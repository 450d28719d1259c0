package engine

import (
	"math"
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/kernel/abi"
)

// isLarge reports whether a row is better done in two sweeps: it outgrows the
// second cache, or threads are to share it.
func (p Planner) isLarge(n int) bool {
	return n*p.size >= largeBytes || p.threads > 1 && n*p.size >= 2*threadBytes
}

// large is the four-step algorithm, which sweeps memory twice. The input is a
// matrix of height rows and width columns. The first sweep transforms its columns
// and stores each as a row, times exp(∓2πi·row·column/n). The second transforms
// the columns of that.
type large struct {
	height, width, size int
	distance            Steps

	strip int // columns of the input that are gathered together
	pitch int // of their rows in scratch
	first pass
	rest  []pass
	work  scratch
	// twist takes a row as groups of twistLanes, and has a table for each row.
	twist      pass
	twistLanes int

	columns Transform
	between scratch // holds the first sweep's result if the transform is in place
}

func (p Planner) large(n int, distance Steps) Transform {
	width := p.largeWidth(n)
	height := n / width
	row := height * p.size
	l := &large{height: height, width: width, size: p.size, distance: distance, strip: p.stripWidth(height, width)}
	l.pitch = roundUp(row, cacheLine) + rowPad
	l.work, l.between = p.scratch(l.strip*l.pitch), p.scratch(n*p.size)

	radices := p.rowFactoring(height, true).radices
	l.first = p.pass(abi.FirstOfRow, height, radices[0], 1, Steps{In: n / radices[0] * p.size})
	var places []int
	for _, place := range reversal(radices, p.size) {
		for lane := range l.strip {
			places = append(places, place+lane*l.pitch)
		}
	}
	l.first.table, l.first.InNext, l.first.TableNext = unsafe.Pointer(&places[0]), width*p.size, l.strip*word
	l.first.Ahead = l.first.InNext
	l.rest = p.restOfRow(height, radices)

	lanes := bestDivisor(height, func(lanes int) float64 {
		return float64(height/lanes*(ceilDiv(lanes, p.set.Width)+2) + lanes)
	})
	entries, root := lanes+height/lanes, p.roots(n)
	l.twistLanes = lanes
	l.twist = pass{Pass: abi.Pass{InNext: lanes * p.size, OutNext: lanes * p.size}, kernel: p.set.Twist, groups: height / lanes}
	l.twist.table = p.table(width*entries, func(i int) complex128 {
		if column := i % entries; column >= lanes {
			return root(i / entries * (column - lanes) * lanes)
		}
		return root(i / entries * (i % entries))
	})
	l.columns = p.Columns(width, height, Steps{row, row}, Steps{})
	return l
}

// largeWidth returns the length of the second sweep's transforms.
func (p Planner) largeWidth(n int) int {
	// The second sweep's strips are quickest in the first cache, until the rows of
	// the first sweep grow too long for strips of whole bursts.
	ideal := max(math.Sqrt(float64(n)/float64(aspect)), min(float64(n*burst/largeStrip), math.Sqrt(float64(n))))
	return bestDivisor(n, func(width int) float64 {
		cost := math.Abs(math.Log2(float64(width) / ideal))
		if n/width%p.set.Width != 0 {
			cost++
		}
		return cost
	})
}

// bestDivisor returns the divisor of n with the least cost.
func bestDivisor(n int, cost func(divisor int) float64) int {
	best := 1
	for d := 1; d*d <= n; d++ {
		if n%d != 0 {
			continue
		}
		for _, divisor := range [...]int{d, n / d} {
			if cost(divisor) < cost(best) {
				best = divisor
			}
		}
	}
	return best
}

func (l *large) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	t, lo, hi := t.divide(count, l.height*l.width*l.size)
	for i := lo; i < hi; i++ {
		out, in := l.distance.at(dst, src, i)
		between := out
		if out == in {
			between = l.between.shared(t)
		}
		for column, end := t.share(l.width, cacheLine/l.size); column < end; column += l.strip {
			l.sweep(between, in, l.work.own(t), column, min(l.strip, end-column))
		}
		t.wait()
		l.columns.Run(t, out, between, 1)
	}
}

// sweep turns some columns of src into rows of dst.
func (l *large) sweep(dst, src, work unsafe.Pointer, column, lanes int) {
	l.first.run(work, unsafe.Add(src, column*l.size), l.first.groups, lanes)
	bytes, twist := l.height*l.size, &l.twist
	for lane := range lanes {
		row := unsafe.Add(work, lane*l.pitch)
		for i := range l.rest {
			s := &l.rest[i]
			s.run(row, row, s.groups, s.done)
		}
		factors := unsafe.Add(twist.table, (column+lane)*(l.twistLanes+twist.groups)*l.size)
		twist.kernel(&twist.Pass, unsafe.Add(dst, (column+lane)*bytes), row, factors, twist.groups, l.twistLanes)
	}
}
