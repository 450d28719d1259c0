package mpi

import (
	"fmt"

	"github.com/hpcbench/hpcbench/native"
)

// An ABI is a binary interface of MPI. This file holds all that differs
// between them; the tests compare it with each library's mpi.h.
type ABI int

// The binary interfaces.
const (
	OpenMPI ABI = iota
	MPICH
	Standard
)

var abis = [...]struct {
	name        string
	sonames     []string
	handleBytes int
	// statusSource is the index of MPI_SOURCE among the ints of an MPI_Status.
	// MPI_TAG and MPI_ERROR follow it.
	statusSource int
	statusInts   int // the size of an MPI_Status
	// leavesAtExit is set if the library signs off with the launcher only in an
	// exit handler, as later versions of MPICH do. Unless that handler runs, Hydra
	// takes the rank for dead and kills the others.
	leavesAtExit bool
}{
	OpenMPI:  {name: "Open MPI", sonames: []string{"libmpi.so.40"}, handleBytes: 8, statusInts: 6},
	MPICH:    {name: "MPICH", sonames: []string{"libmpi.so.12", "libmpich.so.12", "libmpi.so.0"}, handleBytes: 4, statusSource: 2, statusInts: 5, leavesAtExit: true},
	Standard: {name: "standard", sonames: []string{"libmpi_abi.so.1"}, handleBytes: 8, statusInts: 8, leavesAtExit: true},
}

func (a ABI) String() string { return abis[a].name }

// Sizes that are enough for every ABI.
const (
	statusBytes = 32   // MPI_Status
	textBytes   = 8192 // MPI_MAX_LIBRARY_VERSION_STRING, the longest of the strings
)

// identify tells a library's ABI by its symbols, since a wrapper may give any
// version string.
func (l *Library) identify() (ABI, error) {
	var major, minor int32
	err := l.begin("MPI_Abi_get_version").pass(native.Ptr(&major), native.Ptr(&minor)).invoke()
	// A library that has this function, but another ABI, answers -1.
	if err == nil && major >= 0 {
		if major != 1 {
			return 0, fmt.Errorf("%s has version %d.%d of the standard MPI ABI; only version 1 is known", l.Path(), major, minor)
		}
		return Standard, nil
	}
	switch {
	case l.lookup("ompi_mpi_comm_world") != 0:
		return OpenMPI, nil
	case l.lookup("MPIR_Dup_fn") != 0: // MPICH's mpi.h defines MPI_DUP_FN as this symbol.
		return MPICH, nil
	}
	return 0, fmt.Errorf("%s has none of the known ABIs: Open MPI's, MPICH's or the standard one", l.Path())
}

// resolve returns the value of each constant and handle in an ABI. A handle
// that the library lacks is left out, and is an error only when it is used.
func (l *Library) resolve(abi ABI) map[string]int64 {
	values := make(map[string]int64, len(integers)+len(handles))
	for name, value := range integers {
		values[name] = value[abi]
	}
	for name, h := range handles {
		switch abi {
		case MPICH:
			values[name] = h.mpich
		case Standard:
			values[name] = h.standard
		case OpenMPI:
			if address := l.lookup(h.openMPI); address != 0 {
				values[name] = int64(address)
			}
		}
	}
	return values
}

// integers gives each constant's value in Open MPI, in MPICH and in the standard ABI.
var integers = map[string][len(abis)]int64{
	"MPI_ANY_SOURCE":           {-1, -2, -1},
	"MPI_ANY_TAG":              {-1, -1, -2},
	"MPI_PROC_NULL":            {-2, -1, -3},
	"MPI_UNDEFINED":            {-32766, -32766, -32766},
	"MPI_BOTTOM":               {0, 0, 0},
	"MPI_IN_PLACE":             {1, -1, 1},
	"MPI_STATUS_IGNORE":        {0, 1, 0},
	"MPI_STATUSES_IGNORE":      {0, 1, 0},
	"MPI_LOCK_EXCLUSIVE":       {1, 234, 301},
	"MPI_LOCK_SHARED":          {2, 235, 302},
	"MPI_MODE_NOCHECK":         {1, 1024, 1024},
	"MPI_COMM_TYPE_SHARED":     {0, 1, 221},
	"MPI_ORDER_C":              {0, 56, 12},
	"MPI_ORDER_FORTRAN":        {1, 57, 15},
	"MPI_DISTRIBUTE_BLOCK":     {0, 121, 17},
	"MPI_DISTRIBUTE_CYCLIC":    {1, 122, 18},
	"MPI_DISTRIBUTE_NONE":      {2, 123, 16},
	"MPI_DISTRIBUTE_DFLT_DARG": {-1, -49767, 19},
	"MPI_THREAD_FUNNELED":      {1, 1, 1024},
	"MPI_THREAD_SERIALIZED":    {2, 2, 2048},
	"MPI_THREAD_MULTIPLE":      {3, 3, 4096},
}

// handles gives the predefined handles. In Open MPI each is the address of a variable.
var handles = map[string]struct {
	openMPI         string
	mpich, standard int64
}{
	"MPI_COMM_WORLD":    {"ompi_mpi_comm_world", 0x44000000, 0x101},
	"MPI_COMM_SELF":     {"ompi_mpi_comm_self", 0x44000001, 0x102},
	"MPI_COMM_NULL":     {"ompi_mpi_comm_null", 0x04000000, 0x100},
	"MPI_ERRORS_RETURN": {"ompi_mpi_errors_return", 0x54000001, 0x143},
	"MPI_INFO_NULL":     {"ompi_mpi_info_null", 0x1c000000, 0x130},
	"MPI_DATATYPE_NULL": {"ompi_mpi_datatype_null", 0x0c000000, 0x200},
	"MPI_REPLACE":       {"ompi_mpi_op_replace", 0x5800000d, 0x3c},

	"MPI_MAX":    {"ompi_mpi_op_max", 0x58000001, 0x23},
	"MPI_MIN":    {"ompi_mpi_op_min", 0x58000002, 0x22},
	"MPI_SUM":    {"ompi_mpi_op_sum", 0x58000003, 0x21},
	"MPI_PROD":   {"ompi_mpi_op_prod", 0x58000004, 0x24},
	"MPI_LAND":   {"ompi_mpi_op_land", 0x58000005, 0x30},
	"MPI_LOR":    {"ompi_mpi_op_lor", 0x58000007, 0x31},
	"MPI_LXOR":   {"ompi_mpi_op_lxor", 0x58000009, 0x32},
	"MPI_BAND":   {"ompi_mpi_op_band", 0x58000006, 0x28},
	"MPI_BOR":    {"ompi_mpi_op_bor", 0x58000008, 0x29},
	"MPI_BXOR":   {"ompi_mpi_op_bxor", 0x5800000a, 0x2a},
	"MPI_MINLOC": {"ompi_mpi_op_minloc", 0x5800000b, 0x38},
	"MPI_MAXLOC": {"ompi_mpi_op_maxloc", 0x5800000c, 0x39},

	"MPI_CHAR":                    {"ompi_mpi_char", 0x4c000101, 0x243},
	"MPI_SIGNED_CHAR":             {"ompi_mpi_signed_char", 0x4c000118, 0x244},
	"MPI_UNSIGNED_CHAR":           {"ompi_mpi_unsigned_char", 0x4c000102, 0x245},
	"MPI_SHORT":                   {"ompi_mpi_short", 0x4c000203, 0x208},
	"MPI_UNSIGNED_SHORT":          {"ompi_mpi_unsigned_short", 0x4c000204, 0x20c},
	"MPI_INT":                     {"ompi_mpi_int", 0x4c000405, 0x209},
	"MPI_UNSIGNED":                {"ompi_mpi_unsigned", 0x4c000406, 0x20d},
	"MPI_LONG":                    {"ompi_mpi_long", 0x4c000807, 0x20a},
	"MPI_UNSIGNED_LONG":           {"ompi_mpi_unsigned_long", 0x4c000808, 0x20e},
	"MPI_LONG_LONG":               {"ompi_mpi_long_long_int", 0x4c000809, 0x20b},
	"MPI_UNSIGNED_LONG_LONG":      {"ompi_mpi_unsigned_long_long", 0x4c000819, 0x20f},
	"MPI_INT8_T":                  {"ompi_mpi_int8_t", 0x4c000137, 0x240},
	"MPI_INT16_T":                 {"ompi_mpi_int16_t", 0x4c000238, 0x248},
	"MPI_INT32_T":                 {"ompi_mpi_int32_t", 0x4c000439, 0x250},
	"MPI_INT64_T":                 {"ompi_mpi_int64_t", 0x4c00083a, 0x258},
	"MPI_UINT8_T":                 {"ompi_mpi_uint8_t", 0x4c00013b, 0x241},
	"MPI_UINT16_T":                {"ompi_mpi_uint16_t", 0x4c00023c, 0x249},
	"MPI_UINT32_T":                {"ompi_mpi_uint32_t", 0x4c00043d, 0x251},
	"MPI_UINT64_T":                {"ompi_mpi_uint64_t", 0x4c00083e, 0x259},
	"MPI_AINT":                    {"ompi_mpi_aint", 0x4c000843, 0x201},
	"MPI_OFFSET":                  {"ompi_mpi_offset", 0x4c000844, 0x203},
	"MPI_COUNT":                   {"ompi_mpi_count", 0x4c000845, 0x202},
	"MPI_FLOAT":                   {"ompi_mpi_float", 0x4c00040a, 0x210},
	"MPI_DOUBLE":                  {"ompi_mpi_double", 0x4c00080b, 0x214},
	"MPI_LONG_DOUBLE":             {"ompi_mpi_long_double", 0x4c00100c, 0x220},
	"MPI_C_FLOAT_COMPLEX":         {"ompi_mpi_c_float_complex", 0x4c000840, 0x212},
	"MPI_C_DOUBLE_COMPLEX":        {"ompi_mpi_c_double_complex", 0x4c001041, 0x216},
	"MPI_C_LONG_DOUBLE_COMPLEX":   {"ompi_mpi_c_long_double_complex", 0x4c002042, 0x224},
	"MPI_CXX_FLOAT_COMPLEX":       {"ompi_mpi_cxx_cplex", 0x4c000834, 0x213},
	"MPI_CXX_DOUBLE_COMPLEX":      {"ompi_mpi_cxx_dblcplex", 0x4c001035, 0x217},
	"MPI_CXX_LONG_DOUBLE_COMPLEX": {"ompi_mpi_cxx_ldblcplex", 0x4c002036, 0x225},
	"MPI_C_BOOL":                  {"ompi_mpi_c_bool", 0x4c00013f, 0x238},
	"MPI_CXX_BOOL":                {"ompi_mpi_cxx_bool", 0x4c000133, 0x239},
	"MPI_BYTE":                    {"ompi_mpi_byte", 0x4c00010d, 0x247},
	"MPI_PACKED":                  {"ompi_mpi_packed", 0x4c00010f, 0x207},
	"MPI_FLOAT_INT":               {"ompi_mpi_float_int", 0x8c000000, 0x228},
	"MPI_DOUBLE_INT":              {"ompi_mpi_double_int", 0x8c000001, 0x229},
	"MPI_LONG_INT":                {"ompi_mpi_long_int", 0x8c000002, 0x22a},
	"MPI_2INT":                    {"ompi_mpi_2int", 0x4c000816, 0x22b},
	"MPI_SHORT_INT":               {"ompi_mpi_short_int", 0x8c000003, 0x22c},
	"MPI_LONG_DOUBLE_INT":         {"ompi_mpi_longdbl_int", 0x8c000004, 0x22d},

	"MPI_INTEGER":           {"ompi_mpi_integer", 0x4c00041b, 0x219},
	"MPI_INTEGER1":          {"ompi_mpi_integer1", 0x4c00012d, 0x2c1},
	"MPI_INTEGER2":          {"ompi_mpi_integer2", 0x4c00022f, 0x2c9},
	"MPI_INTEGER4":          {"ompi_mpi_integer4", 0x4c000430, 0x2d1},
	"MPI_INTEGER8":          {"ompi_mpi_integer8", 0x4c000831, 0x2d9},
	"MPI_REAL":              {"ompi_mpi_real", 0x4c00041c, 0x21a},
	"MPI_REAL4":             {"ompi_mpi_real4", 0x4c000427, 0x2d2},
	"MPI_REAL8":             {"ompi_mpi_real8", 0x4c000829, 0x2da},
	"MPI_DOUBLE_PRECISION":  {"ompi_mpi_dblprec", 0x4c00081f, 0x21c},
	"MPI_COMPLEX":           {"ompi_mpi_cplex", 0x4c00081e, 0x21b},
	"MPI_COMPLEX8":          {"ompi_mpi_complex8", 0x4c000828, 0x2db},
	"MPI_COMPLEX16":         {"ompi_mpi_complex16", 0x4c00102a, 0x2e3},
	"MPI_DOUBLE_COMPLEX":    {"ompi_mpi_dblcplex", 0x4c001022, 0x21d},
	"MPI_LOGICAL":           {"ompi_mpi_logical", 0x4c00041d, 0x218},
	"MPI_2INTEGER":          {"ompi_mpi_2integer", 0x4c000820, 0x232},
	"MPI_2REAL":             {"ompi_mpi_2real", 0x4c000821, 0x230},
	"MPI_2DOUBLE_PRECISION": {"ompi_mpi_2dblprec", 0x4c001023, 0x231},
}
