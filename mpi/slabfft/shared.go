package slabfft

import (
	"errors"
	"fmt"
	"syscall"
	"unsafe"

	"github.com/hpcbench/hpcbench/mpi"
)

// sharedBands is the exchange of ranks on one host. The bands lie in a shared window,
// and a block is the rows themselves, so nothing is left to move: the ranks only wait
// for each other. A round needs no third wait before the next, because a rank then
// writes only the rows that it alone has just read.
type sharedBands struct {
	window *mpi.Window
	bands  [][]byte // by rank
	rank   int
	top    int // the byte of a band at which this rank's rows start
}

// newSharedBands returns nil, on every rank, if the ranks cannot share their bands.
func newSharedBands(comm *mpi.Comm, s schedule) (*sharedBands, error) {
	host, err := comm.SplitByHost()
	if err != nil {
		return nil, err
	}
	oneHost := host.Size() == comm.Size()
	if err := host.Free(); err != nil || !oneHost {
		return nil, err
	}
	size := s.bandBytes() + cacheLine
	fits, err := onEveryRank(comm, sharedMemoryHolds(comm.Size()*size))
	if !fits {
		return nil, err
	}
	// A library may be set up without shared windows, as Open MPI 4 is with
	// OMPI_MCA_osc=ucx. That is no fault, and messages will do.
	window, refusal := comm.AllocateSharedWindow(size, 1)
	allocated, err := onEveryRank(comm, refusal == nil)
	if !allocated {
		return nil, err
	}
	top, _ := Slab(s.height, comm.Rank(), comm.Size())
	b := &sharedBands{window: window, rank: comm.Rank(), top: top * s.rowBytes()}
	if err := b.findBands(s); err != nil {
		return nil, errors.Join(err, window.Free())
	}
	return b, nil
}

// sharedMemoryHolds reports whether a window leaves most of the room for shared memory
// free. A container often has only 64 MiB, and a library that runs out may crash.
func sharedMemoryHolds(bytes int) bool {
	var stat syscall.Statfs_t
	if err := syscall.Statfs("/dev/shm", &stat); err != nil {
		return false
	}
	return float64(bytes) <= float64(stat.Bavail)*float64(stat.Bsize)/4
}

// onEveryRank reports whether a condition holds on all ranks. It is false after an error.
func onEveryRank(comm *mpi.Comm, condition bool) (bool, error) {
	mine := 0
	if condition {
		mine = 1
	}
	all, err := least(comm, mine)
	return all == 1 && err == nil, err
}

func (b *sharedBands) findBands(s schedule) error {
	for rank := range s.ranks {
		memory, err := b.window.MemoryOf(rank)
		if err != nil {
			return err
		}
		if len(memory) < s.bandBytes()+cacheLine {
			return fmt.Errorf("slabfft: the shared window has %d bytes of rank %d, need %d", len(memory), rank, s.bandBytes()+cacheLine)
		}
		// Processes map whole pages, so all of them find the same start of a cache line.
		skip := -uintptr(unsafe.Pointer(&memory[0])) % cacheLine
		b.bands = append(b.bands, memory[skip:][:s.bandBytes()])
	}
	// The first touch puts a band in the memory nearest to its rank. It also leaves
	// zeros in the columns that no round uses.
	clear(b.band())
	return b.window.Fence()
}

func (b *sharedBands) band() []byte { return b.bands[b.rank] }

func (b *sharedBands) block(rank int) []byte { return b.bands[rank][b.top:] }

func (b *sharedBands) deliver(int) error { return b.window.Fence() }

func (b *sharedBands) takeBack(int) error { return b.window.Fence() }

func (b *sharedBands) close() error { return b.window.Free() }
