package kernel

import (
	"reflect"

	"github.com/hpcbench/hpcbench/internal/cpu/isa"
)

// An Operation names an operator of package algos.
type Operation int

// The operations.
const (
	Sum Operation = iota
	Min
	Max
	MinPositive
	ComplexProduct
	ArgMin
	Affine
	operations
)

// A ScanKind says which elements go into each result of a scan.
type ScanKind int

// The kinds of scan.
const (
	Inclusive ScanKind = iota
	Exclusive
	Segmented
)

// An Operator is the kernels of an operation on one type. Each works on a
// positive multiple of Width bytes, starts from carry, and returns the carry for
// what follows.
type Operator struct {
	Width int
	Fold  func(src *byte, bytes int, carry, identity Element) Element
	Scans [Segmented + 1]Scan
}

// A Scan is the kernel of one kind of scan. It prefetches the source at a distance of
// ahead bytes. If stream is set, it writes with streaming stores: see [CanStream].
type Scan func(dst, src, heads *byte, bytes, ahead int, stream bool, carry, identity Element) Element

var operators [levels][operations][kinds]*Operator

// OperatorOf returns the kernels on T, or on pairs made of T, or nil if the active
// instruction set has none.
func OperatorOf[T any](o Operation) *Operator {
	return operators[isa.Active][o][reflect.TypeFor[T]().Kind()]
}
