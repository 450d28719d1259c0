package collective

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/suites/internal/element"
)

// A group is one of the standard's classes of datatypes, such as the C integers.
// Each predefined operator takes some groups ("Predefined Reduction Operations").
// Groups are bits, so | makes a set of them.
type group int

const (
	cIntegers     group = 1 << iota
	otherIntegers       // Fortran's, and the multi-language ones, which take the same operators
	reals
	complexes
	logicals
	bytes
)

// A basic is one of MPI's predefined datatypes, under the name that the axis type gives it.
type basic struct {
	name     string
	group    group
	number   element.Number
	datatype *mpi.Datatype
	pair     *mpi.Datatype // of this type and an index, if there is one
}

const fortran = "fortran_"

// basics has every predefined datatype that a reduction may take, except
// Fortran's optional reals of 2 and 16 bytes.
var basics = []*basic{
	{"i8", cIntegers, element.Int8, mpi.Int8, nil},
	{"u8", cIntegers, element.Uint8, mpi.Uint8, nil},
	{"i16", cIntegers, element.Int16, mpi.Int16, nil},
	{"u16", cIntegers, element.Uint16, mpi.Uint16, nil},
	{"i32", cIntegers, element.Int32, mpi.Int32, nil},
	{"u32", cIntegers, element.Uint32, mpi.Uint32, nil},
	{"i64", cIntegers, element.Int64, mpi.Int64, nil},
	{"u64", cIntegers, element.Uint64, mpi.Uint64, nil},
	{"f32", reals, element.Float32, mpi.Float, mpi.FloatInt},
	{"f64", reals, element.Float64, mpi.Double, mpi.DoubleInt},
	{"c64", complexes, element.Float32, mpi.FloatComplex, nil},
	{"c128", complexes, element.Float64, mpi.DoubleComplex, nil},

	{"schar", cIntegers, element.Int8, mpi.SignedChar, nil},
	{"uchar", cIntegers, element.Uint8, mpi.UnsignedChar, nil},
	{"short", cIntegers, element.Int16, mpi.Short, mpi.ShortInt},
	{"ushort", cIntegers, element.Uint16, mpi.UnsignedShort, nil},
	{"int", cIntegers, element.Int32, mpi.Int, mpi.TwoInt},
	{"uint", cIntegers, element.Uint32, mpi.Unsigned, nil},
	{"long", cIntegers, element.Int64, mpi.Long, mpi.LongInt},
	{"ulong", cIntegers, element.Uint64, mpi.UnsignedLong, nil},
	{"longlong", cIntegers, element.Int64, mpi.LongLong, nil},
	{"ulonglong", cIntegers, element.Uint64, mpi.UnsignedLongLong, nil},
	{"aint", otherIntegers, element.Int64, mpi.Aint, nil},
	{"offset", otherIntegers, element.Int64, mpi.Offset, nil},
	{"count", otherIntegers, element.Int64, mpi.Count, nil},
	{"longdouble", reals, element.LongDouble, mpi.LongDouble, mpi.LongDoubleInt},
	{"clongdouble", complexes, element.LongDouble, mpi.LongDoubleComplex, nil},
	{"bool", logicals, element.Bool8, mpi.Bool, nil},
	{"byte", bytes, element.Uint8, mpi.Byte, nil},

	{"cxx_bool", logicals, element.Bool8, mpi.CxxBool, nil},
	{"cxx_c64", complexes, element.Float32, mpi.CxxFloatComplex, nil},
	{"cxx_c128", complexes, element.Float64, mpi.CxxDoubleComplex, nil},
	{"cxx_clongdouble", complexes, element.LongDouble, mpi.CxxLongDoubleComplex, nil},

	{fortran + "integer", otherIntegers, element.Int32, mpi.Integer, mpi.TwoInteger},
	{fortran + "integer1", otherIntegers, element.Int8, mpi.Integer1, nil},
	{fortran + "integer2", otherIntegers, element.Int16, mpi.Integer2, nil},
	{fortran + "integer4", otherIntegers, element.Int32, mpi.Integer4, nil},
	{fortran + "integer8", otherIntegers, element.Int64, mpi.Integer8, nil},
	{fortran + "real", reals, element.Float32, mpi.Real, mpi.TwoReal},
	{fortran + "real4", reals, element.Float32, mpi.Real4, nil},
	{fortran + "real8", reals, element.Float64, mpi.Real8, nil},
	{fortran + "double", reals, element.Float64, mpi.DoublePrecision, mpi.TwoDoublePrecision},
	{fortran + "complex", complexes, element.Float32, mpi.Complex, nil},
	{fortran + "complex8", complexes, element.Float32, mpi.Complex8, nil},
	{fortran + "complex16", complexes, element.Float64, mpi.Complex16, nil},
	{fortran + "doublecomplex", complexes, element.Float64, mpi.FortranDoubleComplex, nil},
	{fortran + "logical", logicals, element.Bool32, mpi.Logical, nil},
}

var allBasics = slices.Concat(basics, halves)

// Types names the types of the calls of MPI and NCCL.
func Types() []string {
	names := make([]string, len(allBasics))
	for i, t := range allBasics {
		names[i] = t.name
	}
	return names
}

func basicNamed(name string) *basic {
	return allBasics[slices.IndexFunc(allBasics, func(t *basic) bool { return t.name == name })]
}

func (t *basic) isFortran() bool { return strings.HasPrefix(t.name, fortran) }

// isOptional reports whether a library may be built without the type.
func (t *basic) isOptional() bool { return t.isFortran() || strings.HasPrefix(t.name, "cxx_") }

// widthMayVary reports whether a library may give the type another width than ours.
// The width of a Fortran kind is its compiler's choice, unless the name states it.
func (t *basic) widthMayVary() bool {
	statesWidth := unicode.IsDigit(rune(t.name[len(t.name)-1]))
	return (t.isFortran() && !statesWidth) || t.number == element.LongDouble || t.name == "offset"
}

// checkSize checks the size of the datatype of t, or of its pair. It declines a
// type that a library is free to leave out or to give another size.
func (t *basic) checkSize(library *mpi.Library, datatype *mpi.Datatype, size int) error {
	m, err := library.Measure(datatype)
	absent := err != nil || m.Size == 0
	switch {
	case err == nil && m.Size == size:
		return nil
	case t.widthMayVary() || (t.isOptional() && absent):
		return &bench.Unfit{Reason: fmt.Sprintf("the library has no %s of %d bytes", datatype, size)}
	case err != nil:
		return err
	default:
		return bench.Wrongf("sizes of predefined types", "the size of %s is %d, want %d", datatype, m.Size, size)
	}
}
