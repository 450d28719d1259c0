package engine

import "unsafe"

// Array plans transforms of any number of dimensions, whose rows are a pitch
// apart and have adjacent elements.
func (p Planner) Array(shape []int, isReal bool, pitch, distance Steps) Transform {
	last := len(shape) - 1
	switch {
	case last == 0 && isReal:
		return p.RealRows(shape[0], distance)
	case last == 0:
		return p.Rows(shape[0], distance)
	case shape[0] == 1:
		return p.Array(shape[1:], isReal, pitch, distance)
	}
	rows := product(shape[1:last]) // in one slice
	lanes := shape[last]           // the complex elements of a row
	if isReal {
		lanes = lanes/2 + 1
	}
	rowBytes := lanes * p.size
	a := &array{n: shape[0], bytes: shape[0] * rows * rowBytes, distance: distance, matrices: rows}

	// The slices go from the input to the output, where the columns then work in place.
	slicePitch := pitch
	columnPitch := equalSteps(pitch.Out)
	if isReal && p.inverse {
		// The columns need complex data, so they come first. They go to scratch,
		// which leaves the input as it is.
		columnPitch = Steps{Out: rowBytes, In: pitch.In}
		slicePitch.In = rowBytes
		a.work = new(p.scratch(a.bytes))
	}
	if columnPitch == equalSteps(rowBytes) {
		// No row is padded, so all the columns are adjacent.
		lanes *= rows
		a.matrices = 1
	}
	a.slices = p.Array(shape[1:], isReal, slicePitch, slicePitch.times(rows))
	a.columns = p.Columns(a.n, lanes, columnPitch.times(rows), columnPitch)
	return a
}

func product(lengths []int) int {
	n := 1
	for _, m := range lengths {
		n *= m
	}
	return n
}

// An array transforms each of n slices whole, while the cache holds it, and then
// the columns that run along the first dimension.
type array struct {
	n        int
	bytes    int // of one array's complex data
	distance Steps
	slices   Transform
	columns  Transform
	matrices int      // how many the columns form: one, unless rows are padded
	work     *scratch // nil unless the transform is from complex to real
}

func (a *array) Run(t *Thread, dst, src unsafe.Pointer, count int) {
	t, lo, hi := t.divide(count, a.bytes)
	for i := lo; i < hi; i++ {
		out, in := a.distance.at(dst, src, i)
		if a.work == nil {
			a.slices.Run(t, out, in, a.n)
			t.wait()
			a.columns.Run(t, out, out, a.matrices)
		} else {
			work := a.work.shared(t)
			a.columns.Run(t, work, in, a.matrices)
			t.wait()
			a.slices.Run(t, out, work, a.n)
		}
	}
}
