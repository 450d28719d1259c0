package impl

import (
	"bytes"
	"testing"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/mpi"
)

func TestMPIVersion(t *testing.T) {
	for text, want := range map[string]string{
		"Open MPI v4.1.4, package: Open MPI user@host Distribution, ident: 4.1.4":   "Open MPI 4.1.4",
		"MPICH Version:\t4.0.2\nMPICH configure:\t--prefix=/home/user":              "MPICH 4.0.2",
		"MPICH Version:      5.0.2\nMPICH Device: ch4":                              "MPICH 5.0.2",
		"Intel(R) MPI Library 2021.11 for Linux* OS\n":                              "Intel(R) MPI Library 2021.11 for Linux* OS",
		"MVAPICH2 Version      :\t2.3.7\nMVAPICH2 Device       :\tch3:mrail":        "MVAPICH2 2.3.7",
		"MPI VERSION    : CRAY MPICH version 8.1.25.17 (ANL base 3.4a2)\nMPI BUILD": "CRAY MPICH 8.1.25.17 (ANL base 3.4a2)",
	} {
		if got := mpiVersion(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLongWaitsPollRarely(t *testing.T) {
	benchtest.NeedsNative(t)
	start, late := time.Now(), 0
	_, err := await(func() (*mpi.Status, error) {
		waited := time.Since(start)
		if waited > 200*time.Millisecond {
			late++
		}
		if waited > 400*time.Millisecond {
			return &mpi.Status{}, nil
		}
		return nil, nil
	}, longestNap)
	// (17/16)^12 > 2
	if err != nil || late > 14 {
		t.Errorf("%d polls while the wait doubled, %v", late, err)
	}
}

func TestGroupPassesMessages(t *testing.T) {
	mpitest.Jobs(t, []mpitest.Library{mpitest.MPICH4}, []int{1, 2, 3, 5, 6}, func(t *testing.T, world *mpi.Comm) {
		for _, unit := range []int{0, 1, 100_000} {
			message := func(rank int) []byte { return bytes.Repeat([]byte{byte(rank)}, unit*(rank%3)) }
			all, err := bench.Gather(mpiGroup{Comm: world}, message(world.Rank()))
			if err != nil || world.Rank() == 0 && len(all) != world.Size() {
				t.Fatalf("%d messages, %v", len(all), err)
			}
			for rank, got := range all {
				if !bytes.Equal(got, message(rank)) {
					t.Fatalf("unit %d: the message of rank %d differs", unit, rank)
				}
			}
		}
	})
}
