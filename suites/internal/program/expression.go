package program

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Plus spells the sum of some terms, without those that are 0 or empty.
func Plus(terms ...string) string {
	terms = slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return term == "" || term == "0" })
	return cmp.Or(strings.ReplaceAll(strings.Join(terms, " + "), " + -", " - "), "0")
}

// Times spells a multiple of a term, which must bind as tightly as a product does.
func Times(term string, factor int) string {
	switch {
	case factor == 0 || term == "0":
		return "0"
	case factor == 1:
		return term
	}
	return term + " * " + strconv.Itoa(factor)
}

// List spells the initializer of an array of n values.
func List(n int, value func(i int) string) string {
	values := make([]string, n)
	for i := range values {
		values[i] = value(i)
	}
	return "{" + cmp.Or(strings.Join(values, ", "), "0") + "}"
}

// Ints spells the initializer of an array of integers.
func Ints(values []int) string {
	return List(len(values), func(i int) string { return strconv.Itoa(values[i]) })
}

// Call spells the statement that calls a function.
func Call(function string, arguments ...string) string {
	return fmt.Sprintf("%s(%s);", function, strings.Join(arguments, ", "))
}

// Nonblocking returns the name of the nonblocking form of a function of MPI.
func Nonblocking(function string) string {
	return "MPI_I" + strings.ToLower(strings.TrimPrefix(function, "MPI_"))
}
