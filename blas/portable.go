package blas

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

// portable is the geometry of the kernels in plain Go. Its panels are worked
// through in tiles of 4×2 numbers, whose sums and factors fit in 16 registers.
var portable = tile.Geometry{VectorBytes: 32, Vectors: 2, Columns: 4}

type number interface{ float32 | float64 }

func (e *engine) multiplyPortable(b *tile.Block) {
	if e.size == 4*e.parts {
		multiplyNumbers[float32](e, b)
	} else {
		multiplyNumbers[float64](e, b)
	}
}

func numberAt[F number](p unsafe.Pointer, offset int) *F { return (*F)(unsafe.Add(p, offset)) }

func pairOf[F number](p *tile.Pair) *[2]F { return (*[2]F)(unsafe.Pointer(p)) }

// multiplyNumbers treats a complex product as a real one, of A's parts with B's.
func multiplyNumbers[F number](e *engine, b *tile.Block) {
	width := int(unsafe.Sizeof(F(0)))
	for j := 0; j < b.N; j += 2 / e.parts {
		column := func(j int) unsafe.Pointer { return unsafe.Add(b.B, j/b.Columns*b.BPanel+j%b.Columns*b.BColumn) }
		// At the edges a row or a column is computed twice and stored once.
		first, second := column(j), column(min(j+1, b.N-1))
		if e.parts == 2 {
			second = unsafe.Add(first, width)
		}
		for i, bytes := 0, b.M*e.size; i < bytes; i += 4 * width {
			rows := min(4, (bytes-i)/width)
			a := unsafe.Add(b.A, i/e.panelBytes*b.APanel+i%e.panelBytes)
			var sums [2][4]F
			if rows == 4 {
				sums = sumTile[F](a, first, second, b)
			} else {
				sums = sumEdge[F](a, first, second, rows, b)
			}
			c := unsafe.Add(b.C, j*b.CColumn+i)
			if e.parts == 2 {
				updateComplex(unsafe.Slice((*F)(c), rows), &sums, &b.Scalars)
				continue
			}
			for column := range min(2, b.N-j) {
				updateReal(unsafe.Slice(numberAt[F](c, column*b.CColumn), rows), &sums[column], &b.Scalars)
			}
		}
	}
}

func sumTile[F number](a, first, second unsafe.Pointer, b *tile.Block) [2][4]F {
	var s0, s1, s2, s3, t0, t1, t2, t3 F
	aStep, bStep := b.AStep, b.BStep
	for k, i, j := b.K, 0, 0; k > 0; k, i, j = k-1, i+aStep, j+bStep {
		column, x, y := (*[4]F)(unsafe.Add(a, i)), *numberAt[F](first, j), *numberAt[F](second, j)
		s0, t0 = s0+column[0]*x, t0+column[0]*y
		s1, t1 = s1+column[1]*x, t1+column[1]*y
		s2, t2 = s2+column[2]*x, t2+column[2]*y
		s3, t3 = s3+column[3]*x, t3+column[3]*y
	}
	return [2][4]F{{s0, s1, s2, s3}, {t0, t1, t2, t3}}
}

func sumEdge[F number](a, first, second unsafe.Pointer, rows int, b *tile.Block) (sums [2][4]F) {
	for row := range rows {
		var s, t F
		for k := range b.K {
			v := *numberAt[F](a, k*b.AStep+row*int(unsafe.Sizeof(s)))
			s, t = s+v**numberAt[F](first, k*b.BStep), t+v**numberAt[F](second, k*b.BStep)
		}
		sums[0][row], sums[1][row] = s, t
	}
	return sums
}

func updateReal[F number](c []F, sums *[4]F, s *tile.Scalars) {
	for i := range c {
		v := pairOf[F](&s.Alpha)[0] * sums[i]
		if s.ReadC {
			v += pairOf[F](&s.Beta)[0] * c[i]
		}
		c[i] = v
	}
}

func updateComplex[F number](c []F, sums *[2][4]F, s *tile.Scalars) {
	times := func(re, im F, same, swapped *tile.Pair) (F, F) {
		x, y := pairOf[F](same), pairOf[F](swapped)
		return re*x[0] + im*y[0], im*x[1] + re*y[1]
	}
	cross := pairOf[F](&s.Cross)
	for i := 0; i < len(c); i += 2 {
		re, im := times(sums[0][i]+sums[1][i+1]*cross[0], sums[0][i+1]+sums[1][i]*cross[1], &s.Alpha, &s.AlphaSwapped)
		if s.ReadC {
			x, y := times(c[i], c[i+1], &s.Beta, &s.BetaSwapped)
			re, im = re+x, im+y
		}
		c[i], c[i+1] = re, im
	}
}

func bytesAt(p unsafe.Pointer, offset, n int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(p, offset)), n)
}

func gatherPortable(p *tile.Pack) {
	for line := range p.Lines {
		run := bytesAt(p.From, line*p.FromStep, p.Bytes)
		for to := line * p.ToStep; len(run) > 0; to += p.ToPanel {
			run = run[copy(bytesAt(p.To, to, p.ToStep), run):]
		}
	}
}

func (e *engine) transposePortable(p *tile.Pack) {
	switch e.size {
	case 4:
		transposeElements[float32](p)
	case 8:
		transposeElements[[2]float32](p)
	default:
		transposeElements[complex128](p)
	}
}

func transposeElements[T float32 | [2]float32 | complex128](p *tile.Pack) {
	var zero T
	size := int(unsafe.Sizeof(zero))
	for line := range p.Lines {
		for k, v := range unsafe.Slice((*T)(unsafe.Add(p.From, line*p.FromStep)), p.Bytes/size) {
			*(*T)(unsafe.Add(p.To, k*p.ToStep+line*size)) = v
		}
	}
}
