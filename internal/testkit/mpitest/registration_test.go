package mpitest_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/mpitest"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/native"
)

const registrations = "testdata/registrations.c"

// ucxCache builds the cache that the real UCX informs, which comes with Open MPI 5.
func ucxCache(t *testing.T) string {
	t.Helper()
	dir := filepath.Dir(mpitest.OpenMPI5.Path(t))
	return mpitest.OpenMPI5.Wrapper(t, "-DUCX", registrations, filepath.Join(dir, "libucm.so"), filepath.Join(dir, "libucs.so"))
}

func TestGoSlicesUnderARegistrationCache(t *testing.T) {
	isRank := mpitest.RunIfRank(t, func(t *testing.T, world *mpi.Comm) {
		testReleasedSlices(t, world)
		testLiveSliceStaysRegistered(t, world)
		testDeadSlicesAreUnpinned(t, world)
		testOwnMappings(t, world)
		testArenaIsUnpinned(t, world)
	})
	if isRank {
		return
	}
	t.Run("preloaded", func(t *testing.T) {
		cache := mpitest.MPICH5.Wrapper(t, registrations)
		mpitest.MPICH5.Job(t, 1, cache, "LD_PRELOAD="+cache)
	})
	t.Run("patcher", func(t *testing.T) {
		core := benchtest.Installed(t, "", "lib/*/libopen-pal.so.40")
		mpitest.OpenMPI4.Job(t, 1, mpitest.OpenMPI4.Wrapper(t, "-DOPAL", registrations, core))
	})
	t.Run("ucx", func(t *testing.T) { mpitest.OpenMPI5.Job(t, 1, ucxCache(t)) })
}

func pagesRegistered() int { return int(native.Interposed("registrations_made").Call()) }

func pagesHeld() int { return int(native.Interposed("registrations_held").Call()) }

func reduce(t *testing.T, world *mpi.Comm, s []uint8) {
	t.Helper()
	if err := world.Allreduce(mpi.InPlace, mpi.Slice(s), mpi.Bor); err != nil {
		t.Fatal(err)
	}
}

// The runtime gives the pages of a dead slice back, and puts another slice at its address.
func testReleasedSlices(t *testing.T, world *mpi.Comm) {
	uses := map[string]func(s []uint8){
		"whole": func(s []uint8) { reduce(t, world, s) },
		"from the end": func(s []uint8) {
			reduce(t, world, s[len(s)/2:])
			reduce(t, world, s)
		},
		"from the start": func(s []uint8) {
			reduce(t, world, s[:1:1])
			reduce(t, world, s)
		},
		"Alltoallw": func(s []uint8) {
			if err := world.Alltoallw([]mpi.Buffer{mpi.Slice(slices.Clone(s))}, []mpi.Buffer{mpi.Slice(s)}); err != nil {
				t.Fatal(err)
			}
		},
		"recorded": func(s []uint8) {
			recording, err := world.Record(func(c *mpi.Comm) error { return c.Allreduce(mpi.InPlace, mpi.Slice(s), mpi.Bor) })
			if err == nil {
				_, err = recording.Replay(2)
			}
			if err != nil {
				t.Fatal(err)
			}
		},
	}
	for name, use := range uses {
		for _, size := range []int{3000, 20_000, 1 << 20} {
			addresses := map[uintptr]bool{}
			rounds := 0
			// Only an address that comes back can meet a stale page.
			for ; rounds-len(addresses) < 3 && rounds < 200; rounds++ {
				s := make([]uint8, size)
				addresses[uintptr(unsafe.Pointer(&s[0]))] = true
				use(s)
				debug.FreeOSMemory()
			}
			if rounds == len(addresses) {
				t.Errorf("%s, %d bytes: no address came back", name, size)
			}
		}
	}
}

// Safety must not cost the cache its use.
func testLiveSliceStaysRegistered(t *testing.T, world *mpi.Comm) {
	s := make([]uint8, 4<<20)
	reduce(t, world, s)
	settle(t, world, s)
	before := pagesRegistered()
	for range 5 {
		debug.FreeOSMemory()
		reduce(t, world, s)
		reduce(t, world, s[:len(s)/2])
	}
	if again := pagesRegistered() - before; again != 0 {
		t.Errorf("%d pages of a live slice were registered again", again)
	}
}

// settle uses s until the cache holds no page but those of s.
func settle(t *testing.T, world *mpi.Comm, s []uint8) {
	t.Helper()
	const stride = 1 << 18 // of the cache
	limit := len(s)/stride + 2
	start := time.Now()
	for pagesHeld() > limit {
		if time.Since(start) > 20*time.Second {
			t.Fatalf("the cache still holds %d pages, and at most %d are of a live slice", pagesHeld(), limit)
		}
		runtime.GC()
		reduce(t, world, s)
	}
}

func testDeadSlicesAreUnpinned(t *testing.T, world *mpi.Comm) {
	live := make([]uint8, 40_000)
	reduce(t, world, make([]uint8, 16<<20))
	settle(t, world, live)
}

func testOwnMappings(t *testing.T, world *mpi.Comm) {
	for range 3 {
		memory, err := unix.Mmap(-1, 0, 1<<20, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
		if err != nil {
			t.Fatal(err)
		}
		reduce(t, world, memory)
		mpi.Forget(memory)
		if err := unix.Munmap(memory); err != nil {
			t.Fatal(err)
		}
	}
}

func testArenaIsUnpinned(t *testing.T, world *mpi.Comm) {
	var arena bench.Arena
	env := bench.NewEnv(bench.Case{}, 1, &arena)
	before := pagesHeld()
	reduce(t, world, bench.Alloc[uint8](env, "s", 4<<20))
	during := pagesHeld()
	if err := errors.Join(env.Close(), arena.Release()); err != nil {
		t.Fatal(err)
	}
	if after := pagesHeld(); during <= before || after > before {
		t.Errorf("the cache held %d pages, %d during a case and %d after it", before, during, after)
	}
}

func TestCheckUnderARegistrationCache(t *testing.T) {
	cache := ucxCache(t)
	check := func(t *testing.T, env []string, cases ...string) {
		t.Helper()
		words := []string{"check", "--mpi", cache}
		for _, name := range cases {
			words = append(words, "--case", name)
		}
		expect(t, benchtest.Hpcbench(t, env, words...), 0)
	}
	var fenced, sorts []string
	for n := 5000; n < 5008; n++ {
		fenced = append(fenced, fmt.Sprintf("Reduce/impl=mpi/call=allreduce/op=sum/type=f64/n=%d/align=fence/ranks=2", n))
		sorts = append(sorts, fmt.Sprintf("Sort/impl=mpi/type=u32/n=%d/ranks=2", 40*n))
	}
	t.Run("buffers", func(t *testing.T) { check(t, nil, fenced...) })
	// Over its limit, the runtime gives back every page that it can, at once.
	t.Run("heap", func(t *testing.T) { check(t, []string{"GOMEMLIMIT=1MiB"}, sorts...) })
}
