package shim

import (
	"unsafe"

	"github.com/hpcbench/hpcbench/algos/thrust"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/native/cuda"
	"github.com/hpcbench/hpcbench/native"
	"github.com/hpcbench/hpcbench/suites/internal/device"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
	"github.com/hpcbench/hpcbench/suites/internal/openmp"
)

// Buffers are a trial's memory for the arguments of one iteration, as
// [thrust.Args] names them. An array that is read and written is given as an
// input too.
type Buffers struct{ Out, Out2, In, In2, Result, Scalars []byte }

// Kernel returns the kernel that runs an algorithm on each slot in turn.
func Kernel(env *bench.Env, c bench.Case, family thrust.Family, algorithm string, slots ...Buffers) (bench.Kernel, error) {
	p := parse(family, c)
	shim := impl.ShimOf(env)
	unit, err := shim.Part(env, p.unit())
	if err != nil {
		return bench.Kernel{}, err
	}
	routine, err := unit.Routine(algorithm, p.instantiation)
	if err != nil {
		return bench.Kernel{}, err
	}
	if shim.CUDA != 0 {
		// Thrust waits for the device inside its calls.
		mode := cuda.Mode{Blocking: shim.Backend == thrust.CUDA, Cold: true}
		return device.Kernel(env, c, mode, len(slots), func(m *device.Mirror, i int) ([]native.Call, error) {
			// Thrust's sort allocates a copy of its data, which must fit beside all the slots.
			if family == thrust.Sort && shim.Backend == thrust.CUDA && i == len(slots)-1 {
				defer m.Spare(len(slots[i].Out) + len(slots[i].Out2))
			}
			return onDevice(m, routine, p.n, slots[i], shim.Backend == thrust.CUB)
		})
	}
	if shim.Backend == thrust.OpenMP {
		if err := openmp.Grant(env, c, unit.Symbol); err != nil {
			return bench.Kernel{}, err
		}
	}
	lift := unit.LimitThreads(env.Threads)
	env.Defer(func() error {
		lift()
		return nil
	})
	return onHost(env, routine, p.n, slots)
}

// address returns the address of memory from [bench.Alloc], which does not move.
func address(memory []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(memory))) }

func onHost(env *bench.Env, routine thrust.Routine, n int, slots []Buffers) (bench.Kernel, error) {
	size, err := routine.ScratchSize(thrust.Args{N: n, Scalars: slots[0].Scalars})
	if err != nil {
		return bench.Kernel{}, err
	}
	scratch := cast.Bytes(bench.Alloc[[16]byte](env, "the scratch space", (size+15)/16))
	iterations := make([][]native.Call, len(slots))
	for i, b := range slots {
		iterations[i] = []native.Call{routine.Record(thrust.Args{
			N: n, Out: address(b.Out), Out2: address(b.Out2), In: address(b.In), In2: address(b.In2),
			Result: address(b.Result), Scalars: b.Scalars, Scratch: address(scratch), ScratchSize: size,
		})}
	}
	return bench.Kernel{Run: native.NewLoop(iterations...).Run}, nil
}

func onDevice(m *device.Mirror, routine thrust.Routine, n int, b Buffers, resultOnDevice bool) ([]native.Call, error) {
	a := thrust.Args{
		N:       n,
		Out:     mirror(m, "out", b.Out, n, true),
		Out2:    mirror(m, "values", b.Out2, n, true),
		In:      mirror(m, "in", b.In, n, false),
		In2:     mirror(m, "the second input", b.In2, n, false),
		Result:  address(b.Result),
		Scalars: b.Scalars,
		Stream:  uintptr(m.Device.Stream),
	}
	if resultOnDevice {
		a.Result = mirror(m, "the result", b.Result, 1, true)
	}
	var err error
	if a.ScratchSize, err = routine.ScratchSize(a); err != nil {
		return nil, err
	}
	a.Scratch = uintptr(m.Scratch("the scratch space", a.ScratchSize))
	if a.Scratch == 0 {
		return nil, nil // The mirror holds the error, and device.Kernel returns it.
	}
	return []native.Call{routine.Record(a)}, nil
}

// mirror returns the device's copy of n elements, or null for none. The mirror
// must know the size of an element, since align=element shifts the copy by that much.
func mirror(m *device.Mirror, name string, host []byte, n int, written bool) uintptr {
	if len(host) == 0 {
		return 0
	}
	bySize := map[int]func(*device.Mirror, string, []byte, bool) cuda.Ptr{
		1: mirrorAs[uint8], 2: mirrorAs[uint16], 4: mirrorAs[uint32], 8: mirrorAs[uint64], 16: mirrorAs[complex128],
	}
	return uintptr(bySize[len(host)/n](m, name, host, written))
}

func mirrorAs[T any](m *device.Mirror, name string, host []byte, written bool) cuda.Ptr {
	if written {
		return device.Out(m, name, cast.Slice[T](host))
	}
	return device.In(m, name, cast.Slice[T](host))
}
