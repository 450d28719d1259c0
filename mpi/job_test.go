package mpi_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/mpi"
)

// TestJobs runs all that needs ranks in one job for each library and rank count.
func TestJobs(t *testing.T) {
	mpitest.Jobs(t, mpitest.All, []int{1, 2, 3, 4, 5}, func(t *testing.T, world *mpi.Comm) {
		for _, part := range []func(*testing.T, *mpi.Comm){
			testRing, testProbe, testProcNull, testRooted, testAllToAll, testSplit, testCart,
			testReductions, testOperatorOrder, testManyOperators, testRecording,
			testPredefined, testConstructors, testStruct, testBottom, testCommitOn, testErrors,
			testForms, testBatches, testWaitAll, testLargeCounts, testWindows, testSharedWindow,
		} {
			part(t, world)
		}
	})
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must returns the value of a call, and panics if the call has failed.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func refused(t *testing.T, err error, reason string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), reason) {
		t.Fatalf("got the error %v, want one that says %q", err, reason)
	}
}

// table returns f(0), …, f(n-1).
func table[T any](n int, f func(i int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = f(i)
	}
	return s
}

func testErrors(t *testing.T, world *mpi.Comm) {
	library := world.Library()
	two := mpi.Slice(make([]int32, 2))
	err := world.Send(two, world.Size(), 0)
	refused(t, err, "MPI_Send: ")
	if text := err.(*mpi.Error).Text; !strings.Contains(strings.ToLower(text), "invalid rank") { //nolint:errorlint // it is not wrapped
		t.Fatalf("the library's text is %q", text)
	}
	refused(t, world.Bcast(mpi.Typed(make([]int32, 2), 3, mpi.Int32), 0), "mpi: the slice has 8 bytes, need 12")
	refused(t, world.Bcast(two.At(-1), 0), "start 1 bytes before their slice")
	refused(t, world.Bcast(mpi.Typed([]byte{}, -1, mpi.Byte), 0), "negative")
	untyped := mpi.Typed(make([]byte, 1), 8, nil)
	refused(t, world.Bcast(untyped, 0), "no datatype")
	refused(t, world.Alltoallw(slices.Repeat([]mpi.Buffer{untyped}, world.Size()), make([]mpi.Buffer, world.Size())), "no datatype")
	refused(t, world.Alltoallw(slices.Repeat([]mpi.Buffer{two}, world.Size()), slices.Repeat([]mpi.Buffer{mpi.InPlace}, world.Size())), "InPlace must be the only send buffer")
	refused(t, world.Send(two, 1<<32, 0), "does not fit a C int")
	refused(t, world.Send(mpi.InPlace, 0, 0), "InPlace is for collectives")
	refused(t, world.Allreduce(two, mpi.Slice(make([]int32, 1)), mpi.Sum), "mpi: recv has 1 elements, need 2")
	refused(t, world.Allreduce(two, mpi.Slice(make([]float32, 2)), mpi.Sum), "differ in their datatypes")
	refused(t, world.Allgatherv(two, two, mpi.Parts{}), "0 counts")
	_, err = world.Pack(two, make([]byte, 8), 1)
	refused(t, err, "mpi: packed has 8 bytes, need 9")
	_, err = library.Init()
	refused(t, err, "only once")

	op := must(mpi.NewOp(library, true, func(_, _ []int64) {}))
	refused(t, world.Allreduce(mpi.InPlace, two, op), "elements of 8 bytes")
	ok(t, op.Free())
	refused(t, world.Allreduce(mpi.InPlace, mpi.Slice([]int64{1}), op), "freed")
	refused(t, op.Free(), "freed")
}
