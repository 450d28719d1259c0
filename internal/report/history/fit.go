package history

import "math"

// A point is the logarithm of a time, so that a change by a factor is one by a distance.
type point struct {
	run int
	y   float64
}

// sums holds what a fit by least squares needs to know of some points.
type sums struct{ n, x, y, xx, xy, yy float64 }

// A fitter fits any range of a series' points in constant time.
type fitter struct {
	points []point
	// before has the sums of the points before each index. They take y from the first
	// point's, which keeps their digits.
	before []sums
}

func newFitter(points []point) fitter {
	f := fitter{points: points, before: make([]sums, len(points)+1)}
	for i, p := range points {
		x := float64(p.run)
		y := p.y - points[0].y
		s := f.before[i]
		f.before[i+1] = sums{n: s.n + 1, x: s.x + x, y: s.y + y, xx: s.xx + x*x, xy: s.xy + x*y, yy: s.yy + y*y}
	}
	return f
}

// A segment is a level, or a line if it is sloped, that fits the points from one
// index up to another.
type segment struct {
	from, to int
	sloped   bool

	firstRun, lastRun   int
	meanX, meanY, slope float64
	// spreadX is the sum of the squared distances of the runs from their mean.
	spreadX float64
	// squares is the sum of the squared residuals.
	squares float64
}

// moments are the sums of some points' squares and products, about their means.
type moments struct{ xx, xy, yy float64 }

func (f fitter) moments(from, to int) moments {
	a := &f.before[from]
	b := &f.before[to]
	x := b.x - a.x
	y := b.y - a.y
	perPoint := 1 / (b.n - a.n)
	return moments{xx: b.xx - a.xx - x*x*perPoint, xy: b.xy - a.xy - x*y*perPoint, yy: b.yy - a.yy - y*y*perPoint}
}

// explainedBySlope is by how much a line's squared residuals are below a level's.
func (m moments) explainedBySlope() float64 { return m.xy * m.xy / m.xx }

func (f fitter) fit(from, to int, sloped bool) segment {
	m := f.moments(from, to)
	n := float64(to - from)
	s := segment{
		from:     from,
		to:       to,
		sloped:   sloped,
		firstRun: f.points[from].run,
		lastRun:  f.points[to-1].run,
		meanX:    (f.before[to].x - f.before[from].x) / n,
		meanY:    (f.before[to].y-f.before[from].y)/n + f.points[0].y,
		spreadX:  m.xx,
		squares:  m.yy,
	}
	if sloped {
		s.slope = m.xy / m.xx
		s.squares -= m.explainedBySlope()
	}
	s.squares = max(s.squares, 0)
	return s
}

// at returns the segment's y at a run.
func (s segment) at(run int) float64 { return s.meanY + s.slope*(float64(run)-s.meanX) }

// uncertaintyAt returns the variance of at(run), as a multiple of one point's.
func (s segment) uncertaintyAt(run int) float64 {
	variance := 1 / float64(s.to-s.from)
	if s.sloped {
		variance += math.Pow(float64(run)-s.meanX, 2) / s.spreadX
	}
	return variance
}

// parameters counts the segment's level and its slope.
func (s segment) parameters() int {
	if s.sloped {
		return 2
	}
	return 1
}
