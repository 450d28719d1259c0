package kernel

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/internal/kernel/abi"
)

// Float is a part of a complex number.
type Float interface{ float32 | float64 }

// Number stands in for the complex types, whose parts generic code cannot take.
type Number[F Float] struct{ Re, Im F }

func (a Number[F]) times(b Number[F]) Number[F] {
	return Number[F]{a.Re*b.Re - a.Im*b.Im, a.Re*b.Im + a.Im*b.Re}
}

func at[F Float](base unsafe.Pointer, offset int) *Number[F] {
	return (*Number[F])(unsafe.Add(base, offset))
}

func numbers[F Float](base unsafe.Pointer, offset, n int) []Number[F] {
	return unsafe.Slice(at[F](base, offset), n)
}

var (
	portableSingle = portableSet[float32]()
	portableDouble = portableSet[float64]()
)

// portableSet returns the kernels in plain Go. They are methods, and not closures,
// because the compiler inlines little into a closure.
func portableSet[F Float]() *Set {
	s := &Set{
		Size:              int(unsafe.Sizeof(Number[F]{})),
		Width:             1,
		Multiply:          scaled[F]{1}.multiply,
		MultiplyConjugate: scaled[F]{-1}.multiply,
		Twist:             twist[F],
		Untangle:          scaled[F]{1}.tangle,
		Tangle:            scaled[F]{2}.tangle,
	}
	for kind := range abi.Kinds {
		for _, radix := range portableRadices {
			s.Butterflies[radix][kind] = butterflies[F]{kind}.smallRadix
		}
		if kind >= abi.NextOfColumns {
			s.Odd[kind] = butterflies[F]{kind}.oddRadix
		}
	}
	return s
}

// butterflies has the kernels of one kind. They differ in the room that they keep for legs.
type butterflies[F Float] struct{ kind abi.Kind }

func (b butterflies[F]) smallRadix(p *abi.Pass, dst, src, table unsafe.Pointer, count, lanes int) {
	var legs [abi.MaxRadix]Number[F]
	b.run(legs[:p.Radix], p, dst, src, table, count, lanes)
}

func (b butterflies[F]) oddRadix(p *abi.Pass, dst, src, table unsafe.Pointer, count, lanes int) {
	var legs [abi.MaxOdd]Number[F]
	b.run(legs[:p.Radix], p, dst, src, table, count, lanes)
}

// run loads the legs of each butterfly into x, transforms them there, and stores them.
func (b butterflies[F]) run(x []Number[F], p *abi.Pass, dst, src, table unsafe.Pointer, count, lanes int) {
	const word = int(unsafe.Sizeof(0))
	size := int(unsafe.Sizeof(x[0]))
	legs := x[1:] // all but the first, which has no twiddle factor
	for group := range count {
		for lane := range lanes {
			in := group*p.InNext + lane*size
			out := group*p.OutNext + lane*size
			entry := group * p.TableNext
			x[0] = *at[F](src, in)
			// Radix 1 has no second leg, and a pointer must not leave its array.
			second := unsafe.Add(src, in+min(len(legs), 1)*p.InFirst)
			step := p.OutStep
			switch b.kind {
			case abi.FirstOfColumns:
				load(legs, second, p.InStep)
				out += *(*int)(unsafe.Add(table, entry))
			case abi.FirstOfRow:
				load(legs, second, p.InStep)
				out = group*p.OutNext + *(*int)(unsafe.Add(table, entry+lane*word))
				step = size
			case abi.NextOfColumns:
				loadTimes(legs, second, p.InStep, numbers[F](table, entry, len(legs)))
			default:
				loadTimes(legs, second, p.InStep, numbers[F](table, entry+lane*len(legs)*size, len(legs)))
			}
			if p.Coefficients != nil {
				odd(x, p.Coefficients)
			} else {
				butterfly(x)
			}
			for k, v := range x {
				*at[F](dst, out+k*step) = v
			}
		}
	}
}

func load[F Float](legs []Number[F], first unsafe.Pointer, step int) {
	for j := range legs {
		legs[j] = *at[F](first, j*step)
	}
}

func loadTimes[F Float](legs []Number[F], first unsafe.Pointer, step int, factors []Number[F]) {
	for j, w := range factors[:len(legs)] {
		legs[j] = at[F](first, j*step).times(w)
	}
}

// odd transforms x, of any odd length, by the definition. It first takes the sums and
// the differences of opposite elements: the sums need only cosines, and the
// differences only sines.
func odd[F Float](x []Number[F], coefficients unsafe.Pointer) {
	var sums, differences [abi.MaxOdd / 2]Number[F]
	half := len(x) / 2
	first := x[0]
	for j := range half {
		a := x[1+j]
		b := x[len(x)-1-j]
		sums[j] = Number[F]{a.Re + b.Re, a.Im + b.Im}
		differences[j] = Number[F]{a.Re - b.Re, a.Im - b.Im}
		x[0].Re += sums[j].Re
		x[0].Im += sums[j].Im
	}
	table := numbers[F](coefficients, 0, (half+abi.OddBlock-1)/abi.OddBlock*abi.OddBlock*half)
	for k := range half {
		var even, odd Number[F]
		for j := range half {
			w := table[(k/abi.OddBlock*half+j)*abi.OddBlock+k%abi.OddBlock]
			even.Re += w.Re * sums[j].Re
			even.Im += w.Re * sums[j].Im
			odd.Re += w.Im * differences[j].Re
			odd.Im += w.Im * differences[j].Im
		}
		even.Re += first.Re
		even.Im += first.Im
		x[1+k] = Number[F]{even.Re + odd.Im, even.Im - odd.Re}
		x[len(x)-1-k] = Number[F]{even.Re - odd.Im, even.Im + odd.Re}
	}
}

// scaled holds the constant by which the two variants of a kernel differ.
type scaled[F Float] struct{ by F }

func (s scaled[F]) multiply(p *abi.Pass, dst, src, table unsafe.Pointer, count, lanes int) {
	for group := range count {
		out := numbers[F](dst, group*p.OutNext, lanes)
		factors := numbers[F](table, group*p.TableNext, lanes)
		for l, v := range numbers[F](src, group*p.InNext, lanes) {
			out[l] = Number[F]{v.Re, s.by * v.Im}.times(factors[l])
		}
	}
}

func (s scaled[F]) tangle(_ *abi.Pass, dst, src, table unsafe.Pointer, count, lanes int) {
	in := numbers[F](src, 0, count+1)
	out := numbers[F](dst, 0, count+1)
	f := s.by
	for l, w := range numbers[F](table, 0, lanes) {
		a := in[l]
		b := in[count-l]
		t := Number[F]{a.Re - b.Re, a.Im + b.Im}.times(w)
		out[l] = Number[F]{f*b.Re + t.Re, t.Im - f*b.Im}
		out[count-l] = Number[F]{f*a.Re - t.Re, t.Im - f*a.Im}
	}
}

func twist[F Float](p *abi.Pass, dst, src, table unsafe.Pointer, count, lanes int) {
	factors := numbers[F](table, 0, lanes+count)
	for group, w := range factors[lanes:] {
		out := numbers[F](dst, group*p.OutNext, lanes)
		for l, v := range numbers[F](src, group*p.InNext, lanes) {
			out[l] = v.times(factors[l]).times(w)
		}
	}
}
