package sort

import (
	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/mpi/samplesort"
	"github.com/hpcbench/hpcbench/suites/internal/array"
	"github.com/hpcbench/hpcbench/suites/internal/impl"
)

var mpiAdapter = bench.Adapter{
	Impl:    impl.MPI,
	Cases:   mpiPresets,
	Prepare: array.PerKey(onMPI[int32], onMPI[uint32], onMPI[int64], onMPI[uint64], onMPI[float32], onMPI[float64]),
}

// A distributedSort is a problem whose sorted parts arrive in buffers of their own.
type distributedSort[K array.Key] struct {
	*problem[K]
	sorter  *samplesort.Sorter[K, uint32]
	room    int       // the most keys that a rank may get
	buffers []list[K] // one for each slot, of that many keys
	results []list[K] // the part of each buffer that the sort has filled
}

func onMPI[K array.Key](env *bench.Env, c bench.Case) (*bench.Trial, error) {
	s := &distributedSort[K]{problem: newProblem[K](env, c)}
	s.sorter = samplesort.New[K, uint32](impl.World(env), algos.Threads(env.Threads))
	env.Defer(s.sorter.Close)
	s.room = samplesort.Room(s.n, env.Group.Size())
	s.results = make([]list[K], len(s.work))
	var outputs []bench.Output
	for slot := range s.work {
		buffer := s.alloc("the sorted ", s.room)
		result := &s.results[slot]
		s.buffers = append(s.buffers, buffer)
		outputs = append(outputs, writtenPart(buffer.keys, &result.keys), writtenPart(buffer.values, &result.values))
	}
	return &bench.Trial{
		Kernel:  impl.LoopUntilError(s.sortSlot),
		Outputs: outputs,
		Slots:   len(s.work),
		Reset: func() {
			s.reset()
			copy(s.results, s.buffers)
		},
		Verify: func(n int) error { return array.VerifySlots(n, s.verifySlot) },
	}, nil
}

func (s *distributedSort[K]) sortSlot(slot int) (err error) {
	input := s.work[slot]
	buffer := s.buffers[slot]
	result := &s.results[slot]
	if s.op == opPairs {
		result.keys, result.values, err = s.sorter.SortPairs(buffer.keys, buffer.values, input.keys, input.values)
	} else {
		result.keys, err = s.sorter.Sort(buffer.keys, input.keys)
	}
	return err
}

func (s *distributedSort[K]) verifySlot(slot int) error {
	if err := s.verify(slot, s.results[slot]); err != nil {
		return err
	}
	if held := len(s.results[slot].keys); held > s.room {
		return bench.Wrongf("balance", "this rank has %d of the %d keys, want at most %d", held, s.n, s.room)
	}
	return nil
}

// writtenPart returns the output of a call that says which part of a buffer it has
// filled. Before the call, the part must be the whole buffer, so that all is poisoned.
func writtenPart[T any](buffer []T, part *[]T) bench.Output {
	output := bench.Written(buffer)
	output.Runs = func(yield func([]byte) bool) { yield(cast.Bytes(*part)) }
	return output
}
