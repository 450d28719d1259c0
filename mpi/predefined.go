package mpi

import "reflect"

func basic(name string, size int) *Datatype { return pair(name, size, size, size) }

// pair returns a predefined type with size bytes of data, the last of which lies
// before the offset end. The rest of its extent is padding.
func pair(name string, size, end, extent int) *Datatype {
	return &Datatype{object: object{predefined: name}, span: span{high: end, extent: extent}, size: size}
}

// The predefined datatypes, with the sizes that they have on 64-bit Linux.
var (
	Char             = basic("MPI_CHAR", 1)
	SignedChar       = basic("MPI_SIGNED_CHAR", 1)
	UnsignedChar     = basic("MPI_UNSIGNED_CHAR", 1)
	Short            = basic("MPI_SHORT", 2)
	UnsignedShort    = basic("MPI_UNSIGNED_SHORT", 2)
	Int              = basic("MPI_INT", 4)
	Unsigned         = basic("MPI_UNSIGNED", 4)
	Long             = basic("MPI_LONG", 8)
	UnsignedLong     = basic("MPI_UNSIGNED_LONG", 8)
	LongLong         = basic("MPI_LONG_LONG", 8)
	UnsignedLongLong = basic("MPI_UNSIGNED_LONG_LONG", 8)

	Int8   = basic("MPI_INT8_T", 1)
	Int16  = basic("MPI_INT16_T", 2)
	Int32  = basic("MPI_INT32_T", 4)
	Int64  = basic("MPI_INT64_T", 8)
	Uint8  = basic("MPI_UINT8_T", 1)
	Uint16 = basic("MPI_UINT16_T", 2)
	Uint32 = basic("MPI_UINT32_T", 4)
	Uint64 = basic("MPI_UINT64_T", 8)
	Aint   = basic("MPI_AINT", 8)
	Offset = basic("MPI_OFFSET", 8)
	Count  = basic("MPI_COUNT", 8)

	Float                = basic("MPI_FLOAT", 4)
	Double               = basic("MPI_DOUBLE", 8)
	LongDouble           = basic("MPI_LONG_DOUBLE", 16)
	FloatComplex         = basic("MPI_C_FLOAT_COMPLEX", 8)
	DoubleComplex        = basic("MPI_C_DOUBLE_COMPLEX", 16)
	LongDoubleComplex    = basic("MPI_C_LONG_DOUBLE_COMPLEX", 32)
	CxxFloatComplex      = basic("MPI_CXX_FLOAT_COMPLEX", 8)
	CxxDoubleComplex     = basic("MPI_CXX_DOUBLE_COMPLEX", 16)
	CxxLongDoubleComplex = basic("MPI_CXX_LONG_DOUBLE_COMPLEX", 32)

	Bool    = basic("MPI_C_BOOL", 1)
	CxxBool = basic("MPI_CXX_BOOL", 1)
	Byte    = basic("MPI_BYTE", 1)
	Packed  = basic("MPI_PACKED", 1)

	// The pairs of a value and an index, for [MinLoc] and [MaxLoc]; see [Located].
	FloatInt      = pair("MPI_FLOAT_INT", 8, 8, 8)
	DoubleInt     = pair("MPI_DOUBLE_INT", 12, 12, 16)
	LongInt       = pair("MPI_LONG_INT", 12, 12, 16)
	TwoInt        = pair("MPI_2INT", 8, 8, 8)
	ShortInt      = pair("MPI_SHORT_INT", 6, 8, 8)
	LongDoubleInt = pair("MPI_LONG_DOUBLE_INT", 20, 20, 32)
)

// The Fortran datatypes, with the sizes of a compiler's default kinds. A library
// that was built without Fortran lacks them.
var (
	Integer              = basic("MPI_INTEGER", 4)
	Integer1             = basic("MPI_INTEGER1", 1)
	Integer2             = basic("MPI_INTEGER2", 2)
	Integer4             = basic("MPI_INTEGER4", 4)
	Integer8             = basic("MPI_INTEGER8", 8)
	Real                 = basic("MPI_REAL", 4)
	Real4                = basic("MPI_REAL4", 4)
	Real8                = basic("MPI_REAL8", 8)
	DoublePrecision      = basic("MPI_DOUBLE_PRECISION", 8)
	Complex              = basic("MPI_COMPLEX", 8)
	Complex8             = basic("MPI_COMPLEX8", 8)
	Complex16            = basic("MPI_COMPLEX16", 16)
	FortranDoubleComplex = basic("MPI_DOUBLE_COMPLEX", 16)
	Logical              = basic("MPI_LOGICAL", 4)
	TwoInteger           = basic("MPI_2INTEGER", 8)
	TwoReal              = basic("MPI_2REAL", 8)
	TwoDoublePrecision   = basic("MPI_2DOUBLE_PRECISION", 16)
)

// Located has the layout of a pair type: Located[float64] is [DoubleInt].
type Located[T int16 | int32 | int64 | float32 | float64] struct {
	Value T
	Index int32
}

// A Scalar is a Go type that has a predefined datatype.
type Scalar interface {
	~bool | ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 |
		~float32 | ~float64 | ~complex64 | ~complex128
}

var scalars = [...]*Datatype{
	reflect.Bool: Bool,
	reflect.Int:  Int64, reflect.Int8: Int8, reflect.Int16: Int16, reflect.Int32: Int32, reflect.Int64: Int64,
	reflect.Uint: Uint64, reflect.Uint8: Uint8, reflect.Uint16: Uint16, reflect.Uint32: Uint32, reflect.Uint64: Uint64,
	reflect.Float32: Float, reflect.Float64: Double, reflect.Complex64: FloatComplex, reflect.Complex128: DoubleComplex,
}

// TypeOf returns the predefined datatype of T.
func TypeOf[T Scalar]() *Datatype { return scalars[reflect.TypeFor[T]().Kind()] }

func predefinedOp(name string) *Op { return &Op{object: object{predefined: name}} }

// The predefined operators.
var (
	Max    = predefinedOp("MPI_MAX")
	Min    = predefinedOp("MPI_MIN")
	Sum    = predefinedOp("MPI_SUM")
	Prod   = predefinedOp("MPI_PROD")
	Land   = predefinedOp("MPI_LAND")
	Lor    = predefinedOp("MPI_LOR")
	Lxor   = predefinedOp("MPI_LXOR")
	Band   = predefinedOp("MPI_BAND")
	Bor    = predefinedOp("MPI_BOR")
	Bxor   = predefinedOp("MPI_BXOR")
	MinLoc = predefinedOp("MPI_MINLOC")
	MaxLoc = predefinedOp("MPI_MAXLOC")
)
