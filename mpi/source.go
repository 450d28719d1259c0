package mpi

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/hpcbench/hpcbench/datatype"
)

// Predefined returns the datatype of a basic type, or nil for a derived one.
func Predefined(t datatype.Type) *Datatype { return basics[t] }

// String returns the name in C of a predefined operator.
func (op *Op) String() string {
	if op.missing() {
		return "MPI_OP_NULL"
	}
	return cmp.Or(op.predefined, "a user operator")
}

// ConstructorInC spells the statement of C that makes the call which [Library.Commit]
// makes for a spec. The expressions oldTypes stand for the spec's types, and the
// statement sets the variable result.
func ConstructorInC(s datatype.Spec, oldTypes []string, result string) string {
	ints := func(values []int) string { return arrayInC("int", spellEach(values)) }
	addresses := arrayInC("MPI_Aint", spellEach(s.Displacements))
	blocks := len(s.Displacements)
	var arguments string
	switch s.Kind {
	case datatype.KindStruct:
		arguments = fmt.Sprintf("%d, %s, %s, %s", blocks, ints(s.Lengths), addresses, arrayInC("MPI_Datatype", oldTypes))
	case datatype.KindResized:
		arguments = fmt.Sprintf("%s, %d, %d", oldTypes[0], s.LowerBound, s.Extent)
	case datatype.KindContiguous:
		arguments = fmt.Sprintf("%d, %s", s.Count, oldTypes[0])
	case datatype.KindVector, datatype.KindHVector:
		arguments = fmt.Sprintf("%d, %d, %d, %s", s.Count, s.Length, s.Stride, oldTypes[0])
	case datatype.KindIndexed:
		arguments = fmt.Sprintf("%d, %s, %s, %s", blocks, ints(s.Lengths), ints(s.Displacements), oldTypes[0])
	case datatype.KindHIndexed:
		arguments = fmt.Sprintf("%d, %s, %s, %s", blocks, ints(s.Lengths), addresses, oldTypes[0])
	case datatype.KindIndexedBlock:
		arguments = fmt.Sprintf("%d, %d, %s, %s", blocks, s.Length, ints(s.Displacements), oldTypes[0])
	case datatype.KindHIndexedBlock:
		arguments = fmt.Sprintf("%d, %d, %s, %s", blocks, s.Length, addresses, oldTypes[0])
	case datatype.KindSubarray:
		arguments = fmt.Sprintf("%d, %s, %s, %s, %s, %s", len(s.Sizes), ints(s.Sizes), ints(s.Subsizes), ints(s.Starts), orders[s.Order], oldTypes[0])
	case datatype.KindDarray:
		arguments = fmt.Sprintf("%d, %d, %d, %s, %s, %s, %s, %s",
			s.Processes(), s.Rank, len(s.Sizes), ints(s.Sizes), distributionInC(s), ints(s.Grid), orders[s.Order], oldTypes[0])
	case datatype.KindBasic, datatype.KindDup:
		arguments = oldTypes[0]
	}
	return fmt.Sprintf("%s(%s, &%s);", constructors[s.Kind], arguments, result)
}

// distributionInC spells the distributions of a darray, and their arguments.
func distributionInC(s datatype.Spec) string {
	kinds := make([]string, len(s.Blocks))
	arguments := spellEach(s.Blocks)
	for d, block := range s.Blocks {
		kinds[d] = distributions[s.Distributions[d]]
		if block == datatype.DefaultBlock {
			arguments[d] = "MPI_DISTRIBUTE_DFLT_DARG"
		}
	}
	return arrayInC("int", kinds) + ", " + arrayInC("int", arguments)
}

// arrayInC spells a compound literal. C has no empty one.
func arrayInC(element string, values []string) string {
	return fmt.Sprintf("(%s[]){%s}", element, cmp.Or(strings.Join(values, ", "), "0"))
}

func spellEach(values []int) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = strconv.Itoa(value)
	}
	return texts
}
