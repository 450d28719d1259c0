package laws

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
)

// smallValues are those at which comparisons with zero and with each other change.
var smallValues = []int64{0, 1, -1, 2, -2, 3}

const (
	randomPairs = 29 // of samples, which with those of smallValues make 64
	hugeSamples = 16
)

// A source gives the next scalar of a sample: an integer as its bits, and a
// float as its value. Both functions are told the width of the scalar.
type source struct {
	integer func(bits int) uint64
	float   func(bits int) float64
}

// wholeNumbers returns the source whose scalars, of either kind, come from next.
func wholeNumbers(next func() int64) source {
	return source{
		integer: func(int) uint64 { return uint64(next()) },
		float:   func(int) float64 { return float64(next()) },
	}
}

// wideNumbers returns the source of extreme and random integers, and of floats with few digits.
func wideNumbers(r *rand.Rand) source {
	return source{
		integer: func(bits int) uint64 {
			half := uint64(1) << (bits - 1)
			choices := []uint64{half, half - 1, half + 1, r.Uint64(), r.Uint64(), r.Uint64N(1000)}
			return choices[r.IntN(len(choices))]
		},
		float: func(int) float64 { return float64(r.IntN(255)-127) / 4 },
	}
}

// hugeNumbers is wideNumbers with the largest finite floats.
func hugeNumbers(r *rand.Rand) source {
	s := wideNumbers(r)
	s.float = func(bits int) float64 {
		largest := math.MaxFloat64
		if bits == 32 {
			largest = math.MaxFloat32
		}
		return math.Copysign(largest, r.Float64()-0.5)
	}
	return s
}

// generate returns samples of T, the simplest first, and others with huge floats.
func generate[T any]() (samples, huge []T, err error) {
	r := rand.New(rand.NewPCG(1, 2))
	var sources []source
	for _, value := range smallValues {
		sources = append(sources, wholeNumbers(func() int64 { return value }))
	}
	mixed := wholeNumbers(func() int64 { return smallValues[r.IntN(len(smallValues))] })
	for range randomPairs {
		sources = append(sources, mixed, wideNumbers(r))
	}
	ordinary := len(sources)
	for range hugeSamples {
		sources = append(sources, hugeNumbers(r))
	}

	all := make([]T, len(sources))
	for i, s := range sources {
		if err := s.fill(reflect.ValueOf(&all[i]).Elem()); err != nil {
			return nil, nil, fmt.Errorf("laws: cannot make samples of %v, which %w; pass some to Check", reflect.TypeFor[T](), err)
		}
	}
	return all[:ordinary], all[ordinary:], nil
}

// fill sets each scalar in v, in unexported fields too.
func (s source) fill(v reflect.Value) (err error) {
	t := v.Type()
	v = reflect.NewAt(t, v.Addr().UnsafePointer()).Elem()
	switch {
	case v.CanInt():
		v.SetInt(int64(s.integer(t.Bits())))
	case v.CanUint():
		v.SetUint(s.integer(t.Bits()))
	case v.CanFloat():
		v.SetFloat(s.float(t.Bits()))
	case v.CanComplex():
		v.SetComplex(complex(s.float(t.Bits()/2), s.float(t.Bits()/2)))
	case t.Kind() == reflect.Bool:
		v.SetBool(s.integer(8)&1 == 1)
	case t.Kind() == reflect.Array:
		for i := 0; i < t.Len() && err == nil; i++ {
			err = s.fill(v.Index(i))
		}
	case t.Kind() == reflect.Struct:
		for i := 0; i < t.NumField() && err == nil; i++ {
			err = s.fill(v.Field(i))
		}
	default:
		err = fmt.Errorf("holds a value of kind %v", t.Kind())
	}
	return err
}
