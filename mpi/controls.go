package mpi

import (
	"errors"
	"fmt"

	"github.com/hpcbench/hpcbench/native"
)

// Controls are a library's control variables, by its tool interface, MPI_T. They work
// before [Library.Init] too. The interface stays open until the process ends.
type Controls struct{ lib *Library }

// A Control describes one control variable.
type Control struct {
	Name        string
	Description string
	// Choices are its values, if the library enumerates them.
	Choices []Choice
}

// A Choice is one named value of a control variable.
type Choice struct {
	Name  string
	Value int
}

// Controls opens the tool interface. Open MPI loads all its components for that.
func (l *Library) Controls() (*Controls, error) {
	const threadSingle = 0 // in every ABI
	var provided int32
	if err := l.begin("MPI_T_init_thread").ints(threadSingle).pass(native.Ptr(&provided)).invoke(); err != nil {
		return nil, err
	}
	return &Controls{l}, nil
}

// An inquiry is a text whose length tells the library, as MPI_T wants, how much room there is.
func inquiry() *text { return &text{length: textBytes} }

// List describes the variables whose names are wanted.
func (c *Controls) List(wanted func(name string) bool) ([]Control, error) {
	var count int32
	if err := c.lib.begin("MPI_T_cvar_get_num").pass(native.Ptr(&count)).invoke(); err != nil {
		return nil, err
	}
	var controls []Control
	name, description := inquiry(), inquiry()
	for index := range int(count) {
		var verbosity, binding, scope int32
		var datatype, enumeration uint64
		name.length = textBytes
		description.length = textBytes
		description.chars[0] = 0
		err := c.lib.begin("MPI_T_cvar_get_info").ints(index).pass(name.args()...).
			pass(native.Ptr(&verbosity), native.Ptr(&datatype), native.Ptr(&enumeration)).
			pass(description.args()...).pass(native.Ptr(&binding), native.Ptr(&scope)).invoke()
		// The variable of a component that has been unloaded keeps its index, and gives an error.
		if err != nil || !wanted(name.String()) {
			continue
		}
		choices, err := c.choices(enumeration)
		if err != nil {
			return nil, err
		}
		controls = append(controls, Control{Name: name.String(), Description: description.String(), Choices: choices})
	}
	return controls, nil
}

func (c *Controls) choices(enumeration uint64) ([]Choice, error) {
	if enumeration == 0 {
		return nil, nil
	}
	var count int32
	if err := c.lib.begin("MPI_T_enum_get_info").pass(native.Int(enumeration), native.Ptr(&count)).pass(inquiry().args()...).invoke(); err != nil {
		return nil, err
	}
	choices := make([]Choice, count)
	for i := range choices {
		var value int32
		name := inquiry()
		if err := c.lib.begin("MPI_T_enum_get_item").pass(native.Int(enumeration)).ints(i).pass(native.Ptr(&value)).pass(name.args()...).invoke(); err != nil {
			return nil, err
		}
		choices[i] = Choice{Name: name.String(), Value: int(value)}
	}
	return choices, nil
}

// Int reads a variable that holds one int or one bool.
func (c *Controls) Int(name string) (int, error) {
	var value [2]int32 // which is room for any one number
	err := c.access(name, "MPI_T_cvar_read", native.Ptr(&value))
	return int(value[0]), err
}

// SetInt writes a variable that holds one int. Most must be the same on all ranks.
func (c *Controls) SetInt(name string, value int) error {
	if exceedsInt(value) {
		return fmt.Errorf("%s: %d does not fit a C int", name, value)
	}
	return c.access(name, "MPI_T_cvar_write", native.Ptr(&[2]int32{int32(value)}))
}

// access reads or writes a variable of one element.
func (c *Controls) access(name, function string, value native.Arg) error {
	var index, count int32
	var handle uint64
	if err := c.lib.begin("MPI_T_cvar_get_index").pass(native.String(name), native.Ptr(&index)).invoke(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err := c.lib.begin("MPI_T_cvar_handle_alloc").ints(int(index), 0).pass(native.Ptr(&handle), native.Ptr(&count)).invoke(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	err := c.lib.begin(function).require(count == 1, "the variable has %d elements", count).pass(native.Int(handle), value).invoke()
	freed := c.lib.begin("MPI_T_cvar_handle_free").pass(native.Ptr(&handle)).invoke()
	if err := errors.Join(err, freed); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
