package figures

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/internal/testkit/inputs"
	"github.com/hpcbench/hpcbench/mpi/prefix"
)

// scanTable times the inclusive scan of package prefix on two ranks beside that of
// package algos on two threads.
func scanTable(j *job) {
	j.Header = []string{"operator", "n", "2 ranks", "2 threads", "against 2 threads"}
	for _, exponent := range []int{18, 20, 22, 25} {
		j.addAgainstThreads("sum u32", exponent, timeScan(j, 1<<exponent, algos.Sum[uint32]{}))
	}
	j.addAgainstThreads("affine u32", 19, timeScan(j, 1<<19, algos.Affine[uint32]{}))
}

// timeScan returns the seconds of the ranks and of the threads. T is made of 32-bit words.
func timeScan[T comparable](j *job, n int, op algos.Operator[T]) []float64 {
	src, freeSrc := allocate[T](n)
	defer freeSrc()
	dst, freeDst := allocate[T](n)
	defer freeDst()
	inputs.Uniform(rand.New(rand.NewPCG(1, 1)), cast.Slice[uint32](src))
	scanner := must(prefix.New(j.world, 1, op))
	defer func() { check(scanner.Close()) }()

	ranks := contender{run: func() error { return scanner.InclusiveScan(half(j, dst), half(j, src)) }}
	threads := contender{threaded: true, run: func() error {
		algos.InclusiveScan(2, dst, src, op)
		return nil
	}}
	times := j.measure(time.Second, ranks, threads)

	clear(dst)
	check(ranks.run())
	algos.InclusiveScan(1, src, src, op)
	if !slices.Equal(half(j, dst), half(j, src)) {
		check(fmt.Errorf("rank %d has not got its half of the %d prefixes", j.world.Rank(), n))
	}
	return times
}
