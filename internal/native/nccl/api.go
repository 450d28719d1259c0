package nccl

import (
	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/native"
)

var api cuda.API

// A Type is an ncclDataType_t.
type Type int32

// Byte is the type of data that is only moved.
var Byte = Type(api.Constant("ncclUint8", 1))

// Types has NCCL's types, but for those of 8-bit floating-point numbers, by their usual short names.
var Types = map[string]Type{
	"i8":   Type(api.Constant("ncclInt8", 0)),
	"u8":   Byte,
	"i32":  Type(api.Constant("ncclInt32", 2)),
	"u32":  Type(api.Constant("ncclUint32", 3)),
	"i64":  Type(api.Constant("ncclInt64", 4)),
	"u64":  Type(api.Constant("ncclUint64", 5)),
	"f16":  Type(api.Constant("ncclFloat16", 6)),
	"f32":  Type(api.Constant("ncclFloat32", 7)),
	"f64":  Type(api.Constant("ncclFloat64", 8)),
	"bf16": Type(api.Constant("ncclBfloat16", 9)),
}

// An Op is an ncclRedOp_t.
type Op int32

// Ops has NCCL's operators, by their names.
var Ops = map[string]Op{
	"sum":  Op(api.Constant("ncclSum", 0)),
	"prod": Op(api.Constant("ncclProd", 1)),
	"max":  Op(api.Constant("ncclMax", 2)),
	"min":  Op(api.Constant("ncclMin", 3)),
	"avg":  Op(api.Constant("ncclAvg", 4)),
}

// An ID is an ncclUniqueId, by which the ranks of a new communicator find each other.
type ID [128]byte

var _ = api.Constant("sizeof(ncclUniqueId)", int32(len(ID{})))

var (
	getVersion     = api.Declare("ncclGetVersion", "int *")
	getErrorString = api.DeclareText("ncclGetErrorString", "ncclResult_t")
	getLastError   = api.DeclareText("ncclGetLastError", "ncclComm_t")

	getUniqueID  = api.Declare("ncclGetUniqueId", "ncclUniqueId *")
	commInitRank = api.Declare("ncclCommInitRank", "ncclComm_t *, int, ncclUniqueId, int")
	commDestroy  = api.Declare("ncclCommDestroy", "ncclComm_t")

	allReduce     = api.Declare("ncclAllReduce", "const void *, void *, size_t, ncclDataType_t, ncclRedOp_t, ncclComm_t, cudaStream_t")
	reduce        = api.Declare("ncclReduce", "const void *, void *, size_t, ncclDataType_t, ncclRedOp_t, int, ncclComm_t, cudaStream_t")
	reduceScatter = api.Declare("ncclReduceScatter", "const void *, void *, size_t, ncclDataType_t, ncclRedOp_t, ncclComm_t, cudaStream_t")
	broadcast     = api.Declare("ncclBroadcast", "const void *, void *, size_t, ncclDataType_t, int, ncclComm_t, cudaStream_t")
	allGather     = api.Declare("ncclAllGather", "const void *, void *, size_t, ncclDataType_t, ncclComm_t, cudaStream_t")

	send       = api.Declare("ncclSend", "const void *, size_t, ncclDataType_t, int, ncclComm_t, cudaStream_t")
	recv       = api.Declare("ncclRecv", "void *, size_t, ncclDataType_t, int, ncclComm_t, cudaStream_t")
	groupStart = api.Declare("ncclGroupStart", "void")
	groupEnd   = api.Declare("ncclGroupEnd", "void")
)

func init() {
	// A status only gives the kind of the fault. The last error is the warning that NCCL
	// logged for it, which belongs to no communicator.
	api.StatusName = func(status int32) string {
		kind := getErrorString.Text(native.Int(status))
		if cause := getLastError.Text(native.Int(0)); cause != "" {
			return kind + ": " + cause
		}
		return kind
	}
}
