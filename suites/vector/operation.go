package vector

import "slices"

// An operation is a value of the axis op.
type operation string

// In these comments x is in[i], y is element i of the second input, and v is a random value.
const (
	opCopy               operation = "copy"               // out[i] = x
	opReverse            operation = "reverse"            // out[n−1−i] = x, by a reverse iterator
	opFill               operation = "fill"               // out[i] = v
	opGenerate           operation = "generate"           // out[i] = g(), where g returns v
	opSequence           operation = "sequence"           // out[i] = v + i·step
	opCounting           operation = "counting"           // Σ (v + i), over a counting iterator
	opForEach            operation = "foreach"            // x += v
	opTransform          operation = "transform"          // out[i] = 2x + v
	opAdjacentDifference operation = "adjacentdifference" // out[i] = x − in[i−1], and out[0] = in[0]
	opGather             operation = "gather"             // out[i] = in[y]
	opScatter            operation = "scatter"            // out[y] = x
	opUnique             operation = "unique"             // the first of each run of equal elements
	opFind               operation = "find"               // the first i with x = v, or n
	opMinElement         operation = "minelement"         // the first i with the least x
	opMaxElement         operation = "maxelement"         // the first i with the greatest x
	opInnerProduct       operation = "innerproduct"       // Σ x·y
	opUpload             operation = "upload"             // a copy from the host to a GPU
	opDownload           operation = "download"           // a copy from a GPU to the host
	opPeerCopy           operation = "peercopy"           // a copy from one GPU to another
)

var (
	// algorithms are the operations that work in one memory.
	algorithms = []operation{
		opCopy, opReverse, opFill, opGenerate, opSequence, opCounting, opForEach, opTransform,
		opAdjacentDifference, opGather, opScatter, opUnique, opFind, opMinElement, opMaxElement, opInnerProduct,
	}
	transfers     = []operation{opUpload, opDownload, opPeerCopy}
	allOperations = slices.Concat(algorithms, transfers)
)

// A signature says which arguments and results an operation has.
type signature struct {
	in       bool // It reads an input.
	factor   bool // It reads a second input of the same type.
	index    bool // It reads a second input of 32-bit indices.
	out      bool // It writes an array.
	inPlace  bool // That array starts as a copy of the input.
	position bool // It returns an index or a length.
	total    bool // It returns an element.
	search   bool // The axis at applies.
	transfer bool // One array is on a GPU, and the other on the host or on another GPU.
}

var signatures = map[operation]signature{
	opCopy:               {in: true, out: true},
	opReverse:            {in: true, out: true},
	opFill:               {out: true},
	opGenerate:           {out: true},
	opSequence:           {out: true},
	opCounting:           {total: true},
	opForEach:            {in: true, out: true, inPlace: true},
	opTransform:          {in: true, out: true},
	opAdjacentDifference: {in: true, out: true},
	opGather:             {in: true, index: true, out: true},
	opScatter:            {in: true, index: true, out: true},
	opUnique:             {in: true, out: true, position: true},
	opFind:               {in: true, position: true, search: true},
	opMinElement:         {in: true, position: true, search: true},
	opMaxElement:         {in: true, position: true, search: true},
	opInnerProduct:       {in: true, factor: true, total: true},
	opUpload:             {in: true, out: true, transfer: true},
	opPeerCopy:           {in: true, out: true, transfer: true},
	opDownload:           {in: true, out: true, transfer: true},
}
