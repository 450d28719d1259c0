package figures

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/testkit/inputs"
	"github.com/hpcbench/hpcbench/mpi/samplesort"
	"github.com/hpcbench/hpcbench/tools/figures/sidebyside"
)

// sortTable times package samplesort on two ranks beside package algos on two threads.
func sortTable(j *job) {
	j.Header = []string{"keys", "n", "2 ranks", "2 threads", "against 2 threads"}
	for _, exponent := range []int{16, 20, 24} {
		j.addAgainstThreads("u32", exponent, timeSort[uint32](j, 1<<exponent, "uniform", false))
	}
	j.addAgainstThreads("f64", 20, timeSort[float64](j, 1<<20, "uniform", false))
	j.addAgainstThreads("u32, 16 values", 20, timeSort[uint32](j, 1<<20, "16 values", false))
	j.addAgainstThreads("u32 pairs", 20, timeSort[uint32](j, 1<<20, "uniform", true))
}

// addAgainstThreads adds a row for 2^exponent elements, with the times of ranks and of threads.
func (j *job) addAgainstThreads(label string, exponent int, times []float64) {
	j.Rows = append(j.Rows, []string{
		label,
		fmt.Sprint("2^", exponent),
		sidebyside.Time(times[0]),
		sidebyside.Time(times[1]),
		sidebyside.Ratio(times[1] / times[0]),
	})
}

// half returns this rank's half of an array.
func half[T any](j *job, whole []T) []T {
	n := len(whole) / 2
	return whole[j.world.Rank()*n:][:n]
}

// timeSort returns the seconds of the ranks and of the threads.
func timeSort[K uint32 | float64](j *job, n int, pattern string, pairs bool) []float64 {
	input := make([]K, n)
	inputs.Arrange(rand.New(rand.NewPCG(1, 1)), input, pattern)
	keys, values := make([]K, n), make([]uint32, n)
	room := samplesort.Room(n, 2)
	sortedKeys, sortedValues := make([]K, room), make([]uint32, room)
	sorter := samplesort.New[K, uint32](j.world, 1)
	defer func() { check(sorter.Close()) }()

	ranks := contender{
		reset: func() { copy(half(j, keys), half(j, input)) },
		run: func() (err error) {
			if pairs {
				sortedKeys, sortedValues, err = sorter.SortPairs(sortedKeys, sortedValues, half(j, keys), half(j, values))
			} else {
				sortedKeys, err = sorter.Sort(sortedKeys, half(j, keys))
			}
			return err
		},
	}
	threads := contender{
		threaded: true,
		reset:    func() { algos.Copy(2, keys, input) },
		run: func() error {
			if pairs {
				algos.SortPairs(2, keys, values)
			} else {
				algos.Sort(2, keys)
			}
			return nil
		},
	}
	times := j.measure(time.Second, ranks, threads)

	slices.Sort(input)
	start := j.world.Rank() * (n - len(sortedKeys))
	if !slices.Equal(sortedKeys, input[start:start+len(sortedKeys)]) {
		check(fmt.Errorf("rank %d has not got its part of the %d sorted keys", j.world.Rank(), n))
	}
	return times
}
