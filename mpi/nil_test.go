package mpi_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/mpi/gridgemm"
	"github.com/hpcbench/hpcbench/mpi/prefix"
	"github.com/hpcbench/hpcbench/mpi/samplesort"
	"github.com/hpcbench/hpcbench/mpi/slabfft"
)

// TestNilHandles calls every method with each of its handles in turn nil, and
// then the zero value of its type.
func TestNilHandles(t *testing.T) {
	mpitest.Jobs(t, []mpitest.Library{mpitest.OpenMPI4}, []int{1}, func(t *testing.T, world *mpi.Comm) {
		library := world.Library()
		one := mpi.Slice(make([]int32, 1))
		request := must(world.Irecv(one, mpi.ProcNull, 0))
		valid := validArguments{}
		for _, value := range []any{
			library, world, must(world.Cart([]int{1}, nil)), mpi.Int32, mpi.Sum, request, must(request.Wait()),
			one, []mpi.Buffer{one}, mpi.Parts{Counts: []int{1}}, []int{1}, make([]byte, 8), datatype.Int32, mpi.Funneled,
			func(*mpi.Comm) error { return nil },
			mpi.Barrier(), must(world.NewBatch(mpi.Barrier())), must(world.AllocateWindow(4, 1)),
			mpi.Target{Count: 1, Type: mpi.Int32}, mpi.Shared, func(*mpi.Window) error { return nil },
		} {
			valid[reflect.TypeOf(value)] = reflect.ValueOf(value)
		}
		for handle := range valid {
			if handle.Kind() != reflect.Pointer {
				continue
			}
			for method := range handle.Methods() {
				valid.tryNilHandles(t, handle.String()+"."+method.Name, method.Func)
			}
		}
		refused(t, mpi.WaitAll(request, nil), "the request is nil")
		_, err := mpi.NewOp(nil, true, func(_, _ []int32) {})
		refused(t, err, "the library is nil")
		_, err = mpi.NewOp[int32](library, true, nil)
		refused(t, err, "the function is nil")
		_, err = mpi.NewRawOp(library, true, nil)
		refused(t, err, "the function is nil")
		_, err = world.Record(nil)
		refused(t, err, "the function is nil")
	})
}

// A rank outside a grid has a nil *Cart. A new method of Comm needs a line in cart_comm.go.
func TestNilCart(t *testing.T) {
	for method := range reflect.TypeFor[*mpi.Cart]().Methods() {
		if fault := callForError(method.Func, validArguments{}.of(method.Type)); fault != "" {
			t.Errorf("%s: %s", method.Name, fault)
		}
	}
}

// validArguments has a usable value of each type. For other types zero will do.
type validArguments map[reflect.Type]reflect.Value

// tryNilHandles calls a method with each of its handles in turn nil, and then zero.
func (valid validArguments) tryNilHandles(t *testing.T, name string, method reflect.Value) {
	signature := method.Type()
	for position := range signature.NumIn() {
		handle := signature.In(position)
		if handle.Kind() != reflect.Pointer {
			continue
		}
		for _, bad := range []reflect.Value{reflect.Zero(handle), reflect.New(handle.Elem())} {
			args := valid.of(signature)
			args[position] = bad
			if fault := callForError(method, args); fault != "" {
				t.Errorf("%s with the %s %#v: %s", name, handle, bad, fault)
			}
		}
	}
}

func (valid validArguments) of(signature reflect.Type) []reflect.Value {
	var args []reflect.Value
	for parameter := range signature.Ins() {
		value, known := valid[parameter]
		if !known {
			value = reflect.Zero(parameter)
		}
		args = append(args, value)
	}
	return args
}

// callForError says what is wrong, if the method panics or could give an error and does not.
func callForError(method reflect.Value, args []reflect.Value) (fault string) {
	defer func() {
		if problem := recover(); problem != nil {
			fault = fmt.Sprint("panic: ", problem)
		}
	}()
	call := method.Call
	if method.Type().IsVariadic() {
		call = method.CallSlice
	}
	results := call(args)
	last := results[len(results)-1]
	if last.Type() != reflect.TypeFor[error]() {
		return ""
	}
	if text := fmt.Sprint(last.Interface()); !strings.Contains(text, " is nil") {
		return "the error is " + text
	}
	return ""
}

// Split gives nil to the ranks that it leaves out, and they may pass that on.
func TestAlgorithmsRefuseANilCommunicator(t *testing.T) {
	_, err := gridgemm.NewGrid(nil)
	refused(t, err, "the communicator is nil")
	_, err = prefix.New(nil, 1, algos.Sum[int32]{})
	refused(t, err, "the communicator is nil")
	_, err = slabfft.NewPlan[complex64](nil, []int{2, 2}, false, 1)
	refused(t, err, "the communicator is nil")
	sorter := samplesort.New[int32, int32](nil, 1)
	_, err = sorter.Sort(nil, []int32{2, 1})
	refused(t, err, "the communicator is nil")
	_, _, err = sorter.SortPairs(nil, nil, []int32{2, 1}, []int32{0, 1})
	refused(t, err, "the communicator is nil")
}
