package kernel

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/kernel/tile"
)

// portable is the geometry of the kernels in plain Go. They work through a panel
// in tiles of 4×2 numbers, whose sums and factors fit in 16 registers.
var portable = tile.Geometry{VectorBytes: 32, Vectors: 2, Columns: 4}

func (s *Set) multiplyPortable(b *tile.Block) {
	if s.IsSingle() {
		multiplyNumbers[float32](s, b)
	} else {
		multiplyNumbers[float64](s, b)
	}
}

func numberAt[F Number](p unsafe.Pointer, offset int) *F { return (*F)(unsafe.Add(p, offset)) }

// columnOfB returns the start of column j of the block's B.
func columnOfB(b *tile.Block, j int) unsafe.Pointer {
	return unsafe.Add(b.B, j/b.Columns*b.BPanel+j%b.Columns*b.BColumn)
}

// multiplyNumbers computes a block tile by tile. The two columns of a tile are two
// real columns of B, or the real and the imaginary part of one complex column.
func multiplyNumbers[F Number](s *Set, b *tile.Block) {
	width := int(unsafe.Sizeof(F(0)))
	columnBytes := b.M * s.Size
	for j := 0; j < b.N; j += 2 / s.Parts {
		first := columnOfB(b, j)
		// An odd last column is computed twice and stored once.
		second := columnOfB(b, min(j+1, b.N-1))
		if s.Parts == 2 {
			second = unsafe.Add(first, width)
		}
		for offset := 0; offset < columnBytes; offset += 4 * width {
			rows := min(4, (columnBytes-offset)/width)
			a := unsafe.Add(b.A, offset/s.PanelBytes*b.APanel+offset%s.PanelBytes)
			var sums [2][4]F
			if rows == 4 {
				sums = sumTile[F](a, first, second, b)
			} else {
				sums = sumEdge[F](a, first, second, rows, b)
			}
			c := unsafe.Add(b.C, j*b.CColumn+offset)
			if s.Parts == 2 {
				updateComplex(unsafe.Slice((*F)(c), rows), &sums, &b.Scalars)
				continue
			}
			for column := range min(2, b.N-j) {
				updateReal(unsafe.Slice(numberAt[F](c, column*b.CColumn), rows), &sums[column], &b.Scalars)
			}
		}
	}
}

// sumTile multiplies four rows of A by two columns of B. The sums are separate
// variables because the compiler keeps no array in registers.
func sumTile[F Number](a, first, second unsafe.Pointer, b *tile.Block) [2][4]F {
	var s0, s1, s2, s3, t0, t1, t2, t3 F
	aStep, bStep := b.AStep, b.BStep
	var aOffset, bOffset int
	for k := b.K; k > 0; k-- {
		column := (*[4]F)(unsafe.Add(a, aOffset))
		x := *numberAt[F](first, bOffset)
		y := *numberAt[F](second, bOffset)
		s0, t0 = s0+column[0]*x, t0+column[0]*y
		s1, t1 = s1+column[1]*x, t1+column[1]*y
		s2, t2 = s2+column[2]*x, t2+column[2]*y
		s3, t3 = s3+column[3]*x, t3+column[3]*y
		aOffset += aStep
		bOffset += bStep
	}
	return [2][4]F{{s0, s1, s2, s3}, {t0, t1, t2, t3}}
}

// sumEdge is sumTile for fewer than four rows.
func sumEdge[F Number](a, first, second unsafe.Pointer, rows int, b *tile.Block) (sums [2][4]F) {
	width := int(unsafe.Sizeof(F(0)))
	for row := range rows {
		var s, t F
		for k := range b.K {
			v := *numberAt[F](a, k*b.AStep+row*width)
			x := *numberAt[F](first, k*b.BStep)
			y := *numberAt[F](second, k*b.BStep)
			s += v * x
			t += v * y
		}
		sums[0][row] = s
		sums[1][row] = t
	}
	return sums
}

// updateReal sets c to α·sums + β·c.
func updateReal[F Number](c []F, sums *[4]F, s *tile.Scalars) {
	for i := range c {
		v := PairOf[F](&s.Alpha)[0] * sums[i]
		if s.ReadC {
			v += PairOf[F](&s.Beta)[0] * c[i]
		}
		c[i] = v
	}
}

// updateComplex joins the sums with the two parts of B, and sets c to α·sums + β·c.
func updateComplex[F Number](c []F, sums *[2][4]F, s *tile.Scalars) {
	cross := PairOf[F](&s.Cross)
	for i := 0; i < len(c); i += 2 {
		re := sums[0][i] + sums[1][i+1]*cross[0]
		im := sums[0][i+1] + sums[1][i]*cross[1]
		re, im = scaleComplex(re, im, PairOf[F](&s.Alpha), PairOf[F](&s.AlphaSwapped))
		if s.ReadC {
			oldRe, oldIm := scaleComplex(c[i], c[i+1], PairOf[F](&s.Beta), PairOf[F](&s.BetaSwapped))
			re += oldRe
			im += oldIm
		}
		c[i], c[i+1] = re, im
	}
}

// scaleComplex multiplies an element by a scalar in the form of [tile.Scalars].
func scaleComplex[F Number](re, im F, same, swapped *[2]F) (F, F) {
	return re*same[0] + im*swapped[0], im*same[1] + re*swapped[1]
}

func bytesAt(p unsafe.Pointer, offset, n int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(p, offset)), n)
}

func gatherPortable(p *tile.Pack) {
	for line := range p.Lines {
		run := bytesAt(p.From, line*p.FromStep, p.Bytes)
		for to := line * p.ToStep; len(run) > 0; to += p.ToPanel {
			copied := copy(bytesAt(p.To, to, p.ToStep), run)
			run = run[copied:]
		}
	}
}

func (s *Set) transposePortable(p *tile.Pack) {
	switch s.Size {
	case 4:
		transposeElements[float32](p)
	case 8:
		transposeElements[[2]float32](p) // A complex64 is aligned only as a float32 is.
	default:
		transposeElements[complex128](p)
	}
}

func transposeElements[T float32 | [2]float32 | complex128](p *tile.Pack) {
	var zero T
	size := int(unsafe.Sizeof(zero))
	for line := range p.Lines {
		run := unsafe.Slice((*T)(unsafe.Add(p.From, line*p.FromStep)), p.Bytes/size)
		for k, v := range run {
			*(*T)(unsafe.Add(p.To, k*p.ToStep+line*size)) = v
		}
	}
}
