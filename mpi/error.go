package mpi

import (
	"errors"
	"fmt"
	"strings"
)

// An Error is a failure that MPI reported.
type Error struct {
	Function string // MPI_Recv
	Code     int
	Text     string // from MPI_Error_string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s (code %d)", e.Function, e.Text, e.Code) }

// errNil is the error of a function that was given nil for some kind of argument.
func errNil(function, kind string) error { return refusal(function, kind).err }

// failure returns the error for a code that the call's function has returned.
func (k *call) failure(code int32) error {
	e := &Error{Function: k.symbol(), Code: int(code), Text: "unknown error"}
	if k.lib.world == nil || k.name == "MPI_Error_string" {
		return e
	}
	description := new(text)
	if err := k.lib.begin("MPI_Error_string").ints(e.Code).pass(description.args()...).do(); err != nil {
		return errors.Join(e, err)
	}
	// MPICH's text has a line for each level of its stack.
	e.Text = strings.Join(strings.Fields(description.String()), " ")
	return e
}
