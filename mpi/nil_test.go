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
		library, one := world.Library(), mpi.Slice(make([]int32, 1))
		request := must(world.Irecv(one, mpi.ProcNull, 0))
		valid := validArguments{}
		for _, value := range []any{
			library, world, must(world.Cart([]int{1}, nil)), mpi.Int32, mpi.Sum, request, must(request.Wait()),
			one, []mpi.Buffer{one}, mpi.Parts{Counts: []int{1}}, []int{1}, make([]byte, 8), datatype.Int32, mpi.Funneled,
			func(*mpi.Comm) error { return nil },
		} {
			valid[reflect.TypeOf(value)] = reflect.ValueOf(value)
		}
		for handle := range valid {
			if handle.Kind() != reflect.Pointer {
				continue
			}
			for method := range handle.Methods() {
				if !promoted(handle, method.Name) {
					valid.spoilEach(t, handle.String()+"."+method.Name, method.Func)
				}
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

// promoted reports whether a method of Cart is that of its field Comm, which Go
// itself cannot reach through a nil pointer.
func promoted(handle reflect.Type, name string) bool {
	_, ofComm := reflect.TypeFor[*mpi.Comm]().MethodByName(name)
	return handle == reflect.TypeFor[*mpi.Cart]() && ofComm && name != "Free" && name != "Rank" && name != "Size"
}

// validArguments has a usable value of each type. For other types zero will do.
type validArguments map[reflect.Type]reflect.Value

func (valid validArguments) spoilEach(t *testing.T, name string, method reflect.Value) {
	signature := method.Type()
	for spoilt := range signature.NumIn() {
		handle := signature.In(spoilt)
		if handle.Kind() != reflect.Pointer {
			continue
		}
		for _, bad := range []reflect.Value{reflect.Zero(handle), reflect.New(handle.Elem())} {
			args := valid.of(signature)
			args[spoilt] = bad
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
