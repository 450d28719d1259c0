package collective

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/mpi"
)

// A group is a set of the groups into which the standard sorts datatypes, in
// "Predefined Reduction Operations", to say which operators take them.
type group int

const (
	cIntegers     group = 1 << iota
	otherIntegers       // Fortran's, and the multi-language ones, which take the same operators
	reals
	complexes
	logicals
	bytes
)

// A basic is a value of the axis type.
type basic struct {
	name string
	group
	number
	datatype *mpi.Datatype
	pair     *mpi.Datatype // of this type and an index, if there is one
}

var (
	i8, i16, i32, i64 = number{signed, 1}, number{signed, 2}, number{signed, 4}, number{signed, 8}
	u8, u16, u32, u64 = number{unsigned, 1}, number{unsigned, 2}, number{unsigned, 4}, number{unsigned, 8}
	f32, f64, long    = number{floating, 4}, number{floating, 8}, number{floating, 16}
)

const fortran = "fortran_"

// basics has every predefined datatype that a reduction may take, but the
// optional Fortran ones of 2 and 16 bytes a real.
var basics = []*basic{
	{"i8", cIntegers, i8, mpi.Int8, nil},
	{"u8", cIntegers, u8, mpi.Uint8, nil},
	{"i16", cIntegers, i16, mpi.Int16, nil},
	{"u16", cIntegers, u16, mpi.Uint16, nil},
	{"i32", cIntegers, i32, mpi.Int32, nil},
	{"u32", cIntegers, u32, mpi.Uint32, nil},
	{"i64", cIntegers, i64, mpi.Int64, nil},
	{"u64", cIntegers, u64, mpi.Uint64, nil},
	{"f32", reals, f32, mpi.Float, mpi.FloatInt},
	{"f64", reals, f64, mpi.Double, mpi.DoubleInt},
	{"c64", complexes, f32, mpi.FloatComplex, nil},
	{"c128", complexes, f64, mpi.DoubleComplex, nil},

	{"schar", cIntegers, i8, mpi.SignedChar, nil},
	{"uchar", cIntegers, u8, mpi.UnsignedChar, nil},
	{"short", cIntegers, i16, mpi.Short, mpi.ShortInt},
	{"ushort", cIntegers, u16, mpi.UnsignedShort, nil},
	{"int", cIntegers, i32, mpi.Int, mpi.TwoInt},
	{"uint", cIntegers, u32, mpi.Unsigned, nil},
	{"long", cIntegers, i64, mpi.Long, mpi.LongInt},
	{"ulong", cIntegers, u64, mpi.UnsignedLong, nil},
	{"longlong", cIntegers, i64, mpi.LongLong, nil},
	{"ulonglong", cIntegers, u64, mpi.UnsignedLongLong, nil},
	{"aint", otherIntegers, i64, mpi.Aint, nil},
	{"offset", otherIntegers, i64, mpi.Offset, nil},
	{"count", otherIntegers, i64, mpi.Count, nil},
	{"longdouble", reals, long, mpi.LongDouble, mpi.LongDoubleInt},
	{"clongdouble", complexes, long, mpi.LongDoubleComplex, nil},
	{"bool", logicals, number{logical, 1}, mpi.Bool, nil},
	{"byte", bytes, u8, mpi.Byte, nil},

	{"cxx_bool", logicals, number{logical, 1}, mpi.CxxBool, nil},
	{"cxx_c64", complexes, f32, mpi.CxxFloatComplex, nil},
	{"cxx_c128", complexes, f64, mpi.CxxDoubleComplex, nil},
	{"cxx_clongdouble", complexes, long, mpi.CxxLongDoubleComplex, nil},

	{fortran + "integer", otherIntegers, i32, mpi.Integer, mpi.TwoInteger},
	{fortran + "integer1", otherIntegers, i8, mpi.Integer1, nil},
	{fortran + "integer2", otherIntegers, i16, mpi.Integer2, nil},
	{fortran + "integer4", otherIntegers, i32, mpi.Integer4, nil},
	{fortran + "integer8", otherIntegers, i64, mpi.Integer8, nil},
	{fortran + "real", reals, f32, mpi.Real, mpi.TwoReal},
	{fortran + "real4", reals, f32, mpi.Real4, nil},
	{fortran + "real8", reals, f64, mpi.Real8, nil},
	{fortran + "double", reals, f64, mpi.DoublePrecision, mpi.TwoDoublePrecision},
	{fortran + "complex", complexes, f32, mpi.Complex, nil},
	{fortran + "complex8", complexes, f32, mpi.Complex8, nil},
	{fortran + "complex16", complexes, f64, mpi.Complex16, nil},
	{fortran + "doublecomplex", complexes, f64, mpi.FortranDoubleComplex, nil},
	{fortran + "logical", logicals, number{logical, 4}, mpi.Logical, nil},
}

// Types names the types of MPI's calls.
func Types() []string {
	names := make([]string, len(basics))
	for i, t := range basics {
		names[i] = t.name
	}
	return names
}

func typeOf(c bench.Case) *basic {
	name := c.Get("type")
	return basics[slices.IndexFunc(basics, func(t *basic) bool { return t.name == name })]
}

// measure holds the type, or its pair, to a size. It declines a type that a
// library is free to leave out or to give another size.
func (t *basic) measure(library *mpi.Library, datatype *mpi.Datatype, size int) error {
	m, err := library.Measure(datatype)
	if err == nil && m.Size == size {
		return nil
	}
	// The width of a Fortran kind is its compiler's choice, unless the name has it.
	inFortran := strings.HasPrefix(t.name, fortran)
	varies := inFortran && strings.TrimRight(t.name, "0123456789") == t.name || t.number == long || t.name == "offset"
	optional := inFortran || strings.HasPrefix(t.name, "cxx_")
	switch {
	case varies || optional && (err != nil || m.Size == 0):
		return &bench.Unfit{Reason: fmt.Sprintf("the library has no %s of %d bytes", datatype, size)}
	case err != nil:
		return err
	default:
		return bench.Wrongf("sizes of predefined types", "the size of %s is %d, want %d", datatype, m.Size, size)
	}
}

// An operand is the parts of an element: a number alone, or with its imaginary
// part, its index, or the offset of its affine map.
type operand [2]value

// An element is the C struct of an operand.
type element struct {
	parts   []number
	offsets [2]int
	extent  int
}

func elementOf(c bench.Case) *element {
	t, op := typeOf(c), operatorOf(c)
	second := t.number
	switch {
	case op.indexed && !strings.HasPrefix(t.name, fortran):
		second = i32
	case !op.indexed && op.name != "affine" && t.group != complexes:
		return &element{parts: []number{t.number}, extent: t.width}
	}
	step := max(t.width, second.width)
	return &element{parts: []number{t.number, second}, offsets: [2]int{0, step}, extent: 2 * step}
}

// size returns the bytes of data, without padding.
func (e *element) size() (size int) {
	for _, part := range e.parts {
		size += part.width
	}
	return size
}

// alignment returns the width of the widest part.
func (e *element) alignment() int { return e.extent / len(e.parts) }

func (e *element) format(x operand) string {
	if len(e.parts) == 1 {
		return e.parts[0].format(x[0])
	}
	return "(" + e.parts[0].format(x[0]) + ", " + e.parts[1].format(x[1]) + ")"
}
